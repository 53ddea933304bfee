//! A run as its files have it, joined to the samples.

use std::path::Path;

use indexmap::IndexMap;

use super::record_matching::{Match, RecordMatching};
use super::sample_lookup::SampleLookup;
use crate::base::error::{Result, input_error};
use crate::base::message::{Localised, Notices, localised};
use crate::base::parallel::in_parallel;
use crate::files::folders::{files_under, total_size};
use crate::files::paths::{last_part, without_extension};
use crate::files::spill::{DiskVec, SpillFile};
use crate::files::text::{has_extension, read_label};
use crate::files::values::Row;
use crate::formats::reading::Reader;
use crate::formats::runs::files::{RunFiles, RunSettings};
use crate::formats::runs::mark_scale::MarkScale;
use crate::formats::runs::parser_output::{MIDDLE, from_lines, from_middle};
use crate::formats::runs::records::{
    OneModel, PREDICTIONS, PredictionRecord, RecordKeys, Review, VERDICTS, VerdictRecord,
};
use crate::model::scheme::{Scheme, bare_prompt};
use crate::model::stored::Surplus;
use crate::model::{Judge, Verdict};

/// Records are kept by the index of their sample, and the last one read counts.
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

/// Reads runs side by side.
pub(super) fn read_runs(
    runs: &[RunFiles],
    lookup: &SampleLookup,
    scheme: &Scheme,
    spill: &SpillFile,
    reader: &mut Reader,
) -> Result<Vec<SourceRun>> {
    let (job, skip_invalid) = (reader.job, reader.skip_invalid);
    job.begin(localised!("Reading runs", "正在读取运行"), total_size(runs.iter().flat_map(RunFiles::files)));
    let read = in_parallel(runs, |files| {
        let mut reader = Reader::new(job, skip_invalid);
        Ok((SourceRun::read(files, lookup, scheme, spill, &mut reader)?, reader))
    })?;
    let (runs, readers): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    readers.into_iter().for_each(|other| reader.extend(other));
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
        files.settings_file.iter().for_each(|file| reader.mark_used(file));
        match &files.predictions {
            Some(folder) if folder.is_dir() => run.read_texts(folder, lookup, scheme, reader)?,
            Some(file) => run.read_predictions(file, lookup, scheme, reader)?,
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
                    "运行混用了多个提示词，按最常见的分组"
                ),
                &run.name,
            );
        }
        Ok(run)
    }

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
        lookup: &SampleLookup,
        scheme: &Scheme,
        reader: &mut Reader,
    ) -> Result<()> {
        self.read_records(file, &PREDICTIONS, lookup, reader, |run, sample, row, _, notices| {
            let Some(mut record) = PredictionRecord::read(row)? else { return Ok(false) };
            if let Some(found) =
                scheme.is_for_documents().then(|| from_lines(&record.prediction.text, file, notices)).flatten()
            {
                (record.prediction.text, record.prediction.regions) = (String::new(), found);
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
        self.read_records(file, &VERDICTS, lookup, reader, |run, sample, row, place, notices| {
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

    /// `take` says whether the line had its `field`. A few without are failed requests; all without is the wrong file.
    fn read_records(
        &mut self,
        file: &Path,
        keys: &RecordKeys,
        lookup: &SampleLookup,
        reader: &mut Reader,
        mut take: impl FnMut(&mut Self, usize, Row, &str, &mut Notices) -> Result<bool>,
    ) -> Result<()> {
        let (field, mut has_any, mut first_without, mut model) = (keys.field, false, None, OneModel::default());
        let mut matching = RecordMatching::new(lookup, file);
        reader.run_rows(file, |mut row, place, notices| {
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
        })?;
        for (sample, folder) in matching.finish()? {
            self.forget(sample, field, file, &format!("{folder}/{}", lookup.sample(sample).path), &mut reader.notices);
        }
        let error = input_error!(
            "no line has `{field}`. Check that it is the right file.",
            "没有任何一行包含 `{field}`，请确认文件是否正确。"
        );
        first_without.filter(|_| !has_any).map_or(Ok(()), |place| reader.skip_or_fail(error.at(place)))
    }

    /// A file of layout lines, or a parser's `_middle.json`, gives the regions that go with a text.
    fn read_texts(&mut self, folder: &Path, lookup: &SampleLookup, scheme: &Scheme, reader: &mut Reader) -> Result<()> {
        let (mut names, of_documents) = (files_under(folder, reader.job)?, scheme.is_for_documents());
        let endings: &[&str] = if of_documents { &["txt", "md", "mmd", "html", "tex", "otsl"] } else { &["txt", "md"] };
        let is_middle = |name: &str| of_documents && name.to_lowercase().ends_with(MIDDLE);
        names.retain(|name| has_extension(Path::new(name), endings) || is_middle(name));
        let mut regions = DiskVec::new(self.reviews.file());
        for name in names {
            reader.job.advance(0)?;
            let (file, named) = (
                folder.join(&name),
                if is_middle(&name) { format!("{}.md", &name[..name.len() - MIDDLE.len()]) } else { name.clone() },
            );
            reader.mark_used(&file);
            let as_a_page =
                || of_documents.then(|| lookup.by_page_name(without_extension(last_part(&named)))).flatten();
            let Some(sample) = lookup.by_file(folder, &named).or_else(as_a_page) else {
                self.count_unmatched(&folder.display().to_string(), &name, &mut reader.notices);
                continue;
            };
            let mut take = || {
                if is_middle(&name) {
                    return from_middle(&file, &mut reader.notices).map(|found| regions.put(sample, found));
                }
                let text = read_label(&file)?;
                if let Some(found) = of_documents.then(|| from_lines(&text, &file, &mut reader.notices)).flatten() {
                    if !regions.has(sample) {
                        regions.put(sample, found);
                    }
                } else if of_documents && text.trim().is_empty() {
                    // It may be the layout of a page on which nothing was found.
                    if !self.predictions.has(sample) {
                        self.predictions.put(sample, PredictionRecord::of_text(text));
                    }
                } else if self
                    .predictions
                    .get(sample)?
                    .is_some_and(|known| !of_documents || !known.prediction.text.trim().is_empty())
                {
                    let twice = input_error!(
                        "another file also holds this image's prediction. Remove one of them.",
                        "另一个文件也包含这张图片的预测，请删除其中之一。"
                    );
                    return Err(twice.at(file.display()));
                } else {
                    self.predictions.put(sample, PredictionRecord::of_text(text));
                }
                Ok(())
            };
            take().or_else(|error| reader.skip_or_fail(error))?;
        }
        for found in regions.iter() {
            let (sample, found) = found?;
            let mut record = self.predictions.get(sample)?.unwrap_or_else(|| PredictionRecord::of_text(String::new()));
            record.prediction.regions = found;
            self.predictions.put(sample, record);
        }
        Ok(())
    }

    /// Takes back the record with this `field` that was read for a sample, and has turned out to be another image's.
    fn forget(&mut self, sample: usize, field: &str, file: &Path, image: &str, notices: &mut Notices) {
        match field == PREDICTIONS.field {
            true => self.predictions.remove(sample),
            false => self.verdicts.values_mut().for_each(|verdicts| verdicts.remove(sample)),
        }
        self.count_unmatched(&file.display().to_string(), image, notices);
    }

    /// Takes back all that was read for a sample, since it was made from the image that had its name before.
    pub fn leave_out_old_record(&mut self, sample: usize, image: &str, notices: &mut Notices) {
        self.predictions.remove(sample);
        self.verdicts.values_mut().for_each(|verdicts| verdicts.remove(sample));
        self.finish_leaving_out(sample, image, notices);
    }

    /// The same for one judge's verdict. `judge` is an index of `verdicts`.
    pub fn leave_out_old_verdict(&mut self, judge: usize, sample: usize, image: &str, notices: &mut Notices) {
        self.verdicts[judge].remove(sample);
        self.finish_leaving_out(sample, image, notices);
    }

    fn finish_leaving_out(&mut self, sample: usize, image: &str, notices: &mut Notices) {
        self.reviews.remove(sample);
        self.add_surplus(image);
        let message = localised!(
            "Records that were made from the image that had this name before were left out",
            "这些记录来自此前使用该名字的图片，不计入结果"
        );
        notices.add(message, format!("{}: {image}", self.name));
    }

    fn add_surplus(&mut self, image: &str) {
        if self.surplus.count == 0 {
            self.surplus.example = last_part(image).to_owned();
        }
        self.surplus.count += 1;
    }

    fn count_unmatched(&mut self, place: &str, image: &str, notices: &mut Notices) {
        self.add_surplus(image);
        notices.add(unmatched_records(), format!("{place}: {image}"));
    }
}

pub(super) fn unmatched_records() -> Localised {
    localised!("Records that match no single sample were left out", "无法唯一对应到样本的记录，不计入结果")
}
