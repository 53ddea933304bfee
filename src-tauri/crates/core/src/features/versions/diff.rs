//! What changed between two versions, by whom and why, and what it did to the scores.

use std::collections::BTreeSet;

use errata_metrics::run_scores::TextMetric;
use errata_metrics::tally::from_fixed;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::scheme_changes::{revert_scheme, scheme_changes};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::scores::ScoreRequest;
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::model::{Catalog, ComparedPrediction, Judge, Sample, Status, counting_value, title};
use crate::store::version_digest::Digests;
use crate::store::version_view::VersionView;
use crate::store::{Applied, NewBatch, Workspace, queries, sample_ids_ever, scan};

/// Each is a version's name, `original` or `current`.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct DiffRequest {
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Difference {
    pub runs: Vec<RunEffect>,
    /// To the scheme and the runs.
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

/// A run's score on one sample, or its NED if it has neither a judge nor a scheme for documents. Null where the sample did not count.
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
    pub authors: Vec<String>,
    pub time: String,
    /// The reasons that were given, and the note on the sample or the verdict.
    pub why: Vec<String>,
    /// False once the field has its earlier value again.
    pub revertible: bool,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct RevertRequest {
    pub edit: String,
    /// The version whose value the field gets.
    pub to: String,
}

/// A log at one version.
struct Side<'a> {
    catalog: &'a Catalog,
    log: &'a Log,
    sample: Sample,
}

/// Emptying one of these would leave a run or a sample that is not whole.
fn can_become(slot: &Slot, value: &str) -> bool {
    value != NULL
        || !matches!(slot.field, Field::Image | Field::Scheme | Field::Name | Field::PromptGroup | Field::Outline)
}

/// The edits that the last value grew out of: not those taken back, nor those that a file's value displaced.
fn lasting<'a>(start: &str, edits: &[&'a Edit]) -> Vec<&'a Edit> {
    let mut kept: Vec<&Edit> = Vec::new();
    for &edit in edits {
        match kept.iter().position(|earlier| earlier.value == edit.value) {
            Some(again) => kept.truncate(again + 1),
            None if edit.value == start => kept.clear(),
            None if edit.batch.kind.is_source() => kept = vec![edit],
            None => kept.push(edit),
        }
    }
    kept
}

fn field_changes(from: &Side, to: &Side, now: &Log) -> Vec<FieldChange> {
    let mut slots: BTreeSet<&Slot> = from.log.slots.keys().chain(to.log.slots.keys()).collect();
    // Of a run that has been removed, only that is a change.
    let is_removal = |slot: &Slot| slot.field == Field::Name && from.catalog.run_by_id(&slot.run).is_some();
    slots.retain(|slot| slot.field != Field::Scheme && (!to.catalog.has_removed(&slot.run) || is_removal(slot)));
    let change = |slot: &Slot| {
        let (before, after) = (from.log.trail(slot), to.log.trail(slot));
        let in_one_only = |edit: &&Edit| {
            [before, after].map(|side| side.0.iter().any(|own| own.seq == edit.seq)).iter().filter(|&&is| is).count()
                == 1
        };
        let between: Vec<&Edit> = now.trail(slot).0.iter().filter(in_one_only).collect();
        let (old, new) = (from.log.read_value(slot), to.log.read_value(slot));
        // The records that a new run brings are no change to a sample.
        let is_a_first_record = !slot.run.is_empty()
            && !now.sample.is_empty()
            && between.len() == now.trail(slot).0.len()
            && matches!(&*Vec::from_iter(after.in_force()), [only] if only.batch.kind.is_source())
            && before.0.is_empty();
        let last = between.last().filter(|_| old != new && !slot.field.is_bookkeeping() && !is_a_first_record)?;
        let note = if slot.run.is_empty() { &to.sample.note } else { &to.sample.attempt(&slot.run).note };
        let earlier = if before.0.len() <= after.0.len() { before } else { after };
        let why = lasting(earlier.value(), &between)
            .into_iter()
            .map(|edit| &edit.batch.reason)
            .chain((slot.field != Field::Note).then_some(note));
        Some(FieldChange {
            edit: last.id(),
            run: to.catalog.run_by_id(&slot.run).or(from.catalog.run_by_id(&slot.run)).map(|run| run.name.clone()),
            region: slot.region_id(),
            field: slot.field.to_string(),
            title: title(to.catalog, &slot.field),
            before: counting_value(from.catalog, &from.sample, slot, old),
            after: counting_value(to.catalog, &to.sample, slot, new),
            authors: between
                .iter()
                .map(|edit| edit.batch.author.clone())
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect(),
            time: last.batch.time.clone(),
            why: why.filter(|text| !text.is_empty()).collect::<IndexSet<_>>().into_iter().cloned().collect(),
            revertible: now.read_value(slot) != old && can_become(slot, old),
        })
    };
    slots.into_iter().filter_map(change).collect()
}

fn effects(from: &Side, to: &Side) -> Vec<SampleEffect> {
    let effect = |run: &crate::model::Run| {
        let is_of_documents = run.primary.is_none() && to.catalog.scheme().is_for_documents();
        let judged = run.primary.is_some() || is_of_documents;
        let figure = |side: &Side| {
            let run = side.catalog.run_by_id(&run.id).filter(|_| side.sample.status != Status::Rejected)?;
            let examined = ComparedPrediction::new(side.catalog, &side.sample, run);
            if is_of_documents {
                crate::model::page_scoring::Scored::of(&side.sample, examined.attempt.prediction.as_ref())
                    .measures()
                    .figures()
                    .score
            } else if judged {
                examined.official().grade.map(|grade| from_fixed(grade.score))
            } else {
                examined.compared().map(|distance| distance.ned())
            }
        };
        Some(SampleEffect { run: run.name.clone(), judged, before: figure(from), after: figure(to) })
            .filter(|effect| effect.before != effect.after)
    };
    to.catalog.shown_runs().filter_map(effect).collect()
}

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
    pub async fn diff(&self, request: &DiffRequest) -> Result<Difference> {
        let (mut db, now) = self.snapshot().await?;
        let from = VersionView::named(&mut db, &now, Some(&request.from)).await?;
        let to = VersionView::named(&mut db, &now, Some(&request.to)).await?;
        let mut digests = Digests::default();
        for moment in [&from, &to] {
            if let Some(version) = &moment.frozen {
                digests.verify(&mut db, version, &Job::default()).await?;
            }
        }
        let (mut ids, differing) = (sample_ids_ever(&mut db).await?, from.differing(&mut db, &to).await?);
        ids.retain(|id| differing.contains(id));
        let samples = scan(&mut db, &ids, &Job::default(), |log| sample_changes([&from, &to], log)).await?;
        let logs = [from.settings(), to.settings()];
        let [before, after] = [(&from, &logs[0]), (&to, &logs[1])].map(|(moment, log)| Side {
            catalog: &moment.catalog,
            log,
            sample: Sample::default(),
        });
        let mut settings = scheme_changes([&logs[0], &logs[1]], &now)?;
        settings.extend(field_changes(&before, &after, &now.log));

        let mut runs = IndexMap::new();
        for (moment, version, is_after) in [(&to, &request.to, true), (&from, &request.from, false)] {
            let request = ScoreRequest { version: Some(version.clone()), ..ScoreRequest::default() };
            for board in crate::features::scores::scores_in(&mut db, &now, &request).await?.boards {
                for run in board
                    .runs
                    .into_iter()
                    .filter(|run| run.judged.as_ref().map_or(run.text.predicted, |judged| judged.scored_records) > 0)
                {
                    let effect = runs
                        .entry((moment.catalog.run_named(&run.run_name)?.id.clone(), run.judge_key))
                        .or_insert_with(|| RunEffect {
                            run: run.run_name,
                            prompt_group: board.prompt_group.clone(),
                            judge: board.judge.clone(),
                            metric: board.metric,
                            before: None,
                            after: None,
                        });
                    *if is_after { &mut effect.after } else { &mut effect.before } =
                        Some(Placing { score: run.score, rank: run.rank });
                }
            }
        }
        Ok(Difference { runs: runs.into_values().collect(), settings, samples })
    }

    /// Gives the field that an edit changed the value that it had in a version. That is a new edit.
    pub async fn revert(&self, author: &str, request: &RevertRequest) -> Result<Applied> {
        let (mut db, now) = self.snapshot().await?;
        let moment = VersionView::named(&mut db, &now, Some(&request.to)).await?;
        moment.verify(&mut db, &Job::default()).await?;
        let RevertRequest { edit, to } = request;
        let unknown = || {
            input_error!(
                "`{edit}` is no change that can be reverted to `{to}`. The Changes screen lists those that can.",
                "`{edit}` 无法还原到 `{to}`。可以还原的变更列在“变更”页中。"
            )
            .on_command_line(localised!(
                "`{edit}` is no change that can be reverted to `{to}`. `errata diff` lists those that can.",
                "`{edit}` 无法还原到 `{to}`。"
            ))
            .coded(ErrorCode::NotFound)
        };
        let sample = queries::edits::sample_of(&mut db, edit).await?.ok_or_else(unknown)?;
        drop(db);
        let slices = self.slices_in_use().await?;
        let revert_field = |log: &Log, then: Option<&Log>| {
            let has_the_edit = |(slot, trail): &(&Slot, FieldHistory)| {
                !slot.field.is_bookkeeping() && trail.0.iter().any(|old| old.id() == *edit)
            };
            let (slot, _) = log.trails().find(has_the_edit).ok_or_else(unknown)?;
            let value = then.ok_or_else(unknown)?.read_value(slot);
            if !can_become(slot, value) {
                return Err(unknown());
            }
            Ok(Vec::from_iter(log.set_json(slot.clone(), value.to_owned())))
        };
        let reason = format!("reverted to {to}");
        let batch = NewBatch::new(BatchKind::Edit, author).because(&reason);
        if !sample.is_empty() {
            let plan = |_: &Catalog, log: &Log| revert_field(log, moment.view(log).as_deref());
            return self.write(batch, &[sample], &Job::default(), plan).await;
        }
        self.write_catalog(batch, &Job::default(), |catalog| {
            match catalog.log.trail(&Field::Scheme.own()).0.iter().find(|old| old.id() == *edit) {
                Some(edit) => Ok(Vec::from_iter(revert_scheme(catalog, edit, &moment.settings(), &slices)?)),
                None => revert_field(&catalog.log, Some(&*moment.settings())),
            }
        })
        .await
    }
}
