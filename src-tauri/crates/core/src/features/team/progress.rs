//! The team's progress: how much each person has done, with their agreement.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use ts_rs::TS;

use super::agreement::{self, Alpha, Overlap, PairAgreement};
use super::assignment::ASSIGNING;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::{Ancestry, BatchKind, Edit, Field, Log, NULL, Slot};
use crate::store::queries::edits::samples_in;
use crate::store::{Workspace, headers, queries, scan};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Team {
    pub annotators: Vec<Annotator>,
    pub pairs: Vec<PairAgreement>,
    pub marks: Vec<Alpha>,
    pub tags: Vec<Alpha>,
    pub all_marks: Alpha,
    pub all_tags: Alpha,
    pub samples: usize,
    /// The samples that two or more people worked on independently.
    pub overlap: usize,
    pub conflicts: usize,
}

/// One person's counts. Work that was undone counts only in `edits`.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Annotator {
    pub name: String,
    /// The samples in shares that were cut for them.
    pub assigned: usize,
    /// Those of them that have been given a status since.
    pub assigned_done: usize,
    /// The samples that they gave a status.
    pub reviewed: usize,
    /// The samples whose label or regions they changed.
    pub labels: usize,
    pub verdicts: usize,
    pub edits: usize,
    pub last_time: Option<String>,
}

/// Each person's last edit of each field, not counting what they undid.
fn last_edits(log: &Log) -> Vec<(&Slot, &Edit)> {
    let mut last = Vec::new();
    for (slot, edits) in &log.slots {
        let mut by_author: BTreeMap<&String, Vec<&Edit>> = BTreeMap::new();
        for edit in edits.iter().filter(|edit| !edit.batch.kind.is_source() && !edit.is_void) {
            let own = by_author.entry(&edit.batch.author).or_default();
            own.retain(|earlier| earlier.batch.gesture != edit.batch.gesture);
            if edit.batch.kind != BatchKind::Undo {
                own.push(edit);
            }
        }
        last.extend(by_author.into_values().filter_map(|own| Some((slot, *own.last()?))));
    }
    last
}

/// What one sample adds to each person's counts, by their name in lower case.
fn work_on(log: &Log) -> BTreeMap<String, Annotator> {
    fn person<'a>(people: &'a mut BTreeMap<String, Annotator>, name: &str) -> &'a mut Annotator {
        people.entry(name.to_lowercase()).or_insert_with(|| Annotator { name: name.to_owned(), ..Annotator::default() })
    }
    let mut people = BTreeMap::new();
    let mut verdicts = BTreeSet::new();
    let mut decided = Vec::new();
    for (slot, edit) in last_edits(log) {
        let own = person(&mut people, &edit.batch.author);
        match slot.field {
            Field::Status | Field::Reapproved | Field::Approval if edit.value != NULL => {
                own.reviewed = 1;
                decided.push(edit);
            }
            Field::Label => own.labels = 1,
            _ if slot.run.is_empty() && !slot.region.is_empty() => own.labels = 1,
            _ if slot.field.is_review() => {
                own.verdicts += usize::from(verdicts.insert((&edit.batch.author, &slot.run)))
            }
            _ => {}
        }
    }
    let holders = log.current().into_iter().filter_map(|(slot, edit)| match &slot.field {
        Field::Assigned(name) if edit.value != NULL => Some((name, edit.position())),
        _ => None,
    });
    let holders: BTreeMap<String, _> = holders.map(|(name, since)| (name.to_lowercase(), (name, since))).collect();
    for (key, (name, since)) in &holders {
        // A share may be worked on under another name than it was cut for.
        let counts = |edit: &&Edit| {
            let author = edit.batch.author.to_lowercase();
            edit.position() > *since && (author == *key || !holders.contains_key(&author))
        };
        let own = person(&mut people, name);
        own.assigned = 1;
        own.assigned_done = decided.iter().any(counts).into();
    }
    people
}

impl Workspace {
    pub async fn team(&self, job: &Job) -> Result<Team> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let headers = headers(&mut db).await?;
        let of_people = headers.iter().filter(|header| !header.kind.is_source() || header.gesture == ASSIGNING);
        let mut touched = samples_in(&mut db, &of_people.map(|header| &*header.id).collect()).await?;
        touched.retain(|id| !id.is_empty());
        let ancestry = Ancestry::of(&headers);
        let read = |log: &Log| {
            if !log.is_sample() {
                return Ok(None);
            }
            Ok(Some((work_on(log), Overlap::of(&catalog, log, &ancestry)?)))
        };
        job.begin(localised!("Reading samples", "正在读取样本"), touched.len());
        let (work, overlaps): (Vec<_>, Vec<_>) = scan(&mut db, &touched, job, read).await?.into_iter().unzip();
        let overlaps: Vec<Overlap> = overlaps.into_iter().flatten().collect();

        let mut people: BTreeMap<String, Annotator> = BTreeMap::new();
        for header in headers.iter().filter(|header| !header.kind.is_source()) {
            let own = people.entry(header.author.to_lowercase()).or_default();
            own.name.clone_from(&header.author);
            own.edits += header.edits as usize;
            own.last_time = own.last_time.take().max(Some(header.time.clone()));
        }
        for (key, part) in work.into_iter().flatten() {
            let own = people.entry(key).or_insert_with(|| Annotator { name: part.name, ..Annotator::default() });
            own.assigned += part.assigned;
            own.assigned_done += part.assigned_done;
            own.reviewed += part.reviewed;
            own.labels += part.labels;
            own.verdicts += part.verdicts;
        }

        let marks = agreement::of_marks(&catalog, &overlaps);
        let tags = agreement::of_tags(&overlaps);
        Ok(Team {
            annotators: people.into_values().collect(),
            pairs: agreement::of_labels(&overlaps),
            marks: marks.each,
            tags: tags.each,
            all_marks: marks.pooled,
            all_tags: tags.pooled,
            samples: queries::samples::count(&mut db).await?,
            overlap: overlaps.len(),
            conflicts: queries::samples::count_in_conflict(&mut db).await?,
        })
    }
}
