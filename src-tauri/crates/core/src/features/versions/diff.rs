//! The diff of two versions: what changed, by whom and why, and what that did to the scores.

use std::collections::BTreeSet;

use errata_metrics::run_scores::TextMetric;
use errata_metrics::tally::from_fixed;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::revert::can_become;
use super::scheme_changes::scheme_changes;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::scores::{ScoreRequest, scores_in};
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, Slot};
use crate::model::page_scoring::ScoredPage;
use crate::model::{Catalog, ComparedPrediction, Judge, Run, Sample, Status, effective_value, title};
use crate::store::version_digest::Digests;
use crate::store::version_view::VersionView;
use crate::store::{Workspace, sample_ids_ever, scan};

/// Each is a version's name, `original` or `current`.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct DiffRequest {
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Difference {
    pub runs: Vec<RunEffect>,
    /// The changes to the scheme and the runs.
    pub settings: Vec<FieldChange>,
    pub samples: Vec<SampleChanges>,
}

/// One run on one board. A side is null where it was not on that board.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RunEffect {
    pub run: String,
    pub prompt_group: String,
    pub judge: Option<Judge>,
    pub metric: Option<TextMetric>,
    pub before: Option<Placing>,
    pub after: Option<Placing>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Placing {
    pub score: f64,
    pub rank: Option<usize>,
    pub shown_rank: Option<String>,
}

/// Whether the workspace had the sample in both versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Kept,
    Added,
    Removed,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SampleChanges {
    pub sample: String,
    pub presence: Presence,
    pub changes: Vec<FieldChange>,
    pub effects: Vec<SampleEffect>,
}

/// A run's score on one sample, or its NED if it has neither a judge nor a scheme for documents.
/// A side is null where the sample did not count.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SampleEffect {
    pub run: String,
    pub judged: bool,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FieldChange {
    /// The last edit that made it, which is what `revert` takes.
    pub edit: String,
    pub run: Option<String>,
    pub region: Option<String>,
    pub field: String,
    pub title: Localised,
    pub before: Value,
    pub after: Value,
    /// For the scheme, whose values are whole files: what changed, in words.
    pub in_words: Vec<Localised>,
    pub authors: Vec<String>,
    pub time: String,
    /// The reasons that were given, and the note on the sample or the verdict.
    pub why: Vec<String>,
    /// False once the field has its earlier value again.
    pub revertible: bool,
}

/// A log at one version.
struct Side<'a> {
    catalog: &'a Catalog,
    log: &'a Log,
    sample: Sample,
}

/// The edits that led from the value `start` to the last value. Those that were taken back are left out, and so are
/// those that a file's value replaced. A redo stands for the edit that it brought back.
fn lasting<'a>(start: &str, edits: &[&'a Edit]) -> Vec<&'a Edit> {
    let mut kept: Vec<&Edit> = Vec::new();
    for &edit in edits {
        match kept.iter().position(|earlier| earlier.value == edit.value) {
            Some(again) => kept.truncate(again + 1),
            None if edit.value == start => kept.clear(),
            None if edit.batch.kind.is_source() => kept = vec![edit],
            None if edit.batch.kind == BatchKind::Redo => {
                let is_redone = |done: &&Edit| done.value == edit.value && done.batch.gesture == edit.batch.gesture;
                kept.push(edits.iter().copied().find(is_redone).unwrap_or(edit));
            }
            None => kept.push(edit),
        }
    }
    kept
}

/// The changes to every field but the scheme. `now` is the same log as it is today.
fn field_changes(from: &Side, to: &Side, now: &Log) -> Vec<FieldChange> {
    let mut slots: BTreeSet<&Slot> = from.log.slots.keys().chain(to.log.slots.keys()).collect();
    // Of a run that has been removed, only the removal is listed.
    let is_removal = |slot: &Slot| slot.field == Field::Name && from.catalog.run_by_id(&slot.run).is_some();
    slots.retain(|slot| slot.field != Field::Scheme && (!to.catalog.has_removed(&slot.run) || is_removal(slot)));
    slots.into_iter().filter_map(|slot| field_change(from, to, now, slot)).collect()
}

/// None if the field has not changed, or is not one that people see.
fn field_change(from: &Side, to: &Side, now: &Log, slot: &Slot) -> Option<FieldChange> {
    let old = from.log.read_value(slot);
    let new = to.log.read_value(slot);
    if old == new || slot.field.is_bookkeeping() {
        return None;
    }
    let before = from.log.history(slot);
    let after = to.log.history(slot);
    let has = |history: FieldHistory, edit: &Edit| history.0.iter().any(|own| own.seq == edit.seq);
    let between: Vec<&Edit> = now.history(slot).0.iter().filter(|edit| has(before, edit) != has(after, edit)).collect();
    let last = between.last()?;
    // The records that a new run brings are no change to a sample.
    let is_a_first_record = !slot.run.is_empty()
        && !now.sample.is_empty()
        && before.0.is_empty()
        && between.len() == now.history(slot).0.len()
        && matches!(&*Vec::from_iter(after.in_force()), [only] if only.batch.kind.is_source());
    if is_a_first_record {
        return None;
    }

    // A diff can go from a later version to an earlier one.
    let earlier = if before.0.len() <= after.0.len() { before } else { after };
    let mut why: IndexSet<&String> =
        lasting(earlier.value(), &between).into_iter().map(|edit| &edit.batch.reason).collect();
    if slot.field != Field::Note {
        why.insert(if slot.run.is_empty() { &to.sample.note } else { &to.sample.output(&slot.run).note });
    }
    let authors: IndexSet<&String> = between.iter().map(|edit| &edit.batch.author).collect();
    Some(FieldChange {
        edit: last.id(),
        run: to.catalog.run_by_id(&slot.run).or(from.catalog.run_by_id(&slot.run)).map(|run| run.name.clone()),
        region: slot.region_id(),
        field: slot.field.to_string(),
        title: title(to.catalog, &slot.field),
        before: effective_value(from.catalog, &from.sample, slot, old),
        after: effective_value(to.catalog, &to.sample, slot, new),
        in_words: Vec::new(),
        authors: authors.into_iter().cloned().collect(),
        time: last.batch.time.clone(),
        why: why.into_iter().filter(|text| !text.is_empty()).cloned().collect(),
        revertible: now.read_value(slot) != old && can_become(slot, old),
    })
}

/// The runs whose figure on this sample differs between the two sides.
fn effects(from: &Side, to: &Side) -> Vec<SampleEffect> {
    let effect = |run: &Run| {
        let is_of_documents = run.primary.is_none() && to.catalog.scheme().is_for_documents();
        let judged = run.primary.is_some() || is_of_documents;
        let figure = |side: &Side| {
            if side.sample.status == Status::Rejected {
                return None;
            }
            let compared = ComparedPrediction::new(side.catalog, &side.sample, side.catalog.run_by_id(&run.id)?);
            if is_of_documents {
                ScoredPage::of(&side.sample, compared.output.prediction.as_ref()).measures().figures().score
            } else if judged {
                compared.effective_verdict().grade.map(|grade| from_fixed(grade.score))
            } else {
                compared.folded_distance().map(|distance| distance.ned())
            }
        };
        SampleEffect { run: run.name.clone(), judged, before: figure(from), after: figure(to) }
    };
    to.catalog.shown_runs().map(effect).filter(|effect| effect.before != effect.after).collect()
}

/// None if the sample is the same in both versions.
fn sample_changes([from, to]: [&VersionView; 2], log: &Log) -> Result<Option<SampleChanges>> {
    let (presence, changes, effects) = match (from.view(log), to.view(log)) {
        (Some(before), Some(after)) => {
            let from = Side { catalog: &from.catalog, sample: Sample::current(&before)?, log: &before };
            let to = Side { catalog: &to.catalog, sample: Sample::current(&after)?, log: &after };
            let changes = field_changes(&from, &to, log);
            if changes.is_empty() {
                return Ok(None);
            }
            (Presence::Kept, changes, effects(&from, &to))
        }
        (None, None) => return Ok(None),
        (before, _) => (if before.is_some() { Presence::Removed } else { Presence::Added }, Vec::new(), Vec::new()),
    };
    Ok(Some(SampleChanges { sample: log.sample.clone(), presence, changes, effects }))
}

impl Workspace {
    pub async fn diff(&self, request: &DiffRequest, job: &Job) -> Result<Difference> {
        let (mut db, now) = self.snapshot_for(job).await?;
        let from = VersionView::named(&mut db, &now, Some(&request.from)).await?;
        let to = VersionView::named(&mut db, &now, Some(&request.to)).await?;
        let mut digests = Digests::default();
        for view in [&from, &to] {
            if let Some(version) = &view.frozen {
                digests.verify(&mut db, version, job).await?;
            }
        }
        let mut ids = sample_ids_ever(&mut db).await?;
        let differing = from.differing(&mut db, &to).await?;
        ids.retain(|id| differing.contains(id));
        job.begin(localised!("Comparing versions", "正在比较版本"), ids.len());
        let samples = scan(&mut db, &ids, job, |log| sample_changes([&from, &to], log)).await?;
        let from_log = from.settings();
        let to_log = to.settings();
        let before = Side { catalog: &from.catalog, log: &from_log, sample: Sample::default() };
        let after = Side { catalog: &to.catalog, log: &to_log, sample: Sample::default() };
        let mut settings = scheme_changes([&from_log, &to_log], &now)?;
        settings.extend(field_changes(&before, &after, &now.log));

        let mut runs = IndexMap::new();
        for (view, version, is_after) in [(&to, &request.to, true), (&from, &request.from, false)] {
            let request = ScoreRequest { version: Some(version.clone()), ..ScoreRequest::default() };
            for board in scores_in(&mut db, &now, &request, job).await?.boards {
                for run in board.runs {
                    let scored = run.judged.as_ref().map_or(run.text.predicted, |judged| judged.scored_records);
                    if scored == 0 {
                        continue;
                    }
                    let key = (view.catalog.run_named(&run.run_name)?.id.clone(), run.judge_key);
                    let effect = runs.entry(key).or_insert_with(|| RunEffect {
                        run: run.run_name,
                        prompt_group: board.prompt_group.clone(),
                        judge: board.judge.clone(),
                        metric: board.metric,
                        before: None,
                        after: None,
                    });
                    let placing =
                        Some(Placing { score: run.score, rank: run.rank, shown_rank: run.shown_rank.clone() });
                    if is_after {
                        effect.after = placing;
                    } else {
                        effect.before = placing;
                    }
                }
            }
        }
        Ok(Difference { runs: runs.into_values().collect(), settings, samples })
    }
}
