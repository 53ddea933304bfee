//! What the checks need to know of each sample. Most of it is in the derived tables, so few logs are read.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use errata_metrics::canonical::composed;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::from_json;
use crate::base::message::{Localised, localised};
use crate::model::filter::Flag;
use crate::model::log::{Field, Log};
use crate::model::stored::flag_bits;
use crate::model::{Catalog, Declared, ImageRef, Sample, Status, open_findings};
use crate::store::queries::samples::SampleWithFlags;
use crate::store::{Snapshot, queries, scan, unattempted_flags};

/// Of one sample that is not rejected.
pub(super) struct Facts {
    pub id: String,
    pub image: ImageRef,
    pub status: Status,
    /// None without a label.
    pub is_blank: Option<bool>,
    /// Equal for labels that differ only in Unicode form or in white space at their ends. None for a blank label, or none.
    pub label_hash: Option<u64>,
    pub declared: Declared,
    /// The self-check fails or doubts it, and nobody has corrected or dismissed that. It has each finding's key.
    pub open_findings: Vec<String>,
    /// For each run that is shown.
    pub attempts: Vec<AttemptFacts>,
}

pub(super) struct AttemptFacts {
    pub is_predicted: bool,
    pub lacks_verdict: bool,
    pub is_stale: bool,
}

impl AttemptFacts {
    fn of(flags: i64) -> Self {
        let has = |flag| flags & flag_bits([flag]) != 0;
        Self { is_predicted: !has(Flag::Unpredicted), lacks_verdict: has(Flag::Missing), is_stale: has(Flag::Stale) }
    }
}

/// In import order. The snapshot must be a settled one.
pub(super) async fn read(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<Facts>> {
    let count = queries::samples::count(db).await?;
    let (mut remarks, mut facts, mut after) = (remarks(db, job).await?, Vec::new(), -1);
    job.begin(stage(), count);
    loop {
        let rows = queries::samples::with_flags_after(db, after).await?;
        let Some(last) = rows.last() else { return Ok(facts) };
        after = last.position;
        job.advance(rows.len())?;
        for SampleWithFlags { id, image, status, label, results, .. } in rows {
            let results: HashMap<String, i64> = from_json(&results)?;
            let flags = catalog.shown_runs().map(|run| results.get(&run.id).copied().unwrap_or(unattempted_flags(run)));
            let (declared, open_findings) = remarks.remove(&id).unwrap_or_default();
            facts.push(Facts {
                label_hash: label.as_deref().map(str::trim).filter(|label| !label.is_empty()).map(hash_of),
                is_blank: label.map(|label| label.trim().is_empty()),
                declared,
                open_findings,
                attempts: flags.map(AttemptFacts::of).collect(),
                id,
                image,
                status,
            });
        }
    }
}

/// By sample, what its source claimed that did not hold, and its open findings. Most have neither.
async fn remarks(db: &mut Snapshot, job: &Job) -> Result<HashMap<String, (Declared, Vec<String>)>> {
    let some = queries::edits::samples_declared_or_self_checked(db).await?;
    job.begin(stage(), some.len());
    let read = |log: &Log| {
        let keys = open_findings(log, &Sample::current(log)?).into_iter().map(|finding| finding.key).collect();
        Ok(Some((log.sample.clone(), (log.read(&Field::Declared.own())?.unwrap_or_default(), keys))))
    };
    Ok(scan(db, &some, job, read).await?.into_iter().collect())
}

fn hash_of(label: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(composed(label))
}

fn stage() -> Localised {
    localised!("Checking labels and runs", "正在检查标注和运行")
}
