//! Drafts: labels for unlabelled images that are taken from one run or from the reader, and the queue to review them in.

use errata_metrics::api::ned;
use errata_reader::transcript::transcribe;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::consensus::ConsensusLabel;
use super::examiner::read_image;
use super::texts_to_examine;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, Notice, Notices, localised};
use crate::features::pages::Layout;
use crate::features::places::read_texts;
use crate::features::reading::{Reader, ReaderOutput};
use crate::model::filter::{Filter, Flag};
use crate::model::log::{BatchKind, Log};
use crate::model::{Catalog, FoundRegion, Kind, Run, Sample};
use crate::store::queries::listing::filtered_ids;
use crate::store::readings::StoredReading;
use crate::store::{NewBatch, Snapshot, Workspace};

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct DraftRequest {
    /// The run whose predictions become the labels. Null means the built-in reader.
    pub run: Option<String>,
    pub filter: Filter,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DraftReport {
    pub drafted: usize,
    /// How many of the samples stay unlabelled. The notices say why.
    pub left: usize,
    pub notices: Vec<Notice>,
}

impl Workspace {
    /// Gives the unlabelled samples a label each, as one gesture. The labels are model-made until someone approves or
    /// edits them. For a draft by the reader, `load_reader` is called only if an image has not been read yet.
    pub async fn draft_labels(
        &self,
        author: &str,
        request: &DraftRequest,
        load_reader: impl FnOnce() -> Result<Reader>,
        job: &Job,
    ) -> Result<DraftReport> {
        let mut filter = request.filter.clone();
        filter.flags.push(Flag::Unlabelled);
        let mut notices = Notices::default();
        let mut drafts = self.drafts(request.run.as_deref(), &filter, job).await?;
        if drafts.iter().any(|(_, draft)| matches!(draft, Err(NoDraft::NotRead))) {
            let reader = tokio::task::block_in_place(load_reader)?;
            notices.0 = self.read_images(&reader, &filter, job).await?.notices;
            drafts = self.drafts(None, &filter, job).await?;
        }
        let unlabelled = drafts.len();
        let mut labels = indexmap::IndexMap::new();
        for (id, draft) in drafts {
            match draft {
                Ok(label) => drop(labels.insert(id, label)),
                Err(cause) => cause.message().into_iter().for_each(|message| notices.add(message, &id)),
            }
        }
        let ids = Vec::from_iter(labels.keys().cloned());
        let reason = format!("drafted from {}", request.run.as_deref().unwrap_or("the built-in reader"));
        let plan = |_: &Catalog, log: &Log| labels[&log.sample].edits(log);
        let applied = self.write(NewBatch::new(BatchKind::Edit, author).because(&reason), &ids, job, plan).await?;
        Ok(DraftReport { drafted: applied.samples.len(), left: unlabelled - applied.samples.len(), notices: notices.0 })
    }

    async fn drafts(
        &self,
        run: Option<&str>,
        filter: &Filter,
        job: &Job,
    ) -> Result<Vec<(String, Result<ConsensusLabel, NoDraft>)>> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let run = run.map(|name| catalog.run_named(name)).transpose()?;
        let ids = filtered_ids(&mut db, &catalog, filter, job).await?;
        job.begin(localised!("Drafting labels", "正在起草标注"), ids.len());
        let draft = |log: &Log, sample: &Sample, stored: Option<&StoredReading>| {
            let output = match run {
                Some(run) => output_of_run(sample, run),
                None => output_of_reader(sample, stored),
            };
            Ok(Some((log.sample.clone(), output.and_then(|output| as_label(&catalog, &log.sample, sample, output)))))
        };
        self.scan_with_readings(&mut db, &ids, job, draft).await
    }

    /// The `drafts` queue: these model-made labels with their reasons, the least sure first.
    pub(crate) async fn rank_drafts(
        &self,
        db: &mut Snapshot,
        catalog: &Catalog,
        ids: &[String],
        job: &Job,
    ) -> Result<Vec<(String, Localised)>> {
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        let rate = |log: &Log, sample: &Sample, stored: Option<&StoredReading>| {
            Ok(Some((log.sample.clone(), sureness(catalog, sample, stored))))
        };
        let mut rated = self.scan_with_readings(db, ids, job, rate).await?;
        // One that nothing confirms comes before any that something does.
        rated.sort_by(|(_, one), (_, other)| one.unwrap_or(-1.0).total_cmp(&other.unwrap_or(-1.0)));
        let reason = |sureness: Option<f64>| match sureness.map(|sureness| (100.0 * sureness).floor()) {
            Some(percent) => localised!("a draft with {percent:.0}% support", "草稿支持度 {percent:.0}%"),
            None => localised!("nothing confirms this draft", "没有可印证这份草稿的结果"),
        };
        Ok(rated.into_iter().map(|(id, sureness)| (id, reason(sureness))).collect())
    }
}

/// Why a sample gets no draft.
enum NoDraft {
    NotRead,
    NoPrediction,
    NoRegions,
    NoText,
    NotPlainText,
}

impl NoDraft {
    /// None where the reading job has given the cause already.
    fn message(&self) -> Option<Localised> {
        Some(match self {
            Self::NotRead => return None,
            Self::NoPrediction => {
                localised!("No draft: the run has no prediction for this image", "未起草：该模型没有这张图片的预测")
            }
            Self::NoRegions => {
                localised!("No draft: the run gave this page no regions", "未起草：该模型没有给出这一页的区域")
            }
            Self::NoText => localised!("No draft: no text was read", "未起草：没有识别出文字"),
            Self::NotPlainText => {
                localised!("No draft: the reader writes no tables or formulas", "未起草：识别器不能生成表格或公式")
            }
        })
    }
}

fn output_of_run(sample: &Sample, run: &Run) -> Result<(String, Vec<FoundRegion>), NoDraft> {
    let prediction = sample.output(&run.id).prediction.as_ref();
    let current = prediction.filter(|prediction| !prediction.is_of_another_image(sample.image.sha256.as_deref()));
    current.map(|prediction| (prediction.text.clone(), prediction.regions.clone())).ok_or(NoDraft::NoPrediction)
}

fn output_of_reader(sample: &Sample, stored: Option<&StoredReading>) -> Result<(String, Vec<FoundRegion>), NoDraft> {
    if matches!(sample.kind, Kind::Table | Kind::Formula | Kind::Chart) {
        return Err(NoDraft::NotPlainText);
    }
    let ReaderOutput { text, regions } = ReaderOutput::of(sample, &stored.ok_or(NoDraft::NotRead)?.reading);
    Ok((text, regions))
}

fn as_label(
    catalog: &Catalog,
    id: &str,
    sample: &Sample,
    (label, regions): (String, Vec<FoundRegion>),
) -> Result<ConsensusLabel, NoDraft> {
    let regions = match sample.page {
        _ if label.trim().is_empty() && regions.is_empty() => return Err(NoDraft::NoText),
        Some(_) => Layout::of(catalog.scheme(), &regions).ok_or(NoDraft::NoRegions)?.into_regions(),
        None => Vec::new(),
    };
    Ok(ConsensusLabel { sample: id.to_owned(), label, confidence: 0.0, regions })
}

/// From 0 to 1: how much of a label the reader reads, and how surely. Without a reading, how alike the other runs are.
fn sureness(catalog: &Catalog, sample: &Sample, stored: Option<&StoredReading>) -> Option<f64> {
    let mean = |values: Vec<f64>| (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64);
    let by_reader = stored.and_then(|stored| {
        let texts = read_texts(sample, &stored.reading);
        let agreements = texts.iter().map(|text| read_image(catalog, stored, &text.reading).agreement(&text.shown));
        Some(mean(agreements.collect())? * transcribe(&stored.reading).confidence)
    });
    by_reader.or_else(|| {
        let label = sample.label.as_deref()?;
        let predictions = texts_to_examine(catalog, sample).predictions.into_iter().flatten();
        let mut similarities = Vec::from_iter(predictions.map(|prediction| 1.0 - ned(label, prediction)));
        // The most alike is taken to be the draft's own source.
        similarities.sort_by(f64::total_cmp);
        similarities.pop();
        mean(similarities)
    })
}
