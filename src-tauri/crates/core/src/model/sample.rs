//! One sample, with what each run made of it.

use std::collections::BTreeMap;

use super::{Check, Confirmation, Given, ImageRef, Kind, Origin, Page, Prediction, Region, Status, Verdict};
use crate::base::error::{Error, Result};
use crate::model::log::{Edit, Field, Log, Slot};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub image: ImageRef,
    pub kind: Kind,
    /// A page's is made from its regions.
    pub label: Option<String>,
    pub page: Option<Page>,
    /// By id, the deleted ones too.
    pub regions: BTreeMap<String, Region>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub status: Status,
    pub note: String,
    /// Several values are joined by `|`.
    pub attributes: BTreeMap<String, String>,
    pub origin: Option<Origin>,
    /// Labels that wait for a decision, by source.
    pub proposals: BTreeMap<String, String>,
    /// By region id, which is empty for its label or layout.
    pub checks: BTreeMap<String, Check>,
    /// By run id.
    pub attempts: BTreeMap<String, RunOutput>,
}

/// One run's prediction for a sample, its judges' verdicts, and what people laid over them.
#[derive(Clone, Debug, Default)]
pub(crate) struct RunOutput {
    pub prediction: Option<Prediction>,
    pub prediction_edit: Option<i64>,
    /// By judge key.
    pub verdicts: BTreeMap<String, Verdict>,
    pub marks: BTreeMap<String, Given<u8>>,
    pub tags: Option<Given<Vec<String>>>,
    /// By region id.
    pub region_tags: BTreeMap<String, Given<Vec<String>>>,
    pub confirmation: Option<Confirmation>,
    pub note: String,
}

/// A manifest may call every sample approved, which says less than a person's approval in this workspace.
pub(crate) fn came_approved(log: &Log) -> bool {
    log.trail(&Field::Status.own()).sourced().next_back().is_some_and(|edit| edit.read().ok() == Some(Status::Approved))
}

impl Sample {
    pub fn current(log: &Log) -> Result<Self> {
        Self::from_edits(&log.current())
    }

    pub fn from_edits(edits: &[(&Slot, &Edit)]) -> Result<Self> {
        let mut sample = Self::default();
        for (slot, edit) in edits {
            sample.apply(slot, &edit.value)?;
            if slot.field == Field::Prediction {
                sample.attempt_mut(&slot.run).prediction_edit = Some(edit.seq);
            }
        }
        if sample.kind == Kind::Page {
            sample.label = sample.page_text();
        }
        Ok(sample)
    }

    pub fn apply(&mut self, slot: &Slot, json: &str) -> Result<()> {
        use crate::base::json::from_json as read;
        let text = || Ok::<_, Error>(read::<Option<String>>(json)?.unwrap_or_default());
        match (&slot.field, slot.run.as_str()) {
            (Field::Tags, run) if !slot.region.is_empty() => {
                put(&mut self.attempt_mut(run).region_tags, &slot.region, read(json)?)
            }
            (field, _) if !slot.region.is_empty() => {
                let new = || Region { id: slot.region.clone(), ..Region::default() };
                self.regions.entry(slot.region.clone()).or_insert_with(new).apply(field, json)?;
            }
            (Field::Kind, "") => self.kind = read::<Option<Kind>>(json)?.unwrap_or_default(),
            (Field::Page, "") => self.page = read(json)?,
            (Field::Image, "") => self.image = read::<Option<ImageRef>>(json)?.unwrap_or_default(),
            (Field::Label, "") => self.label = read(json)?,
            (Field::Category, "") => self.category = read(json)?,
            (Field::Difficulty, "") => self.difficulty = read(json)?,
            (Field::Status, "") => self.status = read::<Option<Status>>(json)?.unwrap_or_default(),
            (Field::Note, "") => self.note = text()?,
            (Field::Attribute(name), "") => put(&mut self.attributes, name, read(json)?),
            (Field::Origin, "") => self.origin = read(json)?,
            (Field::Proposal(source), "") => put(&mut self.proposals, source, read(json)?),
            (Field::SelfCheck(region), "") => put(&mut self.checks, region, read(json)?),
            (Field::Prediction, run) => self.attempt_mut(run).prediction = read(json)?,
            (Field::Verdict(judge), run) => put(&mut self.attempt_mut(run).verdicts, judge, read(json)?),
            (Field::Mark(dimension), run) => put(&mut self.attempt_mut(run).marks, dimension, read(json)?),
            (Field::Tags, run) => self.attempt_mut(run).tags = read(json)?,
            (Field::Confirm, run) => self.attempt_mut(run).confirmation = read(json)?,
            (Field::Note, run) => self.attempt_mut(run).note = text()?,
            _ => {}
        }
        Ok(())
    }

    /// Until a person approves it.
    pub fn is_model_made(&self) -> bool {
        self.origin == Some(Origin::Model) && self.label.is_some() && self.status != Status::Approved
    }

    /// The proposals that would change the label.
    pub fn open_proposals(&self) -> impl Iterator<Item = (&String, &String)> {
        self.proposals.iter().filter(|(_, proposed)| self.label.as_ref() != Some(proposed))
    }

    /// Empty where the run has nothing on this sample.
    pub fn attempt(&self, run: &str) -> &RunOutput {
        static NONE: std::sync::LazyLock<RunOutput> = std::sync::LazyLock::new(RunOutput::default);
        self.attempts.get(run).unwrap_or(&NONE)
    }

    fn attempt_mut(&mut self, run: &str) -> &mut RunOutput {
        self.attempts.entry(run.to_owned()).or_default()
    }
}

pub(super) fn put<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}
