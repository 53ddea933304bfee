//! What a source's runs offer the log.

use super::offers::Offers;
use super::outcomes::Outcome;
use super::provenance::Provenance;
use super::records::{Review, TAGS};
use super::source::SourceSample;
use super::source_run::SourceRun;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::{from_json, to_json};
use crate::base::message::{Notices, localised};
use crate::model::log::{Edit, Field, Log, NULL, NewEdit, Slot};
use crate::model::scheme::Scheme;
use crate::model::{
    Basis, Catalog, Confirmation, Given, ImageRef, Judge, Prediction, RULES_MODEL, Run, Sample, Verdict, unclaimed,
};
use crate::store::{Snapshot, queries};

/// The hashes of the label and the image that a run's records stand beside.
pub(super) struct Subject {
    label: String,
    image: Option<String>,
}

impl Subject {
    /// `own` is the sample that stands beside the runs in their source, if any does.
    pub fn of(log: &Log, own: Option<SourceSample>) -> Result<Self> {
        let (label, image) = own.map(|own| (own.label, own.sha256)).unwrap_or_default();
        Ok(Self {
            label: sha256(if label.is_some() { label } else { Sample::current(log)?.label }.unwrap_or_default()),
            image: image.or(log.read::<ImageRef>(&Field::Image.own())?.and_then(|image| image.sha256)),
        })
    }
}

/// A source's run, with the ids that it and its judges have or will have in the workspace.
pub(super) struct IncomingRun {
    pub run: SourceRun,
    pub id: String,
    pub is_new: bool,
    /// One for each judge of `run.verdicts`.
    keys: Vec<String>,
    primary: Option<String>,
}

impl IncomingRun {
    fn new(run: SourceRun, id: String, known: Option<&Run>) -> Self {
        let key_of = |judge: &Judge| {
            let same = known.and_then(|known| known.judges.iter().find(|(_, other)| *other == judge));
            same.map_or_else(|| judge.key(), |(key, _)| key.clone())
        };
        let primary = known.and_then(|known| known.primary.clone()).or(run.settings.primary_judge.as_ref().map(key_of));
        Self { keys: run.verdicts.keys().map(key_of).collect(), primary, id, is_new: known.is_none(), run }
    }

    fn second_judges(&self) -> impl Iterator<Item = &String> {
        self.keys.iter().filter(|key| Some(*key) != self.primary.as_ref())
    }

    /// `regroups` says that a person asked for the prompt group, so it holds for a run that has one too.
    pub fn for_catalog(&self, catalog: &Catalog, scheme: &Scheme, regroups: bool) -> Vec<NewEdit> {
        let (log, run, id, known) = (&catalog.log, &self.run, self.id.as_str(), catalog.run_by_id(&self.id));
        let mut edits = Vec::new();
        if known.is_none() {
            edits.extend(log.set(Field::Name.of(id), &run.name));
            edits.extend(log.set(Field::Diagnostic.of(id), &run.settings.diagnostic.then_some(true)));
            edits.extend(log.set(Field::Hidden.of(id), &run.settings.hidden.then_some(true)));
        }
        if known.is_none() || regroups {
            edits.extend(log.set(Field::PromptGroup.of(id), &run.prompt_group(scheme)));
        }
        edits.extend(log.set(Field::Surplus.of(id), &Some(&run.surplus).filter(|surplus| surplus.count > 0)));
        let mut judges: indexmap::IndexMap<&String, &Judge> = self.keys.iter().zip(run.verdicts.keys()).collect();
        if known.is_none_or(|known| known.primary.is_none()) {
            judges.extend(self.primary.as_ref().zip(run.settings.primary_judge.as_ref()));
            edits.extend(log.set(Field::PrimaryJudge.of(id), &self.primary));
        }
        judges.retain(|key, _| known.is_none_or(|known| !known.judges.contains_key(*key)));
        edits.extend(judges.into_iter().filter_map(|(key, judge)| log.set(Field::Judge(key.clone()).of(id), judge)));
        edits
    }

    /// Reports a record that the run's files had for a sample and no longer have. It stays, since a shorter file is
    /// often a retry of the samples that failed.
    pub fn report_left_out(&self, offers: &mut Offers) {
        let is_record =
            |slot: &Slot| slot.run == self.id && matches!(slot.field, Field::Prediction | Field::Verdict(_));
        if offers.has_left_out(is_record) {
            offers.outcomes.insert(Outcome::RecordKept);
        }
    }

    pub fn offer(&self, offers: &mut Offers, index: usize, subject: &Subject, scheme: &Scheme) -> Result<()> {
        let (log, slot) = (offers.log, Field::Prediction.of(&self.id));
        let (prediction, label_sha256) = match self.run.predictions.get(index)? {
            Some(record) => {
                let stated = record.prediction.image.clone();
                let offered = Prediction { image: stated.clone().or(subject.image.clone()), ..record.prediction };
                let is_same = |old: Prediction| {
                    (&old.text, &old.regions) == (&offered.text, &offered.regions)
                        && !old.is_of_another_image(stated.as_deref())
                };
                offers.offer_unless(slot, to_json(&offered), |json| json != NULL && from_json(json).is_ok_and(is_same));
                (Some(offered), record.label_sha256)
            }
            None => (log.read(&slot)?, None),
        };
        if self.run.verdicts.is_empty() && !self.run.reviews.has(index) {
            return Ok(());
        }
        let beside = Basis::with_label_hash(subject.label.clone(), prediction.as_ref(), subject.image.as_deref());

        let (mut official, review) = (None, self.run.reviews.get(index)?);
        for (key, verdicts) in self.keys.iter().zip(self.run.verdicts.values()) {
            let Some(mut verdict) = verdicts.get(index)? else { continue };
            if verdict.basis.label.is_empty() {
                verdict.basis.label = label_sha256.clone().unwrap_or_default();
            }
            verdict.recorded = verdict.recorded.filter(|_| prediction.is_none());
            if review.is_some() && Some(key) == self.primary.as_ref() {
                official = Some((verdict.marks.clone(), verdict.tags.clone()));
            }
            // The built-in judge's verdicts are worked out, not stored.
            if key != RULES_MODEL {
                offer_verdict(offers, Field::Verdict(key.clone()).of(&self.id), verdict, &beside);
            }
        }
        if let Some(review) = &review {
            offer_review(offers, &self.id, review, &beside);
            if review.confirmed {
                let (own_marks, own_tags) = official.unwrap_or_default();
                let mark = |id: &str| review.dimension_scores.get(id).or(own_marks.get(id)).copied().unwrap_or(0);
                let marks = scheme.dimensions.iter().map(|each| (each.id.clone(), mark(&each.id))).collect();
                let confirmation =
                    Confirmation { marks, tags: review.error_tags.clone().unwrap_or(own_tags), basis: beside };
                offers.offer(Field::Confirm.of(&self.id), &confirmation);
            }
        }
        Ok(())
    }
}

/// A verdict that does not say what it was given for is taken to be for the texts beside it, but only when first seen:
/// importing it again does not freshen it.
fn offer_verdict(offers: &mut Offers, slot: Slot, mut verdict: Verdict, beside: &Basis) {
    let stated = verdict.basis.clone();
    for (hash, beside) in
        [(&mut verdict.basis.label, &beside.label), (&mut verdict.basis.prediction, &beside.prediction)]
    {
        if hash.is_empty() {
            hash.clone_from(beside);
        }
    }
    let agrees = |stated: &String, old: &String| stated.is_empty() || stated == old;
    let is_same = |old: Verdict| {
        old.marks.keys().chain(verdict.marks.keys()).all(|id| old.mark(id) == verdict.mark(id))
            && (&old.tags, old.needs_review) == (&verdict.tags, verdict.needs_review)
            // An export leaves out a reason that quotes an earlier label.
            && (old.reason == verdict.reason || verdict.reason.is_empty())
            && agrees(&stated.label, &old.basis.label)
            && agrees(&stated.prediction, &old.basis.prediction)
    };
    offers.offer_unless(slot, to_json(&verdict), |json| json != NULL && from_json(json).is_ok_and(is_same));
}

fn offer_review(offers: &mut Offers, run: &str, review: &Review, beside: &Basis) {
    let basis = |key: &str| review.given_for.get(key).unwrap_or(beside).clone();
    for (id, &value) in &review.dimension_scores {
        offers.offer(Field::Mark(id.clone()).of(run), &Given { value, basis: basis(id) });
    }
    if let Some(value) = &review.error_tags {
        offers.offer(Field::Tags.of(run), &Given { value, basis: basis(TAGS) });
    }
    if !review.note.is_empty() {
        offers.offer(Field::Note.of(run), &review.note);
    }
}

/// A set, which has a `source`, finds its runs again though they have been renamed.
pub(super) fn entrants(
    runs: Vec<SourceRun>,
    catalog: &Catalog,
    source: Option<&Provenance>,
    notices: &mut Notices,
) -> Vec<IncomingRun> {
    let names: Vec<String> = runs.iter().map(|run| run.name.clone()).collect();
    let mut entrants: Vec<IncomingRun> = Vec::new();
    for run in runs {
        let first_naming = |known: &&Run| catalog.log.trail(&Field::Name.of(&known.id)).in_force().next();
        let is_from_here = |known: &&Run| {
            let naming = first_naming(known).filter(|edit| gives_name(edit, &run.name));
            naming.zip(source).is_some_and(|(edit, source)| source.of_batch(&edit.batch).replaces)
        };
        let renamed = || catalog.run_by_id(&run.name).filter(|known| source.is_some() && !names.contains(&known.name));
        let is_free = |known: &&Run| entrants.iter().all(|other| other.id != known.id);
        let known = catalog
            .runs
            .iter()
            .find(is_from_here)
            .or(catalog.run_named(&run.name).ok())
            .or_else(renamed)
            .filter(is_free);
        let removed = source.filter(|_| known.is_none()).and_then(|source| removed_run(catalog, &run.name, source));
        if removed.is_some_and(|id| catalog.log.trail(&Field::Name.of(id)).is_edited()) {
            let message = localised!(
                "Runs that a person removed were not brought back. To have one again, add it as a run",
                "已被人移除的运行未予恢复。如需恢复，请重新添加该运行"
            );
            notices.add(message, &run.name);
            continue;
        }
        let is_taken = |id: &str| catalog.is_run_id_taken(id) || entrants.iter().any(|other| other.id == id);
        let id =
            known.map(|known| &*known.id).or(removed).map_or_else(|| unclaimed(&run.name, is_taken), str::to_owned);
        let entrant = IncomingRun::new(run, id, known);
        for key in entrant.second_judges().filter(|key| known.is_none_or(|known| !known.judges.contains_key(*key))) {
            let message = localised!(
                "Verdicts of a further judge are kept as a second opinion, on their own board",
                "其他评审的结果作为第二意见保留，单独排名"
            );
            notices.add(message, format!("{}: {key}", entrant.run.name));
        }
        entrants.push(entrant);
    }
    entrants
}

fn gives_name(edit: &Edit, name: &str) -> bool {
    edit.read::<String>().is_ok_and(|given| Run::is_same_name(&given, name))
}

/// The id of the run that this source brought under that name, and that has been removed since.
fn removed_run<'a>(catalog: &'a Catalog, name: &str, source: &Provenance) -> Option<&'a str> {
    let is_from_here = |edit: &Edit| gives_name(edit, name) && source.of_batch(&edit.batch).replaces;
    let names = catalog.log.trails().filter(|(slot, _)| slot.field == Field::Name && catalog.has_removed(&slot.run));
    names.filter(|(_, names)| names.sourced().any(is_from_here)).map(|(slot, _)| &*slot.run).last()
}

/// The ids of the runs that a source brought and no longer has. One with anything else in it stays, and is reported.
pub(super) async fn dropped_runs(
    db: &mut Snapshot,
    catalog: &Catalog,
    entrants: &[IncomingRun],
    source: &Provenance,
    notices: &mut Notices,
) -> Result<Vec<String>> {
    let mut dropped = Vec::new();
    for run in catalog.runs.iter().filter(|run| entrants.iter().all(|entrant| entrant.id != run.id)) {
        let naming = catalog.log.trail(&Field::Name.of(&run.id)).sourced().next_back();
        if !naming.is_some_and(|edit| source.of_batch(&edit.batch).withdraws) {
            continue;
        }
        let message = if queries::edits::run_has_edits_outside(db, &run.id, &source.repeated_batches()).await? {
            localised!(
                "Runs that the source has dropped were kept, since they hold other work too",
                "来源已删去、但含有其他工作成果的运行已保留"
            )
        } else {
            dropped.push(run.id.clone());
            localised!("Runs that the source has dropped were removed", "来源已删去的运行已移除")
        };
        notices.add(message, &run.name);
    }
    Ok(dropped)
}
