//! Feeding a format's writer, one row at a time.

mod items;

use std::collections::{BTreeSet, HashMap};

use items::Source;
use tokio::task::block_in_place;

use super::image_files::image_file;
use super::ledger::{Ledger, WrittenRow, refusal};
use super::rows::{self, Row};
use super::selection::{Chosen, SampleSummary, Selection};
use super::splits::{Member, deal};
use super::{ExportRequest, exporting};
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, localised};
use crate::base::parallel::in_parallel;
use crate::files::names::{Paths, safe_name};
use crate::formats::writing::pictures::{Picture, Pictures, turned};
use crate::formats::writing::{Purpose, RowContext, RowExporter, RowOutcome, RowWriter, in_conflict};
use crate::model::log::Field;
use crate::model::privacy::public_id;
use crate::model::splits::{OTHER_SPLIT, SPLIT, SPLITS, own_split, split_of_values};
use crate::model::stored::SOURCE_SHA256;
use crate::model::{Catalog, Record, Run, Sample, Status, open_findings};
use crate::store::{ImageFault, Snapshot};

/// The attribute that holds the class of a region that was cut out.
const CLASS: &str = "region_class";
/// A file of one of these names at the root is Errata's own, or makes the folder a v5 set.
const KEPT_STEMS: [&str; 3] = ["export", "test", "manifest"];
const FIRST_ROWS: usize = 5;
const SHOWN_CHARS: usize = 300;

pub(super) struct Driver<'a> {
    pub request: &'a ExportRequest,
    pub selection: &'a Selection<'a>,
    pub exporter: RowExporter,
    pub ledger: &'a mut Ledger,
}

/// What lasts from one sample to the next.
struct Writing {
    writer: Box<dyn RowWriter>,
    dealt: HashMap<String, &'static str>,
    /// Those whose answers make pairs.
    rivals: Vec<Run>,
    stems: Paths,
}

impl Driver<'_> {
    pub async fn write(mut self, db: &mut Snapshot, name: &str) -> Result<()> {
        let (selection, rivals) = (self.selection, self.rivals()?);
        let (context, dealt) = self.plan(db, name).await?;
        self.ledger.report.splits = context.splits.iter().map(|split| (split.to_string(), 0)).collect();
        let writer = (self.exporter.start)(&context);
        let mut writing = Writing { writer, dealt, rivals, stems: Paths::default() };
        KEPT_STEMS.iter().for_each(|stem| _ = writing.stems.claim(stem, ""));
        let (without_model_made, is_preview) = (self.ledger.without_model_made, self.ledger.package.is_preview());
        let open = |chosen: &Chosen| match refusal(&chosen.sample, without_model_made) {
            Some(reason) => Ok((Err(reason), None)),
            None => Ok(match image_file(selection, chosen)? {
                Ok(file) => (Pictures::open(&file, is_preview), None),
                Err(fault) => (Err(fault.reason()), Some(fault)),
            }),
        };
        let add = |chosen, (pictures, fault): (_, Option<ImageFault>)| {
            fault.inspect(|fault| fault.name_folder(&mut self.ledger.notices));
            self.add(&mut writing, chosen, pictures)
        };
        selection.each(db, exporting(), |chosen| in_parallel(chosen, open), add).await?;

        let wanted = SPLITS.iter().zip(self.request.shares.iter().flat_map(|shares| shares.each()));
        for (split, _) in wanted.filter(|(_, share)| *share > 0.0) {
            if self.ledger.report.splits.get(*split).is_none_or(|rows| *rows == 0) {
                let message = localised!(
                    "Splits that got no row: there are too few samples, or too many alike",
                    "以下划分没有分到任何行：样本太少，或相似的样本太多"
                );
                self.ledger.notices.add(message, split);
            }
        }
        block_in_place(|| writing.writer.finish(&mut self.ledger.package))
    }

    fn catalog(&self) -> &Catalog {
        &self.selection.moment.catalog
    }

    fn rivals(&self) -> Result<Vec<Run>> {
        let Some(pairs) = &self.request.pairs else { return Ok(Vec::new()) };
        let runs = match &pairs.run {
            Some(name) => vec![self.catalog().run_named(name)?],
            None => self.selection.shown_runs().collect(),
        };
        if runs.is_empty() {
            return Err(input_error!(
                "preference pairs need a run's answers, and no run is shown. Add one first.",
                "偏好对需要运行的回答，但目前没有显示中的运行。请先添加。"
            ));
        }
        Ok(runs.into_iter().cloned().collect())
    }

    async fn plan(&self, db: &mut Snapshot, name: &str) -> Result<(RowContext, HashMap<String, &'static str>)> {
        let (request, selection) = (self.request, self.selection);
        let (mut seen, mut used, mut members) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let note = |gist: SampleSummary| {
            let Some(file) = selection.roots.locate(&gist.image) else { return };
            seen.extend(gist.attributes.keys().cloned().chain(request.shares.map(|_| SPLIT.into())));
            if request.cuts_pages() && gist.is_page {
                seen.extend([SOURCE_SHA256, CLASS].map(String::from));
            }
            used.insert(split_of_values(gist.attributes.get(SPLIT).into_iter().flatten().map(String::as_str)));
            members.extend(request.shares.map(|_| Member::new(gist, file)));
        };
        selection.survey(db, note).await?;
        let mut dealt = HashMap::new();
        if let Some(shares) = request.shares {
            dealt = deal(&members, shares, request.seed, selection.job).await?;
            used = dealt.values().copied().collect();
        }
        let context = RowContext {
            name: safe_name(name),
            splits: SPLITS
                .into_iter()
                .filter(|split| used.contains(split) || used.is_empty() && *split == SPLITS[0])
                .collect(),
            is_preference: request.pairs.is_some(),
            has_prompt: request.prompt.is_some() || request.task.is_some(),
            has_targets: request.task.is_some(),
            attributes: Vec::from_iter(seen),
        };
        Ok((context, dealt))
    }

    /// In place of its pictures, a sample may come with the reason to skip it.
    fn add(&mut self, writing: &mut Writing, chosen: Chosen, pictures: Result<Pictures, Localised>) -> Result<()> {
        let Chosen { ref log, mut sample, ref earlier, .. } = chosen;
        let (id, written) = (&log.sample, self.ledger.report.written);
        let name = &*public_id(id);
        let rows = match &self.request.pairs {
            Some(_) => rows::of_pairs(name, &sample, self.catalog(), &writing.rivals),
            None if let Some(task) = self.request.task => rows::of_task(name, &sample, task, self.catalog().scheme()),
            None if self.request.regions && sample.page.is_some() => rows::of_regions(name, &sample),
            None => vec![rows::whole(name, &sample)],
        };
        sample.attributes.extend(writing.dealt.get(id).map(|split| (SPLIT.into(), split.to_string())));
        let record: Record = log.read(&Field::Record.own())?.unwrap_or_default();
        let split = writing.dealt.get(id).copied().unwrap_or_else(|| own_split(&sample, &record));
        let refusal = self.ledger.refusal(&sample).or_else(|| self.unfit_for_training(&sample, split));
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
                Ok(picture) => self.offer(
                    writing,
                    &Source { log, sample: &sample, record: &record, earlier, split },
                    &row,
                    &picture,
                )?,
                Err(reason) => RowOutcome::Skipped(reason),
            };
            self.account(outcome, id, &row, split)?;
        }
        if self.ledger.report.written > written {
            self.ledger.report.samples += 1;
            if is_converted {
                self.ledger.package.note_converted_image(id, &sample)?;
            }
            let is_cut = self.request.cuts_pages() && sample.page.is_some();
            let remarks = [
                (!is_cut && pictures.is_ok_and(|pictures| pictures.is_turned), turned()),
                (log.has_conflicts(self.catalog()), in_conflict()),
                (
                    sample.status == Status::Rework,
                    localised!("Labels that were sent back for rework", "已退回返工的标注"),
                ),
                (
                    !open_findings(log, &sample).is_empty(),
                    localised!("Samples that the self-check failed or doubts", "自检未通过或存疑的样本"),
                ),
                (
                    sample.is_model_made(),
                    localised!("Labels that a model made, and nobody has approved", "由模型生成、尚未经人工通过的标注"),
                ),
            ];
            remarks.into_iter().filter(|(holds, _)| *holds).for_each(|(_, it)| self.ledger.notices.add(it, id));
        }
        Ok(())
    }

    /// Why no model should learn from a sample. An annotation tool may be where its label is put right.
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

    fn account(&mut self, outcome: RowOutcome, sample: &str, row: &Row, split: &str) -> Result<()> {
        match outcome {
            RowOutcome::Skipped(reason) => return self.ledger.skip(&row.id, sample, reason),
            RowOutcome::WrittenBut(remark) => self.ledger.notices.add(remark, &row.id),
            RowOutcome::Written => {}
        }
        let report = &mut self.ledger.report;
        report.written += 1;
        *report.splits.entry(split.into()).or_default() += 1;
        if report.written <= FIRST_ROWS {
            let start = |text: &Option<String>| text.as_ref().map(|text| text.chars().take(SHOWN_CHARS).collect());
            let (label, rejected) = (start(&row.label), start(&row.rejected));
            report.first_rows.push(WrittenRow { id: row.id.clone(), split: split.into(), label, rejected });
        }
        Ok(())
    }
}

fn no_label() -> Localised {
    localised!("It has no label", "没有标注")
}
