//! A release: the export of a frozen version. It also has the source's statement files, a summary and checksums.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::recorder::Recorder;
use super::{Selection, hidden_runs};
use crate::base::error::{Error, Result, input_error};
use crate::base::json::pretty;
use crate::base::message::localised;
use crate::files::delimited::table_row;
use crate::files::names::safe_name;
use crate::files::statements::is_frozen_statement;
use crate::model::Sample;
use crate::model::privacy::{public_id, without_folders};
use crate::model::stored::Frozen;

const CHECKSUMS: &str = "audit/checksums.tsv";

/// A frozen version, with the counts of the samples written so far.
pub(super) struct Release<'a> {
    frozen: &'a Frozen,
    categories: BTreeMap<String, usize>,
    difficulties: BTreeMap<String, usize>,
    model_made: usize,
}

impl<'a> Release<'a> {
    pub fn new(frozen: &'a Frozen) -> Self {
        Self { frozen, categories: BTreeMap::new(), difficulties: BTreeMap::new(), model_made: 0 }
    }

    /// The SHA-256 of the file that the sample had when it was frozen, or None if it had none.
    pub fn image_of(&self, id: &str, sample: &Sample) -> Option<String> {
        self.frozen.odd_images.get(id).unwrap_or(&sample.image.sha256).clone()
    }

    pub fn lost_image(&self, sample: &Sample) -> Error {
        let name = &self.frozen.version.name;
        let error = input_error!(
            "the image is no longer the one in `{name}`. Put that one back, or relink a folder that has it.",
            "图片已不是版本 `{name}` 中的那一张。请放回原图，或重新链接含有原图的文件夹。"
        );
        error.at(&sample.image.path)
    }

    pub fn count(&mut self, sample: &Sample) {
        for (counts, id) in [(&mut self.categories, &sample.category), (&mut self.difficulties, &sample.difficulty)] {
            *counts.entry(id.clone().unwrap_or_default()).or_default() += 1;
        }
        self.model_made += usize::from(sample.is_model_made());
    }

    /// Writes the release's own files. Call it last, since the checksums cover every other file.
    pub fn finish(self, selection: &Selection, Recorder { package, notices, .. }: &mut Recorder) -> Result<()> {
        let Frozen { version, findings, statements, .. } = self.frozen;
        for (name, content) in statements {
            // An earlier Errata froze any file with a word such as `readme` in its name, so the name is checked again.
            if is_frozen_statement(name) {
                package.write(&safe_name(name), hex::decode(content).map_err(Error::damaged)?)?;
            } else {
                let message = localised!(
                    "Files that were frozen with the version were left out, since they are no README, licence, notice, citation or data sheet",
                    "随版本冻结的以下文件不是 README、许可、声明、引用或数据说明文件，因此未写出"
                );
                notices.add(message, name);
            }
        }
        let findings = findings.iter().filter_map(|finding| public_finding(json!(finding), selection));
        let summary = json!({
            "dataset_id": version.dataset_id,
            "content_version": version.name,
            "frozen_at": version.time,
            "frozen_by": version.author,
            "note": selection.scrubber.text("note", &hidden_runs::text_without(&version.note, selection)),
            "samples": self.categories.values().sum::<usize>(),
            "model_made_labels": self.model_made,
            "category_counts": self.categories,
            "difficulty_counts": self.difficulties,
            "blocking_findings": [],
            "waived_findings_and_warnings": Vec::from_iter(findings),
        });
        package.write("audit/freeze_summary.json", pretty(&summary))?;
        package.append(CHECKSUMS, "path\tsha256\n")?;
        package.append_checksums(CHECKSUMS, |path, sha256| table_row(path, [sha256].into_iter()))
    }
}

/// A finding without private paths. None if it is about runs that have been hidden or removed since the freeze.
fn public_finding(mut finding: Value, selection: &Selection) -> Option<Value> {
    let message = &hidden_runs::message_without(finding["message"].as_str().unwrap_or_default(), selection)?;
    // It may name a model by its folder, or a record by the path that it had on another computer.
    let without_path = |word: &str| {
        let path = word.trim_start_matches(['(', '`']);
        format!("{}{}", &word[..word.len() - path.len()], without_folders(path))
    };
    let message = selection.scrubber.text("message", message);
    finding["message"] = Vec::from_iter(message.split(' ').map(without_path)).join(" ").into();
    for id in finding["samples"].as_array_mut().into_iter().flatten() {
        *id = json!(id.as_str().map(public_id));
    }
    if let Some(Value::String(reason)) = finding.pointer_mut("/waiver/reason") {
        *reason = selection.scrubber.text("reason", &hidden_runs::text_without(reason, selection));
    }
    Some(finding)
}
