//! The characters of a set's labels by frequency. A stray one is rare, so the rare ones come first.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::filter::Filter;
use crate::store::Workspace;
use crate::store::queries::listing::filtered_ids;
use crate::store::queries::samples::labels_of;

const LABELS_AT_ONCE: usize = 2000;
const EXAMPLES: usize = 3;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct CharacterCount {
    pub character: char,
    pub count: usize,
    /// How many labels have it, and the first few of their samples.
    pub labels: usize,
    pub samples: Vec<String>,
}

impl Workspace {
    /// Every character in the labels that pass a filter, the rarest first.
    pub async fn characters(&self, filter: &Filter, job: &Job) -> Result<Vec<CharacterCount>> {
        // Each count is kept with the number of the last label that had its character.
        let mut counts = HashMap::<char, (CharacterCount, usize)>::new();
        let mut number = 0;
        self.each_label(filter, job, |id, label| {
            number += 1;
            for character in label.chars() {
                let (found, last_label) = counts.entry(character).or_default();
                found.character = character;
                found.count += 1;
                if std::mem::replace(last_label, number) != number {
                    found.labels += 1;
                    found.samples.extend((found.labels <= EXAMPLES).then(|| id.clone()));
                }
            }
        })
        .await?;
        let mut counts = Vec::from_iter(counts.into_values().map(|(found, _)| found));
        counts.sort_by_key(|found| (found.count, found.character));
        Ok(counts)
    }

    /// The samples whose labels have exactly this character. A search would also find its other cases and forms.
    pub async fn samples_with_character(&self, character: char, filter: &Filter, job: &Job) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        self.each_label(filter, job, |id, label| ids.extend(label.contains(character).then_some(id))).await?;
        Ok(ids)
    }

    async fn each_label(&self, filter: &Filter, job: &Job, mut take: impl FnMut(String, &str)) -> Result<()> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids = filtered_ids(&mut db, &catalog, filter, job).await?;
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        for ids in ids.chunks(LABELS_AT_ONCE) {
            labels_of(&mut db, ids).await?.into_iter().for_each(|(id, label)| take(id, &label));
            job.advance(ids.len())?;
        }
        Ok(())
    }
}
