//! Which ranks the open doubts could change.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::features::doubts::{StoredDoubt, change_in, text_of, text_slot};
use crate::features::scores::{OtherLabels, RanksInDoubt, ScoreRequest};
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::model::{Kind, Sample};
use crate::store::{CHUNK, Workspace, cell_of, scan};

/// A doubt counts if it is at least this likely to be right.
const LIKELY: f64 = 0.5;

/// The sample as it would be with these doubts accepted. Of two that overlap, the later in the text counts.
fn with_accepted(mut sample: Sample, doubts: &[StoredDoubt]) -> Result<Sample> {
    let mut doubts = Vec::from_iter(doubts);
    doubts.sort_by_key(|doubt| (&doubt.region, Reverse(doubt.change.from)));
    let mut last: Option<&StoredDoubt> = None;
    for doubt in doubts {
        let overlaps = last.is_some_and(|last| last.region == doubt.region && last.change.from < doubt.change.to);
        let Some(((text, _), new)) = text_of(&sample, &doubt.region).zip(doubt.change.alternative.as_ref()) else {
            continue;
        };
        if let Some(change) = change_in(text, doubt.change.from, doubt.change.to, new).filter(|_| !overlaps) {
            sample.apply(&text_slot(&doubt.region), &to_json(&change.applied_to(text)))?;
            last = Some(doubt);
        }
    }
    if sample.kind == Kind::Page {
        sample.label = sample.page_text();
    }
    Ok(sample)
}

impl Workspace {
    /// The ranks that would change if every likely doubt were accepted. It examines what has changed.
    pub async fn ranks_in_doubt(&self, request: &ScoreRequest, job: &Job) -> Result<RanksInDoubt> {
        let mut by_sample = IndexMap::<String, Vec<StoredDoubt>>::new();
        let listed = self.list_doubts(&Filter::default(), None, job).await?;
        for listed in listed.into_iter().filter(|it| it.probability >= LIKELY && it.doubt.change.alternative.is_some())
        {
            by_sample.entry(listed.sample).or_default().push(listed.doubt);
        }
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let ids = Vec::from_iter(by_sample.keys().cloned());
        let both = |log: &Log| {
            let sample = Sample::current(log)?;
            Ok(Some([cell_of(&catalog, &sample), cell_of(&catalog, &with_accepted(sample, &by_sample[&log.sample])?)]))
        };
        let mut labels = OtherLabels::default();
        job.begin(localised!("Scoring", "正在计分"), ids.len());
        for ids in ids.chunks(CHUNK) {
            scan(&mut db, ids, job, both).await?.iter().for_each(|[now, then]| labels.add(now, then));
        }
        Ok(RanksInDoubt {
            doubts: by_sample.values().map(Vec::len).sum(),
            samples: ids.len(),
            boards: labels.rank_changes(&mut db, &catalog, request, job).await?,
        })
    }
}
