//! What validation needs to know of each sample. Most of it is in the derived tables, so few logs are read.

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

/// The facts about one sample that is not rejected.
pub(super) struct SampleFacts {
    pub id: String,
    pub image: ImageRef,
    pub status: Status,
    /// Whether its label is blank. None if it has no label.
    pub is_blank: Option<bool>,
    /// Equal for labels that differ only in Unicode form or in white space at their ends. None for a blank label, or
    /// none.
    pub label_hash: Option<u64>,
    pub declared: Declared,
    /// The keys of the self-check's findings that nobody has corrected or dismissed.
    pub open_findings: Vec<String>,
    /// One for each run that is shown, in order.
    pub results: Vec<ResultFacts>,
}

pub(super) struct ResultFacts {
    pub is_predicted: bool,
    pub lacks_verdict: bool,
    pub is_stale: bool,
}

impl ResultFacts {
    fn of(flags: i64) -> Self {
        let has = |flag| flags & flag_bits([flag]) != 0;
        Self { is_predicted: !has(Flag::Unpredicted), lacks_verdict: has(Flag::Missing), is_stale: has(Flag::Stale) }
    }
}

/// The facts about each sample that is not rejected, in import order. The snapshot must be a rederived one.
pub(super) async fn read(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<SampleFacts>> {
    let count = queries::samples::count(db).await?;
    let mut remarks = remarks(db, job).await?;
    let mut facts = Vec::new();
    let mut after = -1;
    job.begin(stage(), count);
    loop {
        let rows = queries::samples::with_flags_after(db, after).await?;
        let Some(last) = rows.last() else { return Ok(facts) };
        after = last.position;
        job.advance(rows.len())?;
        for SampleWithFlags { id, image, status, label, results, .. } in rows {
            let results: HashMap<String, i64> = from_json(&results)?;
            let flags = catalog.shown_runs().map(|run| results.get(&run.id).copied().unwrap_or(unattempted_flags(run)));
            let Remarks { declared, open_findings } = remarks.remove(&id).unwrap_or_default();
            facts.push(SampleFacts {
                label_hash: label.as_deref().map(str::trim).filter(|label| !label.is_empty()).map(hash_of),
                is_blank: label.map(|label| label.trim().is_empty()),
                declared,
                open_findings,
                results: flags.map(ResultFacts::of).collect(),
                id,
                image,
                status,
            });
        }
    }
}

/// The facts about a sample that only its log has. Most samples have none.
#[derive(Default)]
struct Remarks {
    declared: Declared,
    open_findings: Vec<String>,
}

/// By sample id.
async fn remarks(db: &mut Snapshot, job: &Job) -> Result<HashMap<String, Remarks>> {
    let some = queries::edits::samples_declared_or_self_checked(db).await?;
    job.begin(stage(), some.len());
    let read = |log: &Log| {
        let keys = open_findings(log, &Sample::current(log)?).into_iter().map(|finding| finding.key).collect();
        let declared = log.read(&Field::Declared.own())?.unwrap_or_default();
        Ok(Some((log.sample.clone(), Remarks { declared, open_findings: keys })))
    };
    Ok(scan(db, &some, job, read).await?.into_iter().collect())
}

fn hash_of(label: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(composed(label))
}

fn stage() -> Localised {
    localised!("Checking labels and runs", "正在检查标注和模型")
}
