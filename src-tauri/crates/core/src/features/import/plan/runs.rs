//! The edits for a source's run: those of the catalog, and its records for each sample.

use indexmap::IndexMap;

use super::edit_planner::EditPlanner;
use super::outcomes::SampleOutcome;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::{from_json, to_json};
use crate::features::import::matching::runs::IncomingRun;
use crate::formats::reading::SourceSample;
use crate::formats::runs::records::{Review, TAGS};
use crate::model::log::{Field, Log, NULL, NewEdit, Slot};
use crate::model::scheme::Scheme;
use crate::model::{Basis, Catalog, Confirmation, Given, ImageRef, Judge, Prediction, RULES_MODEL, Sample, Verdict};

/// The hashes of the label and the image that a run's records are taken to be for, unless they state their own.
pub(super) struct SampleHashes {
    label: String,
    image: Option<String>,
}

impl SampleHashes {
    /// They are those of the sample that came with the runs, if one did, and otherwise the workspace's.
    pub fn of(log: &Log, imported: Option<SourceSample>) -> Result<Self> {
        let (label, image) = imported.map(|sample| (sample.label, sample.sha256)).unwrap_or_default();
        let label = if label.is_some() { label } else { Sample::current(log)?.label };
        let known_image = log.read::<ImageRef>(&Field::Image.own())?.and_then(|image| image.sha256);
        Ok(Self { label: sha256(label.unwrap_or_default()), image: image.or(known_image) })
    }
}

impl IncomingRun {
    /// With `sets_prompt_group`, which is when a person gave the group, an existing run's is replaced too.
    pub(super) fn catalog_edits(&self, catalog: &Catalog, scheme: &Scheme, sets_prompt_group: bool) -> Vec<NewEdit> {
        let Self { source, id, .. } = self;
        let log = &catalog.log;
        let known = catalog.run_by_id(id);
        let mut edits = Vec::new();
        if known.is_none() {
            edits.extend(log.set(Field::Name.of(id), &source.name));
            edits.extend(log.set(Field::Diagnostic.of(id), &source.settings.diagnostic.then_some(true)));
            edits.extend(log.set(Field::Hidden.of(id), &source.settings.hidden.then_some(true)));
        }
        if known.is_none() || sets_prompt_group {
            edits.extend(log.set(Field::PromptGroup.of(id), &source.prompt_group(scheme)));
        }
        edits.extend(log.set(Field::Surplus.of(id), &Some(&source.surplus).filter(|surplus| surplus.count > 0)));
        let mut judges: IndexMap<&String, &Judge> = self.judge_keys.iter().zip(source.verdicts.keys()).collect();
        if known.is_none_or(|known| known.primary.is_none()) {
            judges.extend(self.primary.as_ref().zip(source.settings.primary_judge.as_ref()));
            edits.extend(log.set(Field::PrimaryJudge.of(id), &self.primary));
        }
        judges.retain(|key, _| known.is_none_or(|known| !known.judges.contains_key(*key)));
        edits.extend(judges.into_iter().filter_map(|(key, judge)| log.set(Field::Judge(key.clone()).of(id), judge)));
        edits
    }

    /// Reports a record that the run's files had for a sample and no longer have. The record stays, since a shorter
    /// file is often a retry of the samples that failed.
    pub(super) fn report_left_out(&self, planner: &mut EditPlanner) {
        let is_record =
            |slot: &Slot| slot.run == self.id && matches!(slot.field, Field::Prediction | Field::Verdict(_));
        if planner.has_left_out(is_record) {
            planner.outcomes.insert(SampleOutcome::RecordKept);
        }
    }

    /// Plans the prediction, the verdicts and the review that the run has for the source's sample at `index`.
    pub(super) fn plan_records(
        &self,
        planner: &mut EditPlanner,
        index: usize,
        hashes: &SampleHashes,
        scheme: &Scheme,
    ) -> Result<()> {
        let slot = Field::Prediction.of(&self.id);
        let (prediction, stated_label_sha256) = match self.source.predictions.get(index)? {
            Some(record) => (Some(plan_prediction(planner, slot, record.prediction, hashes)), record.label_sha256),
            None => (planner.log.read(&slot)?, None),
        };
        if self.source.verdicts.is_empty() && !self.source.reviews.has(index) {
            return Ok(());
        }
        let assumed = Basis::with_label_hash(hashes.label.clone(), prediction.as_ref(), hashes.image.as_deref());

        let review = self.source.reviews.get(index)?;
        let mut official = None;
        for (key, verdicts) in self.judge_keys.iter().zip(self.source.verdicts.values()) {
            let Some(mut verdict) = verdicts.get(index)? else { continue };
            if verdict.basis.label.is_empty() {
                verdict.basis.label = stated_label_sha256.clone().unwrap_or_default();
            }
            if prediction.is_some() {
                verdict.recorded = None;
            }
            if review.is_some() && Some(key) == self.primary.as_ref() {
                official = Some((verdict.marks.clone(), verdict.tags.clone()));
            }
            // The built-in judge's verdicts are worked out, not stored.
            if key != RULES_MODEL {
                plan_verdict(planner, Field::Verdict(key.clone()).of(&self.id), verdict, &assumed);
            }
        }
        let Some(review) = review else { return Ok(()) };
        plan_review(planner, &self.id, &review, &assumed);
        if review.confirmed {
            let (judge_marks, judge_tags) = official.unwrap_or_default();
            let mark = |id: &str| review.dimension_scores.get(id).or(judge_marks.get(id)).copied().unwrap_or(0);
            let marks = scheme.dimensions.iter().map(|dimension| (dimension.id.clone(), mark(&dimension.id))).collect();
            let tags = review.error_tags.clone().unwrap_or(judge_tags);
            planner.offer(Field::Confirm.of(&self.id), &Confirmation { marks, tags, basis: assumed });
        }
        Ok(())
    }
}

/// Returns the prediction as it is offered, with the hash of its image.
fn plan_prediction(planner: &mut EditPlanner, slot: Slot, prediction: Prediction, hashes: &SampleHashes) -> Prediction {
    let stated_image = prediction.image.clone();
    let offered = Prediction { image: stated_image.clone().or(hashes.image.clone()), ..prediction };
    let is_same = |old: Prediction| {
        old.text == offered.text && old.regions == offered.regions && !old.is_of_another_image(stated_image.as_deref())
    };
    planner.offer_unless_same(slot, to_json(&offered), |json| json != NULL && from_json(json).is_ok_and(is_same));
    offered
}

/// A verdict that does not state which texts it was given for is `assumed` to be for those beside it. That holds only
/// when it is first imported: importing it again does not make a stale verdict current.
fn plan_verdict(planner: &mut EditPlanner, slot: Slot, mut verdict: Verdict, assumed: &Basis) {
    let stated = verdict.basis.clone();
    if stated.label.is_empty() {
        verdict.basis.label.clone_from(&assumed.label);
    }
    if stated.prediction.is_empty() {
        verdict.basis.prediction.clone_from(&assumed.prediction);
    }
    let agrees = |stated: &String, old: &String| stated.is_empty() || stated == old;
    let is_same = |old: Verdict| {
        old.marks.keys().chain(verdict.marks.keys()).all(|id| old.mark(id) == verdict.mark(id))
            && old.tags == verdict.tags
            && old.needs_review == verdict.needs_review
            // An export leaves out a reason that quotes an earlier label.
            && (old.reason == verdict.reason || verdict.reason.is_empty())
            && agrees(&stated.label, &old.basis.label)
            && agrees(&stated.prediction, &old.basis.prediction)
    };
    planner.offer_unless_same(slot, to_json(&verdict), |json| json != NULL && from_json(json).is_ok_and(is_same));
}

fn plan_review(planner: &mut EditPlanner, run: &str, review: &Review, assumed: &Basis) {
    let basis = |key: &str| review.given_for.get(key).unwrap_or(assumed).clone();
    for (id, &value) in &review.dimension_scores {
        planner.offer(Field::Mark(id.clone()).of(run), &Given { value, basis: basis(id) });
    }
    if let Some(value) = &review.error_tags {
        planner.offer(Field::Tags.of(run), &Given { value, basis: basis(TAGS) });
    }
    if !review.note.is_empty() {
        planner.offer(Field::Note.of(run), &review.note);
    }
}
