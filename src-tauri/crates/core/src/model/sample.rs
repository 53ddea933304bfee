//! A sample's current values, read from its log, with each run's output for it.

use std::collections::BTreeMap;

use super::{Confirmation, Given, ImageRef, Kind, Origin, Page, Prediction, Region, SelfCheckResult, Status, Verdict};
use crate::base::error::{Error, Result};
use crate::base::json::from_json;
use crate::model::log::{Edit, Field, Log, Slot};

#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    pub image: ImageRef,
    pub kind: Kind,
    /// A page's label is made from its regions.
    pub label: Option<String>,
    pub page: Option<Page>,
    /// By id. Deleted regions are included.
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
    /// The self-check's results, by region id. The empty id is for the sample's own label or layout.
    pub checks: BTreeMap<String, SelfCheckResult>,
    /// By run id.
    pub outputs: BTreeMap<String, RunOutput>,
}

/// One run's prediction for a sample, its judges' verdicts, and a person's overrides.
#[derive(Clone, Debug, Default)]
pub(crate) struct RunOutput {
    pub prediction: Option<Prediction>,
    /// The row number of the edit that holds the prediction.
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

/// Whether the sample was imported as approved. A manifest may call every sample approved, so this is weaker evidence
/// than a person's approval in this workspace.
pub(crate) fn came_approved(log: &Log) -> bool {
    log.history(&Field::Status.own())
        .sourced()
        .next_back()
        .is_some_and(|edit| edit.read().ok() == Some(Status::Approved))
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
                sample.output_mut(&slot.run).prediction_edit = Some(edit.seq);
            }
        }
        if sample.kind == Kind::Page {
            sample.label = sample.page_text();
        }
        Ok(sample)
    }

    /// Sets the field that a slot names, from its stored JSON.
    pub fn apply(&mut self, slot: &Slot, json: &str) -> Result<()> {
        let text = || Ok::<_, Error>(from_json::<Option<String>>(json)?.unwrap_or_default());
        match (&slot.field, slot.run.as_str()) {
            (Field::Tags, run) if !slot.region.is_empty() => {
                set_or_remove(&mut self.output_mut(run).region_tags, &slot.region, from_json(json)?)
            }
            (field, _) if !slot.region.is_empty() => {
                let new = || Region { id: slot.region.clone(), ..Region::default() };
                self.regions.entry(slot.region.clone()).or_insert_with(new).apply(field, json)?;
            }
            (Field::Kind, "") => self.kind = from_json::<Option<Kind>>(json)?.unwrap_or_default(),
            (Field::Page, "") => self.page = from_json(json)?,
            (Field::Image, "") => self.image = from_json::<Option<ImageRef>>(json)?.unwrap_or_default(),
            (Field::Label, "") => self.label = from_json(json)?,
            (Field::Category, "") => self.category = from_json(json)?,
            (Field::Difficulty, "") => self.difficulty = from_json(json)?,
            (Field::Status, "") => self.status = from_json::<Option<Status>>(json)?.unwrap_or_default(),
            (Field::Note, "") => self.note = text()?,
            (Field::Attribute(name), "") => set_or_remove(&mut self.attributes, name, attribute_value(json)?),
            (Field::Origin, "") => self.origin = from_json(json)?,
            (Field::Proposal(source), "") => set_or_remove(&mut self.proposals, source, from_json(json)?),
            (Field::SelfCheck(region), "") => set_or_remove(&mut self.checks, region, from_json(json)?),
            (Field::Prediction, run) => self.output_mut(run).prediction = from_json(json)?,
            (Field::Verdict(judge), run) => set_or_remove(&mut self.output_mut(run).verdicts, judge, from_json(json)?),
            (Field::Mark(dimension), run) => {
                set_or_remove(&mut self.output_mut(run).marks, dimension, from_json(json)?)
            }
            (Field::Tags, run) => self.output_mut(run).tags = from_json(json)?,
            (Field::Confirm, run) => self.output_mut(run).confirmation = from_json(json)?,
            (Field::Note, run) => self.output_mut(run).note = text()?,
            _ => {}
        }
        Ok(())
    }

    /// Whether a model made the label, and no person has approved it yet.
    pub fn is_model_made(&self) -> bool {
        self.origin == Some(Origin::Model) && self.label.is_some() && self.status != Status::Approved
    }

    /// The proposals that would change the label.
    pub fn open_proposals(&self) -> impl Iterator<Item = (&String, &String)> {
        self.proposals.iter().filter(|(_, proposed)| self.label.as_ref() != Some(proposed))
    }

    /// A run's output, by the run's id. It is empty if the run has nothing on this sample.
    pub fn output(&self, run: &str) -> &RunOutput {
        static NONE: std::sync::LazyLock<RunOutput> = std::sync::LazyLock::new(RunOutput::default);
        self.outputs.get(run).unwrap_or(&NONE)
    }

    fn output_mut(&mut self, run: &str) -> &mut RunOutput {
        self.outputs.entry(run.to_owned()).or_default()
    }
}

/// Inserts a value, or removes the key if there is none.
pub(super) fn set_or_remove<T>(map: &mut BTreeMap<String, T>, key: &str, value: Option<T>) {
    match value {
        Some(value) => map.insert(key.to_owned(), value),
        None => map.remove(key),
    };
}

/// An attribute's value. None too if it came in a patch that withheld it.
pub(super) fn attribute_value(json: &str) -> Result<Option<String>> {
    if super::stored::is_abridged(json.as_bytes()) { Ok(None) } else { from_json(json) }
}
