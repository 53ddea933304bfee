//! Reading the samples of a Benchmark v5 set. The rows of its manifest and of its test file are joined on the image.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::base::error::{AtPath, Result, input_error};
use crate::base::hash::sha256;
use crate::base::message::{Notices, localised};
use crate::files::folders::total_size;
use crate::files::image_places::is_image_name;
use crate::files::live_files::file_sha256;
use crate::files::paths::{SET_FOLDERS, join_key, last_part, relative, without_extension};
use crate::files::spill::SpillFile;
use crate::files::text::{TextEncoding, has_extension, read_label};
use crate::files::values::{Row, drop_credentials_noting, take, take_image, take_name, take_text, text, wrong_type};
use crate::formats::reading::own_output::is_an_export;
use crate::formats::reading::path_match::{matching_parts, of_another_folder};
use crate::formats::reading::{
    Bounds, ImageSearch, LABEL_SOURCE, LabelPlace, LabelSyntax, Reader, Samples, SourceSample, not_an_image,
};
use crate::model::{Declared, Fields, Kind, Origin, Status};

/// Reads a set that is only looked at, and not imported.
pub(crate) fn read_samples(root: &Path, files: &[PathBuf], reader: &mut Reader) -> Result<Samples> {
    let spill = SpillFile::near(None);
    let mut samples = Samples::new(&spill);
    spill.filled_by(|| read(root, files, &mut samples, reader))?;
    Ok(samples)
}

/// An image that a file has listed.
struct ListedImage {
    /// The index of its sample.
    index: usize,
    /// The number of the last file that listed it, and the best `matching_parts` of that file's rows for it.
    last_file: Option<(usize, u32)>,
}

pub(super) fn read(root: &Path, files: &[PathBuf], samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    reader.job.begin(localised!("Reading labels", "正在读取标注"), total_size(files));
    let mut by_image: HashMap<String, ListedImage> = HashMap::new();
    let mut count_after_first_file = None;
    let bounds = reader.bounds.clone();
    let set_folders = Vec::from_iter(SET_FOLDERS.into_iter().filter(|name| !is_an_export(&root.join(name))));
    for (number, file) in files.iter().enumerate() {
        let folder = Path::new(".").join(file.parent().unwrap_or(file));
        let mut parser = RowParser {
            root,
            bounds: &bounds,
            set_folders: &set_folders,
            folder: relative(&dunce::canonicalize(&folder).at_path(&folder)?, root),
            annotations: Vec::new(),
            encoding: reader.encoding,
        };
        // test.json is not read if test.jsonl is there, but it holds the same labels.
        let twin = Some(file.with_extension("json")).filter(|twin| file.ends_with("test.jsonl") && twin.is_file());
        let twin = twin.map(|twin| LabelPlace::in_file(&twin, LabelSyntax::Json { key: None }));
        reader.rows(file, |mut row, place, notices| {
            let image = take_image(&mut row)?;
            let mut sample = parser.sample(row, &image, place, notices)?;
            sample.label_places.extend(twin.clone());
            let first = ListedImage { index: samples.len(), last_file: None };
            let listed = by_image.entry(join_key(&sample.path)).or_insert(first);
            let parts = matching_parts(&image, &format!("{}/{}", root.display(), sample.path));
            let earlier_parts = listed.last_file.filter(|(file, _)| *file == number).map(|(_, parts)| parts);
            listed.last_file = Some((number, parts.max(earlier_parts.unwrap_or(0))));
            if let Some(earlier_parts) = earlier_parts {
                if earlier_parts != parts {
                    notices.add(of_another_folder(), last_part(&image));
                    if parts > earlier_parts {
                        samples.put(listed.index, sample);
                    }
                    return Ok(());
                }
                sample.declared.is_listed_twice = true;
                let message =
                    localised!("Images listed more than once; the last line counts", "图片重复出现，以最后一行为准");
                notices.add(message, place);
            }
            let earlier = samples.get(listed.index)?.unwrap_or_default();
            samples.put(listed.index, merge(earlier, sample, notices));
            Ok(())
        })?;
        for annotation in parser.annotations {
            reader.mark_used(&root.join(annotation));
        }
        count_after_first_file.get_or_insert(samples.len());
    }
    samples.change_each(|index, sample| {
        let is_in_first_file = index < count_after_first_file.unwrap_or(0);
        complete(sample, is_in_first_file, &mut reader.notices);
        Ok(())
    })
}

/// Gives a sample its default id and reports what is odd about it, once all of its rows are merged.
fn complete(sample: &mut SourceSample, is_in_first_file: bool, notices: &mut Notices) {
    sample.declared.is_id_stated = !sample.id.is_empty();
    if sample.id.is_empty() {
        sample.id = without_extension(last_part(&sample.path)).to_owned();
    }
    if !is_in_first_file {
        notices.add(localised!("Samples that the manifest does not list", "manifest 中没有列出的样本"), &sample.path);
    }
    // Only a declared hash that is wrong is kept. That of an annotation file was compared when the file was read.
    sample.declared.annotation_sha256.take_if(|declared| {
        !sample.has_annotation && sample.label.as_ref().is_none_or(|label| sha256(label) == *declared)
    });
    if sample.declared.annotation_sha256.is_some() {
        let message = localised!(
            "Labels that differ from the manifest's `annotation_sha256`",
            "标注与 manifest 中的 `annotation_sha256` 不符"
        );
        notices.add(message, &sample.id);
    }
    if sample.label.is_none() {
        notices.add(localised!("Samples that have no label yet", "尚无标注的样本"), &sample.id);
    }
    if sample.status == Some(Status::Rejected) {
        let message = localised!(
            "Samples listed as rejected are excluded; no score counts them",
            "标为 rejected 的样本已剔除，不计入任何分数"
        );
        notices.add(message, &sample.id);
    }
}

/// Merges two rows for one image. Whatever the later row states replaces the earlier row's.
fn merge(earlier: SourceSample, mut later: SourceSample, notices: &mut Notices) -> SourceSample {
    let joins_manifest_and_test = earlier.messages.is_none() && later.messages.is_some();
    if joins_manifest_and_test {
        choose_label(&earlier, &mut later, notices);
    }
    let keeps_id = later.id.is_empty() || (joins_manifest_and_test && !earlier.id.is_empty());
    SourceSample {
        id: if keeps_id { earlier.id } else { later.id },
        path: if earlier.path.is_empty() { later.path } else { earlier.path },
        sha256: None,
        is_missing: false,
        unpacked: None,
        extends: None,
        has_annotation: later.has_annotation || earlier.has_annotation,
        lacks_annotation: later.lacks_annotation || earlier.lacks_annotation,
        stated_label_sha256: later.stated_label_sha256.or(earlier.stated_label_sha256),
        was_exported: false,
        overridden: None,
        declared: Declared {
            id: None,
            is_id_stated: false,
            image_sha256: later.declared.image_sha256.or(earlier.declared.image_sha256),
            annotation_sha256: later.declared.annotation_sha256.or(earlier.declared.annotation_sha256),
            is_listed_twice: later.declared.is_listed_twice || earlier.declared.is_listed_twice,
        },
        kind: later.kind.or(earlier.kind),
        page: None,
        origin: later.origin.or(earlier.origin),
        label: later.label.or(earlier.label),
        label_places: [earlier.label_places, later.label_places].concat(),
        other_places: Vec::new(),
        category: later.category.or(earlier.category),
        difficulty: later.difficulty.or(earlier.difficulty),
        status: later.status.or(earlier.status),
        note: later.note.or(earlier.note),
        attributes: later.attributes,
        messages: later.messages.or(earlier.messages),
        manifest_fields: later.manifest_fields.or(earlier.manifest_fields),
        test_fields: later.test_fields.or(earlier.test_fields),
    }
}

/// Leaves the label that counts in `test`. It is the test file's, unless the annotation file was corrected later.
fn choose_label(manifest: &SourceSample, test: &mut SourceSample, notices: &mut Notices) {
    let (Some(annotation), Some(answer)) = (&manifest.label, &test.label) else { return };
    if annotation == answer {
        return;
    }
    // The manifest's hash tells which of the two has changed since they were written.
    if manifest.has_annotation && manifest.stated_label_sha256 == Some(sha256(answer)) {
        let corrected = with_line_ends_of(answer, annotation);
        if corrected != *answer {
            let message = localised!(
                "Annotation files that have changed since the test file was written; the annotation counts",
                "在 test 文件写出之后改动过的标注文件，以标注文件为准"
            );
            notices.add(message, &test.path);
        }
        test.label = Some(corrected);
    } else if annotation.trim() != answer.trim() {
        let message = localised!(
            "Labels on which the manifest and the test file differ; the test file counts",
            "manifest 与 test 文件的标注不一致，以 test 文件为准"
        );
        notices.add(message, &test.path);
    }
}

/// A text file's `text` with the line ends and the final newline of `label`. A text editor changes those unasked.
pub(crate) fn with_line_ends_of(label: &str, text: &str) -> String {
    let [unix_label, unix_text] = [label, text].map(|text| text.replace("\r\n", "\n"));
    let [label_body, text_body] = [&unix_label, &unix_text].map(|text| text.strip_suffix('\n').unwrap_or(text));
    if label_body == text_body {
        return label.to_owned();
    }
    let final_newline = &unix_label[label_body.len()..];
    let line_end = if label.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{text_body}{final_newline}").replace('\n', line_end)
}

/// Makes samples of the rows of one file.
struct RowParser<'a> {
    root: &'a Path,
    bounds: &'a Bounds,
    /// The names of the subfolders that a path may have left out.
    set_folders: &'a [&'a str],
    /// The file's own folder, from the root.
    folder: String,
    /// The annotation files that were read, from the root.
    annotations: Vec<String>,
    encoding: TextEncoding,
}

impl RowParser<'_> {
    fn locate(&self, written: &str) -> String {
        ImageSearch::new(self.root).locate_for_v5(&self.folder, self.set_folders, written)
    }

    fn sample(&mut self, mut row: Row, image: &str, place: &str, notices: &mut Notices) -> Result<SourceSample> {
        if is_line_of_a_run(&row) {
            return Err(input_error!(
                "this is a line of a run, not of a set. Add the file as a run instead.",
                "这是模型的记录而不是数据集的记录，请改用“添加模型”。"
            ));
        }
        if !is_image_name(image) {
            return Err(not_an_image(image));
        }
        let mut sample = SourceSample {
            id: take_name(&mut row, &["id"])?.unwrap_or_default(),
            path: self.locate(image),
            declared: Declared {
                image_sha256: take_name(&mut row, &["image_sha256"])?.map(|hash| hash.to_ascii_lowercase()),
                annotation_sha256: take_name(&mut row, &["annotation_sha256"])?.map(|hash| hash.to_ascii_lowercase()),
                ..Declared::default()
            },
            kind: row.get("kind").and_then(|kind| Kind::deserialize(kind).ok()).filter(|kind| *kind != Kind::Page),
            origin: row.get(LABEL_SOURCE).and_then(|source| Origin::deserialize(source).ok()),
            label: take_text(&mut row, &["label", "text", "ground_truth"])?,
            category: take_name(&mut row, &["primary_category", "category"])?,
            difficulty: take_name(&mut row, &["difficulty_level", "difficulty"])?,
            note: take_text(&mut row, &["review_note"])?.filter(|note| !note.is_empty()),
            status: row.get("review_status").and_then(Value::as_str).and_then(Status::named),
            label_places: Vec::from_iter(LabelPlace::if_json(place)),
            ..SourceSample::default()
        };
        sample.stated_label_sha256.clone_from(&sample.declared.annotation_sha256);
        if sample.status.is_some() {
            take(&mut row, "review_status");
        } else if let Some(status) = row.get("review_status").filter(|status| !status.is_null() && *status != "") {
            let message = localised!(
                "Samples count as unreviewed whose `review_status` is none of approved, rework and rejected",
                "`review_status` 不是 approved、rework 或 rejected 的样本，按未审核处理"
            );
            notices.add(message, format!("{place}: {status}"));
        }
        if sample.origin.is_some() {
            take(&mut row, LABEL_SOURCE);
        }
        if let Some(written) = take_name(&mut row, &["annotation"])? {
            self.read_annotation(&written, &mut sample, place, notices)?;
        }
        drop_credentials_noting(&mut row, notices);
        match take(&mut row, "messages") {
            Some(Value::Array(mut messages)) => {
                sample.label = take_answer(&mut messages)?.or(sample.label);
                sample.messages = Some(messages);
                sample.test_fields = Some(Fields::new(&row));
            }
            Some(other) => return Err(wrong_type("messages", &other)),
            None => sample.manifest_fields = Some(Fields::new(&row)),
        }
        Ok(sample)
    }

    /// Reads the sample's label from the file that its row names.
    fn read_annotation(
        &mut self,
        written: &str,
        sample: &mut SourceSample,
        place: &str,
        notices: &mut Notices,
    ) -> Result<()> {
        if !has_extension(Path::new(written), &["txt", "md"]) {
            return Err(input_error!(
                "`annotation` must be the path of a .txt file. Put a label itself in `label`.",
                "`annotation` 必须是 .txt 文件的路径，标注文本请写在 `label` 中。"
            ));
        }
        let path = self.locate(written);
        let file = self.root.join(&path);
        if !file.is_file() || !self.bounds.admit(&file) {
            sample.lacks_annotation = true;
            notices.add(localised!("Annotation files that are missing", "标注文件缺失"), format!("{place}: {written}"));
            return Ok(());
        }
        self.annotations.push(path);
        let label = read_label(&file, self.encoding)?;
        sample.label_places.push(LabelPlace::in_file(&file, LabelSyntax::WholeFile));
        let is_right = |declared: &mut String| {
            sha256(&label) == *declared || file_sha256(&file).is_ok_and(|found| found == *declared)
        };
        sample.declared.annotation_sha256.take_if(is_right);
        sample.label = Some(label);
        sample.has_annotation = true;
        Ok(())
    }
}

fn is_line_of_a_run(row: &Row) -> bool {
    row.contains_key("dimension_scores")
        || row.contains_key("raw_prediction")
        || (row.contains_key("prediction") && row.contains_key("model"))
}

/// Removes the assistant's last message from the conversation, and gives its text.
pub(crate) fn take_answer(messages: &mut Vec<Value>) -> Result<Option<String>> {
    let is_answer =
        |message: &Value| message["role"].as_str().is_some_and(|role| role.trim().eq_ignore_ascii_case("assistant"));
    let Some(last) = messages.iter().rposition(is_answer) else { return Ok(None) };
    let content = match messages.remove(last)["content"].take() {
        Value::Null => return Ok(None),
        Value::Array(parts) => {
            parts.iter().filter_map(|part| part["text"].as_str().or(part.as_str())).collect::<String>().into()
        }
        content => content,
    };
    text("content", content).map(Some)
}
