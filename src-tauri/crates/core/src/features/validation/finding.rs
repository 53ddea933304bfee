//! Findings and waivers. A finding is one problem that validation found, and a waiver is a person's decision that it
//! may stay.

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::{Localised, localised};
use crate::model::Catalog;
use crate::model::log::{BatchKind, Field};
use crate::model::stored::{FindingKind, Waiver};
use crate::store::{Applied, NewBatch, Workspace};

const KEY_DIGITS: usize = 10;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Finding {
    /// What a waiver names. It changes with the evidence, so a waiver never covers something that nobody has seen.
    pub key: String,
    pub kind: FindingKind,
    pub message: Localised,
    pub samples: Vec<String>,
    pub run: Option<String>,
    /// For an image in a folder that the user has not chosen: the folder to relink.
    pub folder: Option<String>,
    /// Whether it blocks a freeze. If not, it is a warning.
    pub blocks: bool,
    pub waiver: Option<Waiver>,
}

impl Finding {
    pub(super) fn new(kind: FindingKind, samples: Vec<String>, evidence: impl Serialize, message: Localised) -> Self {
        let key = sha256(to_json(&(kind, &samples, evidence)))[..KEY_DIGITS].to_owned();
        let blocks = !matches!(
            kind,
            FindingKind::DifferentLabels
                | FindingKind::NearDuplicateImage
                | FindingKind::NearTrainOverlap
                | FindingKind::SelfCheck
        );
        Self { key, kind, message, samples, run: None, folder: None, blocks, waiver: None }
    }
}

impl Waiver {
    pub(super) fn of(catalog: &Catalog, key: &str) -> Result<Option<Self>> {
        let Some(edit) = catalog.log.history(&Field::Waiver(key.to_owned()).own()).current() else { return Ok(None) };
        Ok(edit.read::<Option<String>>()?.map(|reason| Self { reason, author: edit.batch.author.clone() }))
    }
}

impl super::ValidationReport {
    /// The keys of the findings that `names` stand for. A name is a finding's key, or a kind for all findings of it.
    pub fn keys_named(&self, names: &[String]) -> Result<Vec<String>> {
        let is_named =
            |finding: &Finding, name: &String| finding.key == *name || serde_json::json!(finding.kind) == *name;
        if let Some(name) = names.iter().find(|name| !self.findings.iter().any(|finding| is_named(finding, name))) {
            return Err(input_error!(
                "there is no finding `{name}`. Check the set again.",
                "没有问题 `{name}`，请重新检查。"
            )
            .on_command_line(localised!(
                "there is no finding `{name}`. `errata check` lists them; give it the same --train.",
                "没有问题 `{name}`。`errata check` 会列出各项问题，请给它相同的 --train。"
            )));
        }
        let named = self.findings.iter().filter(|finding| names.iter().any(|name| is_named(finding, name)));
        Ok(named.map(|finding| finding.key.clone()).collect())
    }
}

impl Workspace {
    /// `keys` are findings'. With no reason, their waivers are withdrawn.
    pub async fn waive(&self, author: &str, keys: &[String], reason: Option<&str>) -> Result<Applied> {
        let reason = reason.map(str::trim);
        if reason == Some("") {
            return Err(input_error!(
                "a waiver needs a reason. Say why the finding may stay.",
                "豁免需要理由，请说明为何可以保留该问题。"
            ));
        }
        crate::base::limits::check_text(reason.unwrap_or_default())?;
        let keys: std::collections::BTreeSet<&String> = keys.iter().collect();
        let plan = |catalog: &Catalog| {
            Ok(keys.iter().filter_map(|&key| catalog.log.set(Field::Waiver(key.clone()).own(), &reason)).collect())
        };
        self.write_catalog(NewBatch::new(BatchKind::Edit, author), &Job::default(), plan).await
    }
}
