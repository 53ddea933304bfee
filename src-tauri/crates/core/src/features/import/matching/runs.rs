//! Which of a source's runs the workspace has already, and the ids that the new ones get.

use std::collections::HashMap;

use super::provenance::Provenance;
use crate::base::error::Result;
use crate::base::message::{Notices, localised};
use crate::features::import::read::runs::SourceRun;
use crate::model::log::{Edit, Field};
use crate::model::privacy::{public_judge, without_folders};
use crate::model::{Catalog, Judge, RULES_MODEL, Run, free_name};
use crate::store::{Snapshot, queries};

/// A source's run, with the ids that it and its judges have or will have in the workspace.
pub(crate) struct IncomingRun {
    pub source: SourceRun,
    pub id: String,
    pub is_new: bool,
    /// One for each judge of `source.verdicts`.
    pub judge_keys: Vec<String>,
    /// The key of the judge whose verdicts are official.
    pub primary: Option<String>,
}

impl IncomingRun {
    fn new(source: SourceRun, id: String, known: Option<&Run>) -> Self {
        let judges = Vec::from_iter(source.verdicts.keys().chain(&source.settings.primary_judge));
        let keys = keys_of_judges(&judges, known.unwrap_or(&Run::default()));
        let key_of = |judge: &Judge| keys[judge].clone();
        let stated_primary = source.settings.primary_judge.as_ref().map(key_of);
        let primary = known.and_then(|known| known.primary.clone()).or(stated_primary);
        Self { judge_keys: source.verdicts.keys().map(key_of).collect(), primary, id, is_new: known.is_none(), source }
    }

    fn second_judges(&self) -> impl Iterator<Item = &String> {
        self.judge_keys.iter().filter(|key| Some(*key) != self.primary.as_ref())
    }
}

/// The key that each of a source's judges has or gets in a run.
///
/// A new key holds no folder. So two models whose folders end alike want the same key, and the later gets a number.
fn keys_of_judges(judges: &[&Judge], run: &Run) -> HashMap<Judge, String> {
    let mut keys = HashMap::new();
    for (key, known) in run.judges.iter().filter(|(_, known)| judges.contains(known)) {
        keys.entry(known.clone()).or_insert_with(|| key.clone());
    }
    let may_be_same =
        |one: &str, other: &str| one == other || one == without_folders(other) || other == without_folders(one);
    for &judge in judges {
        if keys.contains_key(judge) {
            continue;
        }
        // A known judge may differ in its reasoning mode, which can be set after its key was given.
        let is_another = |known: &Judge| {
            !may_be_same(&known.model, &judge.model) || !may_be_same(&known.prompt_version, &judge.prompt_version)
        };
        let is_taken = |key: &str| {
            key != RULES_MODEL
                && (keys.values().any(|given| given == key) || run.judges.get(key).is_some_and(is_another))
        };
        // The first release gave keys with folders in them.
        let wanted = if run.judges.contains_key(&judge.key()) { judge.key() } else { public_judge(judge).key() };
        let key = free_name(&wanted, is_taken);
        keys.insert(judge.clone(), key);
    }
    keys
}

/// Matches runs by name. Those of a set, which has a `provenance`, are found even if they have been renamed since.
pub(super) fn match_runs(
    runs: Vec<SourceRun>,
    catalog: &Catalog,
    provenance: Option<&Provenance>,
    notices: &mut Notices,
) -> Vec<IncomingRun> {
    let names: Vec<String> = runs.iter().map(|run| run.name.clone()).collect();
    let mut matched: Vec<IncomingRun> = Vec::new();
    for run in runs {
        let is_matched = |id: &str| matched.iter().any(|other| other.id == id);
        let known = known_run(catalog, &run.name, &names, provenance).filter(|known| !is_matched(&known.id));
        let removed = match (known, provenance) {
            (None, Some(provenance)) => removed_run(catalog, &run.name, provenance),
            _ => None,
        };
        if removed.is_some_and(|id| catalog.log.history(&Field::Name.of(id)).is_edited()) {
            let message = localised!(
                "Runs that a person removed were not brought back. To have one again, add it as a run",
                "已被人移除的模型未予恢复。如需恢复，请重新添加该模型"
            );
            notices.add(message, &run.name);
            continue;
        }
        let id = match known.map(|known| &*known.id).or(removed) {
            Some(id) => id.to_owned(),
            None => Run::new_id(&run.name, |id| catalog.is_run_id_taken(id) || is_matched(id)),
        };
        let run = IncomingRun::new(run, id, known);
        for key in run.second_judges().filter(|key| known.is_none_or(|known| !known.judges.contains_key(*key))) {
            let message = localised!(
                "Verdicts of a further judge are kept as a second opinion, on their own board",
                "其他评审的结果作为第二意见保留，单独排名"
            );
            notices.add(message, format!("{}: {key}", run.source.name));
        }
        matched.push(run);
    }
    matched
}

/// The workspace's run that a source's run of this name is. `source_names` are those of all the source's runs.
fn known_run<'a>(
    catalog: &'a Catalog,
    name: &str,
    source_names: &[String],
    provenance: Option<&Provenance>,
) -> Option<&'a Run> {
    let same_name = catalog.run_named(name).ok();
    let Some(provenance) = provenance else { return same_name };
    let came_from_here = |known: &&Run| {
        let first_naming = catalog.log.history(&Field::Name.of(&known.id)).in_force().next();
        first_naming.is_some_and(|edit| is_named_by_source(edit, name, provenance))
    };
    // A run's id is usually the name that it first had.
    let renamed = || catalog.run_by_id(name).filter(|known| !source_names.contains(&known.name));
    catalog.runs.iter().find(came_from_here).or(same_name).or_else(renamed)
}

/// Whether an earlier import of this source gave a run this name in this edit.
fn is_named_by_source(edit: &Edit, name: &str, provenance: &Provenance) -> bool {
    edit.read::<String>().is_ok_and(|given| Run::is_same_name(&given, name))
        && provenance.of_batch(&edit.batch).replaces
}

/// The id of the run that this source brought under that name, and that has been removed since.
fn removed_run<'a>(catalog: &'a Catalog, name: &str, provenance: &Provenance) -> Option<&'a str> {
    let removed =
        catalog.log.histories().filter(|(slot, _)| slot.field == Field::Name && catalog.has_removed(&slot.run));
    let from_here = removed.filter(|(_, names)| names.sourced().any(|edit| is_named_by_source(edit, name, provenance)));
    from_here.map(|(slot, _)| &*slot.run).last()
}

/// The ids of the runs that a source brought and no longer has. One that holds other work too is kept, and reported.
pub(super) async fn dropped_runs(
    db: &mut Snapshot,
    catalog: &Catalog,
    incoming: &[IncomingRun],
    provenance: &Provenance,
    notices: &mut Notices,
) -> Result<Vec<String>> {
    let mut dropped = Vec::new();
    for run in catalog.runs.iter().filter(|run| incoming.iter().all(|other| other.id != run.id)) {
        let naming = catalog.log.history(&Field::Name.of(&run.id)).sourced().next_back();
        if !naming.is_some_and(|edit| provenance.of_batch(&edit.batch).withdraws) {
            continue;
        }
        let message = if queries::edits::run_has_edits_outside(db, &run.id, &provenance.repeated_batches()).await? {
            localised!(
                "Runs that the source has dropped were kept, since they hold other work too",
                "来源已删去、但含有其他工作成果的模型已保留"
            )
        } else {
            dropped.push(run.id.clone());
            localised!("Runs that the source has dropped were removed", "来源已删去的模型已移除")
        };
        notices.add(message, &run.name);
    }
    Ok(dropped)
}
