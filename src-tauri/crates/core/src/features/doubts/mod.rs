//! What the runs, taken together, say about the labels. docs/finding-errors.md has the method.

mod agreement;
mod confusions;
mod doubts;
mod drafts;
mod findings;
mod queue;
mod reasons;

use std::sync::Arc;

pub use agreement::{Agreement, Contender};
pub use confusions::{Confusion, RunConfusions};
pub use doubts::DoubtView;
pub use drafts::{ConsensusLabel, ConsensusPreview, ConsensusRequest, VoteMethod};
use errata_metrics::comparison::ComparisonRules;
use errata_metrics::doubts::{SampleTexts, Trust};
pub use findings::CheckCounts;
use tokio::task::block_in_place;

use crate::base::error::Result;
use crate::base::job::Job;
pub use crate::model::CheckView;
use crate::model::filter::Filter;
use crate::model::{Catalog, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Snapshot, Workspace, last_published, queries, scan};

/// More samples than this teach nothing new about a run.
const LEARNED_FROM: usize = 1000;

/// What was learned holds until files or models bring something new, so that marks do not shift as labels are corrected.
struct TrustCache {
    /// Nothing new has come up to this place in the log.
    holds_until: i64,
    runs: Vec<String>,
    rules: ComparisonRules,
    trust: Arc<Trust>,
}

#[derive(Default)]
pub(crate) struct SuspectCache {
    lesson: tokio::sync::Mutex<Option<TrustCache>>,
    examinations: tokio::sync::Mutex<queue::Examinations>,
    /// For a label that the queue found to be another image's: that other sample, with the label it then had.
    swaps: std::sync::Mutex<std::collections::HashMap<String, (String, String)>>,
}

fn reading<'a>(catalog: &Catalog, sample: &'a Sample) -> SampleTexts<'a> {
    let prediction = |run: &crate::model::Run| Some(sample.attempt(&run.id).prediction.as_ref()?.text.as_str());
    SampleTexts { label: sample.label.as_deref(), predictions: catalog.shown_runs().map(prediction).collect() }
}

/// Evenly spread over the set, and at most `LEARNED_FROM`.
async fn typical_samples(db: &mut Snapshot, catalog: &Catalog) -> Result<Vec<Sample>> {
    let ids = filtered_ids(db, catalog, &Filter::default()).await?;
    let spread: Vec<String> = ids.iter().step_by(ids.len().div_ceil(LEARNED_FROM).max(1)).cloned().collect();
    scan(db, &spread, &Job::default(), |log| Sample::current(log).map(Some)).await
}

/// A label that the runs made themselves is no evidence on them.
fn human_reading<'a>(catalog: &Catalog, sample: &'a Sample) -> SampleTexts<'a> {
    SampleTexts { label: sample.label.as_deref().filter(|_| !sample.is_model_made()), ..reading(catalog, sample) }
}

impl Workspace {
    async fn trust(&self, db: &mut Snapshot, catalog: &Catalog) -> Result<Arc<Trust>> {
        let runs: Vec<String> = catalog.shown_runs().map(|run| run.id.clone()).collect();
        let rules = &catalog.comparison.rules;
        let last = last_published(db).await?;
        let mut kept = self.learned.lesson.lock().await;
        if let Some(lesson) = kept.as_mut().filter(|lesson| lesson.runs == runs && lesson.rules == *rules) {
            if !queries::batches::has_source_changes_after(db, lesson.holds_until).await? {
                lesson.holds_until = lesson.holds_until.max(last);
                return Ok(lesson.trust.clone());
            }
        }
        let samples = typical_samples(db, catalog).await?;
        let readings: Vec<SampleTexts> = samples.iter().map(|sample| human_reading(catalog, sample)).collect();
        let trust = Arc::new(block_in_place(|| Trust::learn(&readings, &catalog.comparison)));
        *kept = Some(TrustCache { holds_until: last, runs, rules: rules.clone(), trust: trust.clone() });
        Ok(trust)
    }
}
