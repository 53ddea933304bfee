//! Finding label errors from the runs and the image, and making labels from them.
//! docs/finding-errors.md has the method.

mod agreement;
mod characters;
mod confusions;
mod consensus;
mod counts;
mod drafts;
mod examination;
mod examiner;
mod queue;
mod reasons;
mod regions;
mod sample_doubts;
mod self_check_counts;
mod spans;
mod states;

use std::sync::Arc;

pub use agreement::{Agreement, Contender};
pub use characters::CharacterCount;
pub use confusions::{Confusion, RunConfusions};
pub use consensus::{ConsensusLabel, ConsensusPreview, ConsensusRequest, VoteMethod};
pub(crate) use counts::{Class, DoubtCounts};
pub use counts::{DoubtSummary, OfferedConvention};
pub use drafts::{DraftReport, DraftRequest};
use errata_metrics::comparison::ComparisonRules;
use errata_metrics::doubts::{SampleTexts, Trust};
pub use examination::StoredDoubt;
pub(crate) use sample_doubts::text_of;
pub use self_check_counts::CheckCounts;
pub use spans::DoubtView;
pub use states::{DoubtRef, DoubtState};
pub(crate) use states::{change_in, text_slot};
use tokio::task::block_in_place;

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
pub use crate::model::CheckView;
use crate::model::filter::Filter;
use crate::model::{Catalog, Run, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::{Snapshot, Workspace, last_published, queries, scan};

/// The most samples from which the runs' reliability is estimated. More would hardly change the estimate.
const LEARNED_FROM: usize = 1000;

/// The runs' estimated reliability. It is kept until an import or a job changes labels or predictions, so that doubts
/// do not shift while a person corrects labels.
struct TrustCache {
    /// The last batch up to which it is known to be valid.
    valid_until: i64,
    runs: Vec<String>,
    rules: ComparisonRules,
    trust: Arc<Trust>,
}

#[derive(Default)]
struct SuspectCache {
    trust: tokio::sync::Mutex<Option<TrustCache>>,
    habits: tokio::sync::Mutex<Option<examiner::HabitsCache>>,
    /// By sample: the other sample whose label the queue found to fit this one's image.
    swaps: std::sync::Mutex<std::collections::HashMap<String, queue::Swap>>,
}

/// A sample's label, and each shown run's prediction.
fn sample_texts<'a>(catalog: &Catalog, sample: &'a Sample) -> SampleTexts<'a> {
    let prediction = |run: &Run| Some(sample.output(&run.id).prediction.as_ref()?.text.as_str());
    SampleTexts { label: sample.label.as_deref(), predictions: catalog.shown_runs().map(prediction).collect() }
}

/// Like `sample_texts`, without what the built-in reader predicted. Its reading is evidence already, and would count twice.
fn texts_to_examine<'a>(catalog: &Catalog, sample: &'a Sample) -> SampleTexts<'a> {
    let prediction = |run: &Run| {
        let prediction = sample.output(&run.id).prediction.as_ref()?;
        (!prediction.is_by_reader()).then_some(prediction.text.as_str())
    };
    SampleTexts { label: sample.label.as_deref(), predictions: catalog.shown_runs().map(prediction).collect() }
}

/// The ids of at most `LEARNED_FROM` samples, evenly spread over the set.
async fn evenly_spread_ids(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<String>> {
    let ids = filtered_ids(db, catalog, &Filter::default(), job).await?;
    Ok(ids.iter().step_by(ids.len().div_ceil(LEARNED_FROM).max(1)).cloned().collect())
}

async fn evenly_spread_samples(db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Vec<Sample>> {
    let spread = evenly_spread_ids(db, catalog, job).await?;
    job.begin(localised!("Reading samples", "正在读取样本"), spread.len());
    scan(db, &spread, job, |log| Sample::current(log).map(Some)).await
}

/// A sample's texts without a label that models made, since that says nothing about how reliable they are.
fn with_human_label<'a>(sample: &Sample, texts: SampleTexts<'a>) -> SampleTexts<'a> {
    SampleTexts { label: texts.label.filter(|_| !sample.is_model_made()), ..texts }
}

impl Workspace {
    async fn trust(&self, db: &mut Snapshot, catalog: &Catalog, job: &Job) -> Result<Arc<Trust>> {
        let runs: Vec<String> = catalog.shown_runs().map(|run| run.id.clone()).collect();
        let rules = &catalog.comparison.rules;
        let last = last_published(db).await?;
        let caches = self.cache::<SuspectCache>();
        let mut cache = caches.trust.lock().await;
        if let Some(cached) = cache.as_mut()
            && cached.runs == runs
            && cached.rules == *rules
            && !queries::batches::has_source_changes_after(db, cached.valid_until).await?
        {
            cached.valid_until = cached.valid_until.max(last);
            return Ok(cached.trust.clone());
        }
        let samples = evenly_spread_samples(db, catalog, job).await?;
        let all_texts: Vec<SampleTexts> =
            samples.iter().map(|sample| with_human_label(sample, texts_to_examine(catalog, sample))).collect();
        let trust = Arc::new(block_in_place(|| Trust::learn(&all_texts, &catalog.comparison)));
        *cache = Some(TrustCache { valid_until: last, runs, rules: rules.clone(), trust: trust.clone() });
        Ok(trust)
    }
}
