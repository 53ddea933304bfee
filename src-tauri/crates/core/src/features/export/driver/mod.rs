//! Feeding rows to the writer of a format for training or for an annotation tool.

mod items;

use std::collections::{BTreeSet, HashMap};

use items::RowSource;
use tokio::task::block_in_place;

use super::image_files::image_file;
use super::recorder::{Recorder, refusal};
use super::report::WrittenRow;
use super::rows::{self, Row};
use super::selection::{SampleSummary, SelectedSample, Selection};
use super::splits::{SplitMember, assign_splits};
use super::{ExportRequest, exporting};
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::names::{UniquePaths, safe_name};
use crate::formats::writing::pictures::{Picture, Pictures, turned};
use crate::formats::writing::{Purpose, RowContext, RowExporter, RowOutcome, RowWriter, in_conflict};
use crate::model::log::{Field, Log};
use crate::model::privacy::public_id;
use crate::model::splits::{OTHER_SPLIT, SPLIT, SPLITS, own_split, split_of_values};
use crate::model::stored::SOURCE_SHA256;
use crate::model::{Catalog, Record, Run, Sample, Status, open_findings};
use crate::store::{ImageFault, Snapshot};

/// The attribute that holds the class of a region that was cut out.
const CLASS: &str = "region_class";
/// The stems that no image may have. A file so named at the root is Errata's own, or makes the folder a v5 set.
const RESERVED_STEMS: [&str; 3] = ["export", "test", "manifest"];
/// How many rows the report shows, and how much of each text.
const FIRST_ROWS: usize = 5;
const SHOWN_CHARS: usize = 300;

pub(super) struct Driver<'a> {
    pub request: &'a ExportRequest,
    pub selection: &'a Selection<'a>,
    pub exporter: RowExporter,
    pub recorder: &'a mut Recorder,
}

/// The state that lasts from one sample to the next.
struct WriterState {
    writer: Box<dyn RowWriter>,
    /// Each sample's split by its id, if the request asks for new splits.
    new_splits: HashMap<String, &'static str>,
    /// The runs whose wrong answers make preference pairs.
    pair_runs: Vec<Run>,
    /// The stems of the images so far.
    stems: UniquePaths,
}

impl Driver<'_> {
    pub async fn write(mut self, db: &mut Snapshot, name: &str) -> Result<()> {
        let selection = self.selection;
        let pair_runs = self.pair_runs()?;
        let (context, new_splits) = self.plan(db, name).await?;
        self.recorder.report.splits = context.splits.iter().map(|split| (split.to_string(), 0)).collect();
        let writer = (self.exporter.start)(&context);
        let mut state = WriterState { writer, new_splits, pair_runs, stems: UniquePaths::default() };
        for stem in RESERVED_STEMS {
            state.stems.reserve(stem, "");
        }
        let without_model_made = self.recorder.without_model_made;
        let is_preview = self.recorder.package.is_preview();
        let open = |selected: &SelectedSample| match refusal(&selected.sample, without_model_made) {
            Some(reason) => Ok((Err(reason), None)),
            None => Ok(match image_file(selection, selected)? {
                Ok(file) => (Pictures::open(&file, is_preview), None),
                Err(fault) => (Err(fault.reason()), Some(fault)),
            }),
        };
        let add = |selected, (pictures, fault): (_, Option<ImageFault>)| {
            if let Some(fault) = fault {
                fault.name_folder(&mut self.recorder.notices);
            }
            self.add(&mut state, selected, pictures)
        };
        selection.each(db, exporting(), |selected| in_parallel(selected, open), add).await?;
        self.note_empty_splits();
        block_in_place(|| state.writer.finish(&mut self.recorder.package))
    }

    fn note_empty_splits(&mut self) {
        let wanted = SPLITS.iter().zip(self.request.shares.iter().flat_map(|ratios| ratios.each()));
        for (split, _) in wanted.filter(|(_, ratio)| *ratio > 0.0) {
            if self.recorder.report.splits.get(*split).is_none_or(|rows| *rows == 0) {
                let message = localised!(
                    "Splits that got no row: there are too few samples, or too many alike",
                    "以下划分没有分到任何行：样本太少，或相似的样本太多"
                );
                self.recorder.notices.add(message, split);
            }
        }
    }

    fn catalog(&self) -> &Catalog {
        &self.selection.version_view.catalog
    }

    fn pair_runs(&self) -> Result<Vec<Run>> {
        let Some(pairs) = &self.request.pairs else { return Ok(Vec::new()) };
        let runs = match &pairs.run {
            Some(name) => vec![self.catalog().run_named(name)?],
            None => self.selection.shown_runs().collect(),
        };
        if runs.is_empty() {
            return Err(input_error!(
                "preference pairs need a run's answers, and no run is shown. Add one first.",
                "偏好对需要模型的回答，但目前没有显示中的模型。请先添加。"
            ));
        }
        Ok(runs.into_iter().cloned().collect())
    }

    /// Goes over the samples once for what has to be known before the first row: the writer's context, and each
    /// sample's new split.
    async fn plan(&self, db: &mut Snapshot, name: &str) -> Result<(RowContext, HashMap<String, &'static str>)> {
        let Self { request, selection, .. } = *self;
        let mut attributes = BTreeSet::new();
        let mut used_splits = BTreeSet::new();
        let mut members = Vec::new();
        let note = |chunk: Vec<SampleSummary>| {
            let files = block_in_place(|| in_parallel(&chunk, |summary| Ok(selection.roots.locate(&summary.image))))?;
            for (summary, file) in chunk.into_iter().zip(files) {
                let Some(file) = file else { continue };
                attributes.extend(summary.attributes.keys().cloned());
                if request.cuts_pages() && summary.is_page {
                    attributes.extend([SOURCE_SHA256, CLASS].map(String::from));
                }
                used_splits
                    .insert(split_of_values(summary.attributes.get(SPLIT).into_iter().flatten().map(String::as_str)));
                if request.shares.is_some() {
                    attributes.insert(SPLIT.into());
                    members.push(SplitMember::new(summary, file));
                }
            }
            Ok(())
        };
        selection.summarise(db, note).await?;
        let mut new_splits = HashMap::new();
        if let Some(shares) = request.shares {
            new_splits = assign_splits(&members, shares, request.seed, selection.job)?;
            used_splits = new_splits.values().copied().collect();
        }
        if used_splits.is_empty() {
            used_splits.insert(SPLITS[0]);
        }
        let context = RowContext {
            name: safe_name(name),
            splits: SPLITS.into_iter().filter(|split| used_splits.contains(split)).collect(),
            is_preference: request.pairs.is_some(),
            has_prompt: request.prompt.is_some() || request.task.is_some(),
            has_targets: request.task.is_some(),
            attributes: Vec::from_iter(attributes),
        };
        Ok((context, new_splits))
    }

    /// Writes or skips each of a sample's rows. In place of its pictures, the sample may come with the reason to skip
    /// it.
    fn add(
        &mut self,
        state: &mut WriterState,
        selected: SelectedSample,
        pictures: Result<Pictures, Localised>,
    ) -> Result<()> {
        let SelectedSample { ref log, mut sample, ref earlier, .. } = selected;
        let id = &log.sample;
        let written_before = self.recorder.report.written;
        let name = &*public_id(id);
        let rows = match &self.request.pairs {
            Some(_) => rows::of_pairs(name, &sample, self.catalog(), &state.pair_runs),
            None if let Some(task) = self.request.task => rows::of_task(name, &sample, task, self.catalog().scheme()),
            None if self.request.regions && sample.page.is_some() => rows::of_regions(name, &sample),
            None => vec![rows::whole(name, &sample)],
        };
        sample.attributes.extend(state.new_splits.get(id).map(|split| (SPLIT.into(), split.to_string())));
        let record: Record = log.read(&Field::Record.own())?.unwrap_or_default();
        let split = state.new_splits.get(id).copied().unwrap_or_else(|| own_split(&sample, &record));
        let refusal = self.recorder.refusal(&sample).or_else(|| self.unfit_for_training(&sample, split));
        let mut pictures = refusal.map_or(pictures, Err);
        let mut is_converted = self.exporter.converts_images;
        for row in rows {
            let is_unlabelled = row.label.is_none() && self.exporter.purpose != Purpose::Annotation;
            let picture = match (&mut pictures, &row.fault) {
                (Err(reason), _) => Err(reason.clone()),
                (_, None) if is_unlabelled => Err(no_label()),
                (_, Some(_)) if sample.label.is_none() => Err(no_label()),
                (_, Some(reason)) => Err(reason.clone()),
                (Ok(pictures), None) => pictures.get(row.region.as_ref(), self.request.task)?,
            };
            if let Some(region) = &row.region {
                sample.attributes.insert(CLASS.into(), region.class.clone());
                sample
                    .attributes
                    .entry(SOURCE_SHA256.into())
                    .or_insert(sample.image.sha256.clone().unwrap_or_default());
            }
            is_converted |= picture.as_ref().is_ok_and(Picture::is_remade);
            let outcome = match picture {
                Ok(picture) => self.write_row(
                    state,
                    &RowSource { log, sample: &sample, record: &record, earlier, split },
                    &row,
                    &picture,
                )?,
                Err(reason) => RowOutcome::Skipped(reason),
            };
            self.count_row(outcome, id, &row, split)?;
        }
        if self.recorder.report.written > written_before {
            self.recorder.report.samples += 1;
            if is_converted {
                self.recorder.package.note_converted_image(id, &sample)?;
            }
            let is_cut = self.request.cuts_pages() && sample.page.is_some();
            if !is_cut && pictures.is_ok_and(|pictures| pictures.is_turned) {
                self.recorder.notices.add(turned(), id);
            }
            self.note_doubtful_label(log, &sample);
        }
        Ok(())
    }

    /// Reports each reason why the label of a sample that was written may be wrong.
    fn note_doubtful_label(&mut self, log: &Log, sample: &Sample) {
        let has_conflicts = log.has_conflicts(self.catalog());
        let mut note = |message| self.recorder.notices.add(message, &log.sample);
        if has_conflicts {
            note(in_conflict());
        }
        if sample.status == Status::Rework {
            note(localised!("Labels that were sent back for rework", "已退回返工的标注"));
        }
        if !open_findings(log, sample).is_empty() {
            note(localised!("Samples that the self-check failed or doubts", "自检未通过或存疑的样本"));
        }
        if sample.is_model_made() {
            note(localised!("Labels that a model made, and nobody has approved", "由模型生成、尚未经人工通过的标注"));
        }
    }
    /// Why no model should learn from a sample, if there is a reason. A label in rework still goes to an annotation tool,
    /// where it may be put right.
    fn unfit_for_training(&self, sample: &Sample, split: &str) -> Option<Localised> {
        let trains = self.exporter.purpose != Purpose::Annotation;
        if trains && sample.status == Status::Rework {
            return Some(localised!("The label was sent back for rework", "标注已退回返工"));
        }
        (self.exporter.needs_usual_split && split == OTHER_SPLIT).then(|| {
            localised!(
                "Its split is none of train, validation and test. Rename the split, or deal the samples by shares",
                "其划分不是 train、validation 或 test。请修改划分名称，或按比例重新划分"
            )
        })
    }

    /// Counts a row in the report.
    fn count_row(&mut self, outcome: RowOutcome, sample: &str, row: &Row, split: &str) -> Result<()> {
        match outcome {
            RowOutcome::Skipped(reason) => return self.recorder.skip(&row.id, sample, reason),
            RowOutcome::WrittenBut(notice) => self.recorder.notices.add(notice, &row.id),
            RowOutcome::Written => {}
        }
        let report = &mut self.recorder.report;
        report.written += 1;
        *report.splits.entry(split.into()).or_default() += 1;
        if report.written <= FIRST_ROWS {
            let start = |text: &Option<String>| text.as_ref().map(|text| text.chars().take(SHOWN_CHARS).collect());
            let label = start(&row.label);
            let rejected = start(&row.rejected);
            report.first_rows.push(WrittenRow { id: row.id.clone(), split: split.into(), label, rejected });
        }
        Ok(())
    }
}

fn no_label() -> Localised {
    localised!("It has no label", "没有标注")
}
