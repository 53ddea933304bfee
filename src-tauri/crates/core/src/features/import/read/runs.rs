//! Reading a run's predictions and verdicts, each matched with its sample.

use std::path::Path;

use indexmap::IndexMap;

use super::record_matching::{Match, RecordMatching};
use super::run_folder::RunFolder;
use super::sample_lookup::SampleLookup;
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, Notices, localised};
use crate::base::parallel::in_parallel;
use crate::files::folders::total_size;
use crate::files::paths::last_part;
use crate::files::spill::{DiskVec, SpillFile};
use crate::files::text::has_extension;
use crate::files::values::Row;
use crate::formats::reading::Reader;
use crate::formats::runs::files::{RunFiles, RunSettings};
use crate::formats::runs::layout_lines::from_lines;
use crate::formats::runs::mark_scale::MarkScale;
use crate::formats::runs::parsers::{Parser, page_in_text};
use crate::formats::runs::records::{
    OneModel, PREDICTIONS, PredictionRecord, RecordKeys, Review, VERDICTS, VerdictRecord,
};
use crate::formats::runs::tables::RunColumns;
use crate::model::scheme::{Scheme, bare_prompt};
use crate::model::stored::Surplus;
use crate::model::{Judge, Verdict};

/// A run as its files have it. Records are kept by the index of their sample, and the last one read counts.
pub(crate) struct SourceRun {
    pub name: String,
    pub settings: RunSettings,
    pub predictions: DiskVec<PredictionRecord>,
    pub verdicts: IndexMap<Judge, DiskVec<Verdict>>,
    pub reviews: DiskVec<Review>,
    pub surplus: Surplus,
    /// How many records were asked for with each prompt.
    prompts: IndexMap<String, usize>,
}

/// Reads several runs in parallel.
pub(super) fn read_runs(
    runs: &[RunFiles],
    lookup: &SampleLookup,
    scheme: &Scheme,
    spill: &SpillFile,
    reader: &mut Reader,
) -> Result<Vec<SourceRun>> {
    let Reader { job, skip_invalid, .. } = *reader;
    job.begin(localised!("Reading runs", "正在读取模型"), total_size(runs.iter().flat_map(RunFiles::files)));
    let read = in_parallel(runs, |files| {
        let mut reader = Reader::new(job, skip_invalid || files.is_guessed).decoding(files.encoding);
        Ok((SourceRun::read(files, lookup, scheme, spill, &mut reader)?, reader))
    })?;
    let (runs, readers): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    for other in readers {
        reader.extend(other);
    }
    Ok(runs)
}

impl SourceRun {
    pub fn named(name: &str, spill: &SpillFile) -> Self {
        Self {
            name: name.to_owned(),
            settings: RunSettings::default(),
            predictions: DiskVec::new(spill),
            verdicts: IndexMap::new(),
            reviews: DiskVec::new(spill),
            surplus: Surplus::default(),
            prompts: IndexMap::new(),
        }
    }

    pub fn has_record(&self, sample: usize) -> bool {
        self.predictions.has(sample) || self.verdicts.values().any(|verdicts| verdicts.has(sample))
    }

    fn read(
        files: &RunFiles,
        lookup: &SampleLookup,
        scheme: &Scheme,
        spill: &SpillFile,
        reader: &mut Reader,
    ) -> Result<Self> {
        let mut run = Self { settings: files.settings.clone(), ..Self::named(&files.name, spill) };
        if let Some(file) = &files.settings_file {
            reader.mark_used(file);
        }
        match &files.predictions {
            Some(path) if path.is_dir() || Parser::of_file(path).is_some() || has_extension(path, &["md", "mmd"]) => {
                RunFolder::read(&mut run, path, files.only.clone(), lookup, scheme, reader)?
            }
            Some(file) => run.read_predictions(file, files.columns.as_ref(), lookup, scheme, reader)?,
            None => {}
        }
        for file in &files.verdicts {
            run.read_verdicts(file, files.reasoning.as_deref(), lookup, scheme, reader)?;
            let commonest = run.verdicts.iter().rev().max_by_key(|(_, verdicts)| verdicts.len());
            run.settings.primary_judge =
                run.settings.primary_judge.take().or(commonest.map(|(judge, _)| judge.clone()));
        }
        if run.prompts.len() > 1 {
            reader.notices.add(
                localised!(
                    "Runs that mix prompts; the commonest decides the group",
                    "模型混用了多个提示词，按最常见的分组"
                ),
                &run.name,
            );
        }
        Ok(run)
    }

    /// The group that was stated, or else that of the commonest prompt, or else the scheme's default.
    pub fn prompt_group(&self, scheme: &Scheme) -> String {
        let sent = self.prompts.iter().rev().max_by_key(|(_, count)| **count).map(|(prompt, _)| prompt);

        self.settings
            .prompt_group
            .clone()
            .or(sent.map(|prompt| scheme.prompt_group_of(prompt)))
            .unwrap_or_else(|| scheme.default_prompt_group().id.clone())
    }

    fn read_predictions(
        &mut self,
        file: &Path,
        columns: Option<&RunColumns>,
        lookup: &SampleLookup,
        scheme: &Scheme,
        reader: &mut Reader,
    ) -> Result<()> {
        self.read_records(file, columns, &PREDICTIONS, lookup, reader, |run, sample, row, _, notices| {
            let Some(mut record) = PredictionRecord::read(row)? else { return Ok(false) };
            if scheme.is_for_documents()
                && let Some(found) = from_lines(&record.prediction.text, file, notices)
            {
                record.prediction.text = String::new();
                record.prediction.regions = found;
            } else if scheme.is_for_documents()
                && let Some(page) = page_in_text(&record.prediction.text)
            {
                record.prediction.text = page.markdown();
                record.prediction.regions = page.into_regions(|| None, file, notices);
            }
            if let Some(prompt) = record.request_prompt.take() {
                *run.prompts.entry(bare_prompt(&prompt)).or_default() += 1;
            }
            if let Some(review) = record.review.take() {
                run.reviews.put(sample, review);
            }
            run.predictions.put(sample, record);
            Ok(true)
        })
    }

    fn read_verdicts(
        &mut self,
        file: &Path,
        reasoning: Option<&str>,
        lookup: &SampleLookup,
        scheme: &Scheme,
        reader: &mut Reader,
    ) -> Result<()> {
        let mut scale = MarkScale::default();
        self.read_records(file, None, &VERDICTS, lookup, reader, |run, sample, row, place, notices| {
            scale.note(&row, scheme);
            let Some(mut record) = VerdictRecord::read(row, scheme, place, notices)? else { return Ok(false) };
            record.judge.reasoning = record.judge.reasoning.or(reasoning.map(str::to_owned));
            if let Some(review) = record.review {
                run.reviews.put(sample, review);
            }
            let verdicts = run.verdicts.entry(record.judge).or_insert_with(|| DiskVec::new(run.reviews.file()));
            if let Some(verdict) = record.verdict {
                verdicts.put(sample, verdict);
            }
            Ok(true)
        })?;
        scale.require_ours().map_err(|error| error.at(file.display()))
    }

    /// Calls `take` for each record that matches a sample. It returns whether the line had the field that such a record
    /// needs. A few lines without it are failed requests, but a file with no other lines is the wrong file.
    fn read_records(
        &mut self,
        file: &Path,
        columns: Option<&RunColumns>,
        keys: &RecordKeys,
        lookup: &SampleLookup,
        reader: &mut Reader,
        mut take: impl FnMut(&mut Self, usize, Row, &str, &mut Notices) -> Result<bool>,
    ) -> Result<()> {
        let field = keys.field;
        let mut has_any = false;
        let mut first_without = None;
        let mut model = OneModel::default();
        let mut matching = RecordMatching::new(lookup, file);
        let mut visit = |mut row: Row, place: &str, notices: &mut Notices| {
            // An export names its run in run.json, and keeps whatever each record called the model.
            if self.settings.name.is_none() {
                model.require(&row, keys)?;
            }
            let Match { written, sample, displaces } = matching.find(&mut row, &["id"])?;
            let Some(sample) = sample else {
                self.count_unmatched(place, &written, notices);
                return Ok(());
            };
            if displaces {
                self.forget(sample, field, file, last_part(&written), notices);
            }
            if take(self, sample, row, place, notices)? {
                has_any = true;
            } else {
                notices.add(localised!("Lines with no `{field}` were passed over", "已跳过没有 `{field}` 的行"), place);
                first_without.get_or_insert_with(|| place.to_owned());
            }
            Ok(())
        };
        match columns {
            None => reader.run_rows(file, visit)?,
            Some(columns) => {
                for (place, row) in columns.records(file, reader.encoding, &mut reader.notices)? {
                    let visited = row.and_then(|row| visit(row, &place, &mut reader.notices));
                    visited.or_else(|error| reader.skip_or_fail(error.at(&place)))?;
                }
                reader.mark_used(file);
            }
        }
        for (sample, folder) in matching.finish()? {
            self.forget(sample, field, file, &format!("{folder}/{}", lookup.sample(sample).path), &mut reader.notices);
        }
        let error = input_error!(
            "no line has `{field}`. Check that it is the right file.",
            "没有任何一行包含 `{field}`，请确认文件是否正确。"
        );
        match first_without {
            Some(place) if !has_any => reader.skip_or_fail(error.at(place)),
            _ => Ok(()),
        }
    }

    /// Removes the record with this `field` that was read for a sample, and has turned out to be another image's.
    fn forget(&mut self, sample: usize, field: &str, file: &Path, image: &str, notices: &mut Notices) {
        if field == PREDICTIONS.field {
            self.predictions.remove(sample);
        } else {
            self.remove_verdicts(sample);
        }
        self.count_unmatched(&file.display().to_string(), image, notices);
    }

    /// Removes all that was read for a sample, since it was made from the image that had its name before.
    pub fn leave_out_old_record(&mut self, sample: usize, image: &str, notices: &mut Notices) {
        self.predictions.remove(sample);
        self.remove_verdicts(sample);
        self.finish_leaving_out(sample, image, notices);
    }

    /// Removes one judge's verdict for the same reason. `judge` is an index of `verdicts`.
    pub fn leave_out_old_verdict(&mut self, judge: usize, sample: usize, image: &str, notices: &mut Notices) {
        self.verdicts[judge].remove(sample);
        self.finish_leaving_out(sample, image, notices);
    }

    fn finish_leaving_out(&mut self, sample: usize, image: &str, notices: &mut Notices) {
        self.reviews.remove(sample);
        self.add_surplus(image);
        notices.add(old_records(), format!("{}: {image}", self.name));
    }

    fn remove_verdicts(&mut self, sample: usize) {
        for verdicts in self.verdicts.values_mut() {
            verdicts.remove(sample);
        }
    }

    fn add_surplus(&mut self, image: &str) {
        if self.surplus.count == 0 {
            self.surplus.example = last_part(image).to_owned();
        }
        self.surplus.count += 1;
    }

    pub(super) fn count_unmatched(&mut self, place: &str, image: &str, notices: &mut Notices) {
        self.add_surplus(image);
        notices.add(unmatched_records(), format!("{place}: {image}"));
    }
}

pub(super) fn unmatched_records() -> Localised {
    localised!("Records that match no single sample were left out", "无法唯一对应到样本的记录，不计入结果")
}

pub(crate) fn old_records() -> Localised {
    localised!(
        "Records that were made from the image that had this name before were left out",
        "这些记录来自此前使用该名字的图片，不计入结果"
    )
}

pub(crate) fn of_whole_documents() -> Localised {
    localised!(
        "Texts of whole documents do not say where each page starts. Add the parser's JSON, or a file for each page",
        "整份文档的文本没有标明各页的起点。请添加解析器输出的 JSON，或每页一个文件"
    )
}
