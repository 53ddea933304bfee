//! Judges against people: ranking the judges on the gold set, seeing what another judge changes, adopting one, and
//! exporting the set. docs/judges.md has the method.

mod adoption;
mod change;
mod export;
mod ranking;

pub use adoption::Adoption;
pub use change::{ChangedVerdict, JudgeChange, JudgeChangeRequest, PartChange};
use errata_metrics::agreement::ScorePair;
pub use errata_metrics::agreement::{FEWEST_CLUSTERS as FEWEST_GOLD_SAMPLES, ScoreAgreement};
pub use export::GoldExportRequest;
use indexmap::IndexSet;
pub use ranking::{GoldRanking, PeopleAgreement, PlotPoint, RankedJudge};

use crate::base::error::Result;
use crate::base::job::Job;
pub use crate::features::audit::GoldSource;
use crate::features::audit::{GoldVerdict, gold_verdicts};
use crate::model::Catalog;
use crate::store::Snapshot;

/// The gold verdicts of the runs that are shown.
async fn gold_set(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<GoldVerdict>> {
    gold_verdicts(db, catalog, &Vec::from_iter(catalog.shown_runs()), job).await
}

/// Pairs people's score with the one that `judge` gives. The verdicts on one sample form a cluster.
fn score_pairs(verdicts: &[&GoldVerdict], judge: impl Fn(&GoldVerdict) -> f64) -> Vec<ScorePair> {
    let mut samples = IndexSet::new();
    let pair = |verdict: &&GoldVerdict| ScorePair {
        cluster: samples.insert_full(verdict.sample.clone()).0,
        reference: verdict.score,
        judge: judge(verdict),
    };
    verdicts.iter().map(pair).collect()
}
