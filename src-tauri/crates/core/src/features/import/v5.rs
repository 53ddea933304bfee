//! The samples of a Benchmark v5 set: its manifest and its test.jsonl, joined on the image.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::bounds::Bounds;
use super::entries::not_an_image;
use super::finder::Finder;
use super::own_output::is_an_export;
use super::proposals::ended_like;
use super::reader::Reader;
use super::record_matching::{fitting_parts, of_another_folder};
use super::source::{Samples, SourceSample};
use super::spool::Spool;
use crate::base::error::{AtPath, Result, input_error};
use crate::base::hash::sha256;
use crate::base::message::{Notices, localised};
use crate::files::folders::{entry_named, total_size};
use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::live_files::file_sha256;
use crate::files::paths::{
    SET_FOLDERS, file_at, is_from_elsewhere, join_key, last_part, relative, tails, tidy, without_extension,
};
use crate::files::text::{has_extension, read_label, read_large_text};
use crate::files::values::{Row, drop_credentials_noting, take, take_image, take_name, take_text, text, wrong_type};
use crate::model::{Declared, Fields, Kind, Origin, Status};

/// The subfolder that holds the set's files, if there is one. An export that only has such a name is not it.
pub(super) fn set_folder(folder: &Path) -> Result<Option<PathBuf>> {
    for name in SET_FOLDERS {
        if let Some(found) = entry_named(folder, &[name])?
            && !is_an_export(&found)
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The manifest and then the test file, where the folder has them.
pub(super) fn set_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = vec![folder.to_owned()];
    folders.extend(set_folder(folder)?);
    let first = |names: &[&str]| folders.iter().find_map(|folder| entry_named(folder, names).transpose());
    [first(&["manifest.jsonl"]), first(&["test.jsonl", "test.json"])].into_iter().flatten().collect()
}

pub(super) fn single_file(path: &Path) -> Result<PathBuf> {
    if !has_extension(path, &["jsonl", "json"]) {
        let error = input_error!(
            "this kind of file cannot be imported as it is. Choose a folder, a test.jsonl, a test.json or a manifest, or choose its format under “Format” (“Table” for a table).",
            "无法直接导入这种文件。请选择文件夹、test.jsonl、test.json 或 manifest，或在“格式”中指定其格式（表格请选“表格”）。"
        )
        .on_command_line(localised!(
            "this kind of file cannot be imported as it is. Choose a folder, a test.jsonl, a test.json or a manifest, or choose its format (`--format table` for a table).",
            "无法直接导入这种文件。请选择文件夹、test.jsonl、test.json 或 manifest，或指定其格式（表格用 `--format table`）。"
        ));
        return Err(error.at(path.display()));
    }
    Ok(path.to_owned())
}

/// For looking at a set that is not being imported.
pub(super) fn read_aside(root: &Path, files: &[PathBuf], reader: &mut Reader) -> Result<Samples> {
    let spool = Spool::near(None);
    let mut samples = Samples::new(&spool);
    spool.filled_by(|| read(root, files, &mut samples, reader))?;
    Ok(samples)
}

pub(super) fn read(root: &Path, files: &[PathBuf], samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    reader.job.begin(localised!("Reading labels", "正在读取标注"), total_size(files));
    // By the key of its image: each sample's index, and the last file that listed it with how well its path fit.
    let mut listed: HashMap<String, (usize, Option<(usize, u32)>)> = HashMap::new();
    let mut in_the_first_file = None;
    let bounds = reader.bounds.clone();
    let set_folders = Vec::from_iter(SET_FOLDERS.into_iter().filter(|name| !is_an_export(&root.join(name))));
    for (number, file) in files.iter().enumerate() {
        let folder = Path::new(".").join(file.parent().unwrap_or(file));
        let places = Places {
            root,
            bounds: &bounds,
            set_folders: &set_folders,
            folder: relative(&dunce::canonicalize(&folder).at_path(&folder)?, root),
        };
        let mut annotations = Vec::new();
        reader.rows(file, |mut row, place, notices| {
            let image = take_image(&mut row)?;
            let mut sample = sample_of(row, &image, &places, place, &mut annotations, notices)?;
            let (index, last_file) = listed.entry(join_key(&sample.path)).or_insert((samples.len(), None));
            let fit = fitting_parts(&image, &format!("{}/{}", root.display(), sample.path));
            let earlier_fit = last_file.filter(|(file, _)| *file == number).map(|(_, fit)| fit);
            *last_file = Some((number, fit.max(earlier_fit.unwrap_or(0))));
            if let Some(earlier_fit) = earlier_fit.filter(|earlier| *earlier != fit) {
                notices.add(of_another_folder(), last_part(&image));
                if fit > earlier_fit {
                    samples.put(*index, sample);
                }
                return Ok(());
            }
            if earlier_fit.is_some() {
                sample.declared.is_listed_twice = true;
                notices.add(
                    localised!("Images listed more than once; the last line counts", "图片重复出现，以最后一行为准"),
                    place,
                );
            }
            let earlier = samples.get(*index)?.unwrap_or_default();
            samples.put(*index, joined(earlier, sample, notices));
            Ok(())
        })?;
        annotations.iter().for_each(|path| reader.uses(&root.join(path)));
        in_the_first_file.get_or_insert(samples.len());
    }
    samples.change_each(|index, sample| {
        sample.declared.is_id_stated = !sample.id.is_empty();
        if sample.id.is_empty() {
            sample.id = without_extension(last_part(&sample.path)).to_owned();
        }
        if Some(index) >= in_the_first_file {
            reader
                .notices
                .add(localised!("Samples that the manifest does not list", "manifest 中没有列出的样本"), &sample.path);
        }
        sample.declared.annotation_sha256.take_if(|claimed| {
            !sample.has_annotation && sample.label.as_ref().is_none_or(|label| sha256(label) == *claimed)
        });
        if sample.declared.annotation_sha256.is_some() {
            reader.notices.add(
                localised!(
                    "Labels that differ from the manifest's `annotation_sha256`",
                    "标注与 manifest 中的 `annotation_sha256` 不符"
                ),
                &sample.id,
            );
        }
        if sample.label.is_none() {
            reader.notices.add(localised!("Samples that have no label yet", "尚无标注的样本"), &sample.id);
        }
        if sample.status == Some(Status::Rejected) {
            reader.notices.add(
                localised!("Samples listed as rejected; no score counts them", "已标为拒绝的样本，不计入任何分数"),
                &sample.id,
            );
        }
        Ok(())
    })
}

/// A frozen release declares its images' hashes in a table, each beside its path.
pub(super) fn read_checksums(folder: &Path, finder: &Finder, samples: &mut Samples, reader: &mut Reader) -> Result<()> {
    let Some(file) = entry_named(&folder.join("audit"), &["checksums.tsv"])? else { return Ok(()) };
    reader.uses(&file);
    for row in read_large_text(&file)?.split(['\r', '\n']) {
        let cells = || row.split('\t').map(|cell| cell.trim().trim_matches('"'));
        let sha256 = cells().find(|cell| cell.len() == 64 && cell.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let image = cells().find(|cell| has_extension(Path::new(cell), IMAGE_EXTENSIONS));
        if let Some((index, sha256)) = image.and_then(|image| finder.by_path(image)).zip(sha256) {
            samples.change(index, |sample| {
                sample.declared.image_sha256.get_or_insert_with(|| sha256.to_ascii_lowercase());
                Ok(())
            })?;
        }
    }
    Ok(())
}

/// A later row speaks over an earlier one, wherever it speaks.
fn joined(earlier: SourceSample, mut later: SourceSample, notices: &mut Notices) -> SourceSample {
    let is_new_file = earlier.messages.is_none() && later.messages.is_some();
    let labels = earlier.label.as_ref().zip(later.label.as_ref()).filter(|_| is_new_file);
    // The manifest's hash tells which of the two has been corrected since it was written.
    let is_outdated = |(_, test): &(&String, &String)| earlier.stated_label_sha256 == Some(sha256(test));
    if let Some((annotation, test)) = labels.filter(|(a, b)| a != b && earlier.has_annotation).filter(is_outdated) {
        let message = localised!(
            "Annotation files that have changed since the test file was written; the annotation counts",
            "在 test 文件写出之后改动过的标注文件，以标注文件为准"
        );
        let corrected = ended_like(test, annotation);
        if corrected != *test {
            notices.add(message, &later.path);
        }
        later.label = Some(corrected);
    } else if labels.is_some_and(|(a, b)| a.trim() != b.trim()) {
        let message = localised!(
            "Labels on which the manifest and the test file differ; the test file counts",
            "manifest 与 test 文件的标注不一致，以 test 文件为准"
        );
        notices.add(message, &later.path);
    }
    let keeps_id = later.id.is_empty() || (is_new_file && !earlier.id.is_empty());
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

/// Where the paths in one file may lead.
struct Places<'a> {
    root: &'a Path,
    bounds: &'a Bounds,
    /// The names of the subfolders that a path may have left out.
    set_folders: &'a [&'a str],
    /// The file's own, from the root.
    folder: String,
}

impl Places<'_> {
    /// The path from the root to the file that is meant, or to where it should be.
    fn resolve(&self, written: &str) -> String {
        let (path, key) = (tidy(written), join_key(written));
        let as_written = match Path::new(&path).is_absolute() {
            true => relative(Path::new(&path), self.root),
            false if path != key => path.clone(),
            false => tidy(&format!("./{}/{path}", self.folder)),
        };
        let under_set = self.set_folders.iter().map(|folder| format!("{folder}/{key}"));
        let ends = tails(&path).filter(|_| is_from_elsewhere(&path)).map(str::to_owned);
        let mut guesses = [as_written.clone(), key.clone()].into_iter().chain(under_set).chain(ends);
        guesses.find_map(|guess| file_at(self.root, &guess)).unwrap_or(as_written)
    }
}

/// Adds the file of its label, if it has one, to `annotations`.
fn sample_of(
    mut row: Row,
    image: &str,
    places: &Places,
    place: &str,
    annotations: &mut Vec<String>,
    notices: &mut Notices,
) -> Result<SourceSample> {
    if row.contains_key("dimension_scores")
        || row.contains_key("raw_prediction")
        || (row.contains_key("prediction") && row.contains_key("model"))
    {
        return Err(input_error!(
            "this is a line of a run, not of a set. Add the file as a run instead.",
            "这是运行的记录而不是数据集的记录，请改用“添加运行”。"
        ));
    }
    if !has_extension(Path::new(image), IMAGE_EXTENSIONS) {
        return Err(not_an_image(image));
    }
    let mut sample = SourceSample {
        id: take_name(&mut row, &["id"])?.unwrap_or_default(),
        path: places.resolve(image),
        declared: Declared {
            image_sha256: take_name(&mut row, &["image_sha256"])?.map(|hash| hash.to_ascii_lowercase()),
            annotation_sha256: take_name(&mut row, &["annotation_sha256"])?.map(|hash| hash.to_ascii_lowercase()),
            ..Declared::default()
        },
        kind: row.get("kind").and_then(|kind| Kind::deserialize(kind).ok()).filter(|kind| *kind != Kind::Page),
        origin: row.get("label_source").and_then(|source| Origin::deserialize(source).ok()),
        label: take_text(&mut row, &["label", "text", "ground_truth"])?,
        category: take_name(&mut row, &["primary_category", "category"])?,
        difficulty: take_name(&mut row, &["difficulty_level", "difficulty"])?,
        note: take_text(&mut row, &["review_note"])?.filter(|note| !note.is_empty()),
        status: row.get("review_status").and_then(Value::as_str).and_then(Status::named),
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
        take(&mut row, "label_source");
    }
    if let Some(written) = take_name(&mut row, &["annotation"])? {
        if !has_extension(Path::new(&written), &["txt", "md"]) {
            return Err(input_error!(
                "`annotation` must be the path of a .txt file. Put a label itself in `label`.",
                "`annotation` 必须是 .txt 文件的路径，标注文本请写在 `label` 中。"
            ));
        }
        let path = places.resolve(&written);
        match Some(places.root.join(&path)).filter(|file| file.is_file() && places.bounds.admits(file)) {
            Some(file) => {
                annotations.push(path);
                let label = read_label(&file)?;
                let is_true = |claimed: &mut String| {
                    sha256(&label) == *claimed || file_sha256(&file).is_ok_and(|found| found == *claimed)
                };
                sample.declared.annotation_sha256.take_if(is_true);
                (sample.label, sample.has_annotation) = (Some(label), true);
            }
            None => {
                sample.lacks_annotation = true;
                notices
                    .add(localised!("Annotation files that are missing", "标注文件缺失"), format!("{place}: {written}"))
            }
        }
    }
    drop_credentials_noting(&mut row, notices);
    match take(&mut row, "messages") {
        Some(Value::Array(mut messages)) => {
            sample.label = answer(&mut messages)?.or(sample.label);
            (sample.messages, sample.test_fields) = (Some(messages), Some(Fields::new(&row)));
        }
        Some(other) => return Err(wrong_type("messages", &other)),
        None => sample.manifest_fields = Some(Fields::new(&row)),
    }
    Ok(sample)
}

/// Takes the assistant's last message off the conversation, and gives its text.
pub(crate) fn answer(messages: &mut Vec<Value>) -> Result<Option<String>> {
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
