//! A plain folder of images and documents. The survey has found them and their labels, so here they are only read.

mod label_files;
mod pages;

use std::path::{Path, PathBuf};

use self::label_files::LabelFiles;
use self::pages::PageDrawer;
use super::reading::{Entry, EntrySink, ImportAbilities, Importer, Input, Reader, SourceSample};
use super::survey::stem;
use super::{Format, FormatName, omnidocbench};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::message::localised;
use crate::files::paths::last_part;
use crate::files::stamped_png::is_saved_rendering;
use crate::files::values::drop_credentials_noting;
use crate::model::splits::SPLIT;
use crate::model::stored::SourceFormat;
use crate::model::{Fields, Prediction};

/// The run that is made of the text in PDFs.
const TEXT_LAYER: &str = "text layer";

pub(super) struct PlainFolder;

impl Format for PlainFolder {
    fn name(&self) -> FormatName {
        let title = "a folder of images or PDFs, with or without labels";
        FormatName { id: SourceFormat::Images.into(), name: "images", aliases: &["pdf"], title }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }
}

impl Importer for PlainFolder {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { takes_labels_folder: true, is_fallback: true, ..ImportAbilities::default() }
    }

    /// Nearly every format has a folder of images, so the survey weighs this one against the others.
    fn recognises(&self, _: &Input) -> bool {
        false
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let survey = &input.survey;
        if input.is_folder {
            note_unread_sets(input, sink.reader)?;
        } else if survey.images.is_empty() && survey.faults.is_empty() {
            let error = input_error!(
                "this is a file. Give the folder of images, or a PDF.",
                "这是一个文件，请选择图片文件夹或 PDF。"
            );
            return Err(error.at(input.options.path));
        }
        if let (false, [error]) = (input.is_folder, &survey.faults[..]) {
            return Err(error.clone());
        }
        survey.faults.iter().try_for_each(|error| sink.reader.skip_or_fail(error.clone()))?;
        sink.reader.job.begin(localised!("Reading labels and pages", "正在读取标注和页面"), survey.images.len());
        let labels = LabelFiles::new(input, sink.reader);
        let mut pages = PageDrawer::default();
        for (index, path) in survey.images.iter().enumerate().filter(|(index, _)| !survey.left_out.contains(index)) {
            sink.reader.job.advance(1)?;
            let mut sample = SourceSample { id: stem(path).to_owned(), path: path.clone(), ..SourceSample::default() };
            let mut predictions = Vec::new();
            if let Some(page) = survey.pages.get(&index) {
                match pages.next(input, page, &mut sample, sink) {
                    Ok(text_layer) => predictions.extend(text_layer.map(|text| (TEXT_LAYER.to_owned(), text))),
                    Err(error) if matches!(error.code, ErrorCode::Storage | ErrorCode::Cancelled) => return Err(error),
                    Err(error) => {
                        sink.reader.skip_or_fail(error)?;
                        continue;
                    }
                }
            } else if survey.label_files[index].is_none() && is_saved_rendering(&input.root.join(path)) {
                sink.reader
                    .notices
                    .list(localised!("Pictures that Errata drew were not imported", "Errata 绘制的渲染图未导入"), path);
                continue;
            }
            sample.attributes.extend(survey.split_of(index).map(|split| (SPLIT.into(), split.into())));
            labels.read(index, &mut sample, sink.reader)?;
            for (place, entry) in survey.tables.iter().filter_map(|table| table.entry_for(index)) {
                match entry {
                    Ok(entry) => predictions.extend(describe(&mut sample, entry, sink.reader)),
                    Err(error) => sink.reader.skip_or_fail(error.at(place))?,
                }
            }
            for entry in survey.tables.iter().flat_map(|table| table.earlier_entries_for(index)) {
                sample.add_repeated_places(entry.label.as_deref(), entry.label_place);
            }
            let samples = sink.collector.samples();
            let position = samples.len();
            samples.put(position, sample);
            predictions.into_iter().try_for_each(|(run, it)| sink.collector.add_prediction(position, &run, it))?;
        }
        Ok(())
    }

    /// No file lists its labels.
    fn label_files(&self, _: &Path) -> Result<Option<Vec<PathBuf>>> {
        Ok(Some(Vec::new()))
    }
}

/// Reports the files of benchmarks, which are not read in a plain folder.
fn note_unread_sets(input: &Input, reader: &mut Reader) -> Result<()> {
    for file in omnidocbench::files_in(Path::new(input.options.path))? {
        reader.mark_used(&file);
        let message = localised!(
            "A file of pages was not read. Import that file, or choose the OmniDocBench format",
            "未读取页面文件。请导入该文件，或选择 OmniDocBench 格式"
        );
        reader.notices.add(message, file.display());
    }
    for set in input.files.iter().filter(|file| ["test.jsonl", "manifest.jsonl"].contains(&last_part(file))) {
        let message = localised!(
            "A benchmark's files were not read. To read them, import their own folder",
            "未读取基准文件。如需读取，请导入它们所在的文件夹"
        );
        reader.notices.add(message, set);
    }
    Ok(())
}

/// Gives a sample what a table's row says about it, and returns the row's predictions.
fn describe(
    sample: &mut SourceSample,
    mut entry: Entry,
    reader: &mut Reader,
) -> impl Iterator<Item = (String, Prediction)> + use<> {
    if let Some(place) = entry.label_place {
        // A label in a file of its own counts first. Tables that are both read as labels agree, and both get a correction.
        if sample.label.is_none() || sample.label == entry.label {
            sample.label = entry.label;
            sample.label_places.push(place);
        } else {
            sample.other_places.push(place);
        }
        drop_credentials_noting(&mut entry.fields, &mut reader.notices);
        sample.manifest_fields = (!entry.fields.is_empty()).then(|| Fields::new(&entry.fields));
    }
    sample.category = entry.category.or(sample.category.take());
    sample.difficulty = entry.difficulty.or(sample.difficulty.take());
    sample.attributes.extend(entry.attributes);
    entry.predictions.into_iter()
}
