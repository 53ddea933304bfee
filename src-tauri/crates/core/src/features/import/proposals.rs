//! Importing revised labels as proposals. Each waits beside the label until someone accepts or rejects it.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::matching::known::{known_samples, lookup_of};
use super::read::record_matching::{Match, RecordMatching};
use super::read::sample_lookup::SampleLookup;
use crate::base::error::{AtPath, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Notice, Notices, localised};
use crate::files::folders::file_name;
use crate::files::paths::{is_from_elsewhere, tidy};
use crate::files::text::{has_extension, read_label};
use crate::files::values::{take, take_name, take_text};
use crate::formats::reading::own_output::source_files;
use crate::formats::reading::{Bounds, Reader};
use crate::formats::v5;
use crate::formats::v5::with_line_ends_of;
use crate::model::log::{BatchKind, Field};
use crate::store::{NewBatch, Workspace};

const ID_KEYS: [&str; 2] = ["sample", "id"];

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ProposeRequest {
    /// A v5 folder, a folder of .txt files, or JSONL that names each sample and its label.
    pub path: String,
    /// What to call their origin. The default is the file's name.
    pub source: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<bool>")]
    pub skip_invalid: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ProposeReport {
    pub source: String,
    /// The labels that matched a sample.
    pub matched: usize,
    /// Those of them that differ from its label, and that this source had not proposed before.
    pub proposed: usize,
    pub notices: Vec<Notice>,
}

impl Workspace {
    pub async fn propose(&self, author: &str, request: &ProposeRequest, job: &Job) -> Result<ProposeReport> {
        let path = Path::new(&request.path);
        let mut reader = Reader::new(job, request.skip_invalid);
        let mut db = self.begin_read().await?;
        let known = known_samples(&mut db).await?;
        let roots = self.roots(&mut db).await?;
        drop(db);
        let are_text_files = path.is_dir() && v5::set_files(path)?.is_empty();
        let labels = block_in_place(|| read(path, &lookup_of(&known, &roots), &mut reader))?;
        if labels.is_empty() {
            let error = input_error!(
                "no label here belongs to a sample of the workspace. Name each by its id or its image.",
                "其中没有任何标注对应工作区的样本。请用 id 或图片路径指明样本。"
            );
            return Err(error.at(path.display()));
        }
        let labels: IndexMap<String, String> =
            labels.into_iter().map(|(index, label)| (known[index].id.clone(), label)).collect();
        let named = request.source.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let source = named.map_or_else(|| file_name(&dunce::canonicalize(path).unwrap_or_default()), str::to_owned);
        let ids: Vec<String> = labels.keys().cloned().collect();
        let applied = self.write(NewBatch::new(BatchKind::Import, author), &ids, job, |_, log| {
            let slot = Field::Proposal(source.clone()).own();
            let last = log.history(&slot).sourced().next_back().map(|edit| &edit.value);
            let Some(text) = labels.get(&log.sample) else { return Ok(Vec::new()) };
            let value = match log.read::<String>(&Field::Label.own())? {
                Some(label) if are_text_files => to_json(&with_line_ends_of(&label, text)),
                _ => to_json(text),
            };
            if Some(&value) == last || value == log.history(&Field::Label.own()).value() {
                return Ok(Vec::new());
            }
            Ok(Vec::from_iter(log.set_json(slot, value)))
        });
        let proposed = applied.await?.edits;
        Ok(ProposeReport { source, matched: labels.len(), proposed, notices: reader.notices.0 })
    }
}

/// Reads the labels, each under the index of its sample.
fn read(path: &Path, lookup: &SampleLookup, reader: &mut Reader) -> Result<IndexMap<usize, String>> {
    let mut labels = IndexMap::new();
    let mut of_other_sets = Vec::new();
    let mut offer = |found: Option<usize>, label: String, place: &str, notices: &mut Notices| match found {
        Some(index) => _ = labels.insert(index, label),
        None => notices.add(
            localised!("Labels that match no single sample were left out", "无法唯一对应到样本的标注，已略过"),
            place,
        ),
    };
    if path.is_dir() {
        reader.bounds = Bounds::of_folder(path, reader.job)?;
    }
    if !path.metadata().at_path(path)?.is_dir() {
        let mut matching = RecordMatching::new(lookup, path);
        reader.rows(&v5::single_file(path)?, |mut row, place, notices| {
            let found = match matching.find(&mut row, &ID_KEYS)? {
                Match { sample: None, written, .. } if !is_from_elsewhere(&tidy(&written)) => {
                    take_name(&mut row, &ID_KEYS)?.map(|id| lookup.by_id(&id)).transpose()?.flatten()
                }
                found => found.sample,
            };
            let answer = if let Some(Value::Array(mut messages)) = take(&mut row, "messages") {
                v5::take_answer(&mut messages)?
            } else {
                None
            };
            let label = answer.or(take_text(&mut row, &["label", "text", "ground_truth"])?);
            let label = label.ok_or_else(|| {
                input_error!(
                    "the line has no `label`. Add it, or give the set's folder.",
                    "该行没有 `label`。请补上，或改选数据集的文件夹。"
                )
            })?;
            offer(found, label, place, notices);
            Ok(())
        })?;
        for (sample, folder) in matching.finish()? {
            offer(None, String::new(), &format!("{folder}/{}", lookup.sample(sample).path), &mut reader.notices);
            of_other_sets.push(sample);
        }
    } else if let files @ [_, ..] = &*v5::set_files(path)? {
        for read in v5::read_samples(&dunce::canonicalize(path).at_path(path)?, files, reader)?.iter() {
            let (_, sample) = read?;
            let found =
                lookup.by_path_from(path, &sample.path).or_else(|| lookup.by_file(path, &format!("{}.txt", sample.id)));
            if let Some(label) = sample.label {
                offer(found, label, &sample.path, &mut reader.notices);
            }
        }
    } else {
        for name in source_files(path, reader.job)?.iter().filter(|name| has_extension(Path::new(name), &["txt", "md"]))
        {
            match read_label(&path.join(name), reader.encoding) {
                Ok(label) => offer(lookup.by_file(path, name), label, name, &mut reader.notices),
                Err(error) => reader.skip_or_fail(error)?,
            }
        }
    }
    labels.retain(|sample, _| of_other_sets.binary_search(sample).is_err());
    reader.bounds.require_inside()?;
    Ok(labels)
}
