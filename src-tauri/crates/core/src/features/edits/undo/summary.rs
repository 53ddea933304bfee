//! Describing a step for people, such as "the import that added 3 samples".

use indexmap::{IndexMap, IndexSet};

use super::steps::Step;
use crate::base::error::Result;
use crate::base::message::{Localised, localised};
use crate::model::log::{BatchKind, Field, NULL};
use crate::model::{Catalog, title};
use crate::store::queries::undo::SampleCounts;
use crate::store::{Workspace, queries};

impl Workspace {
    pub(super) async fn summary(&self, step: &Step<'_>) -> Result<Localised> {
        let (mut db, catalog) = self.snapshot().await?;
        let counts = queries::undo::sample_counts(&mut db, &step.own_batches).await?;
        let changed = queries::undo::fields_changed(&mut db, &step.own_batches).await?;
        let runs = IndexSet::<&String>::from_iter(changed.iter().map(|it| &it.run).filter(|run| !run.is_empty()));
        let fields: Vec<Field> = changed.iter().map(|it| it.field.clone()).collect();
        Ok(match step.kind {
            BatchKind::Edit => of_gesture(step, &catalog, &fields, runs.first().copied(), counts),
            _ => of_source(step, &catalog, &runs, counts),
        })
    }
}

fn of_gesture(
    step: &Step,
    catalog: &Catalog,
    fields: &[Field],
    run: Option<&String>,
    counts: SampleCounts,
) -> Localised {
    let Localised { en: whose, zh: whose_zh } = match (counts.changed, counts.example, run) {
        (1, Some(id), _) => localised!("{id}", " {id} "),
        (0, _, None) => localised!("the workspace", "工作区"),
        (0, _, Some(id)) => {
            let Localised { en, zh } = the_run(catalog, id);
            let names = catalog.log.history(&Field::Name.of(id)).0;
            if names.iter().any(|edit| step.own_batches.contains(&edit.batch.seq) && edit.value == NULL) {
                return localised!("the removal of {en}", "移除{zh}");
            }
            Localised { en, zh }
        }
        (count, ..) => samples(count),
    };
    let has_data = fields.iter().any(|field| !field.is_bookkeeping());
    let shown = fields.iter().filter(|field| !has_data || !field.is_bookkeeping());
    let titles = shown.map(|field| field_title(catalog, field)).map(|title| (title.en.clone(), title));
    let Localised { en, zh } = listed(IndexMap::<_, _>::from_iter(titles).into_values().collect());
    localised!("the change to {whose} ({en})", "对{whose_zh}的修改（{zh}）")
}

fn field_title(catalog: &Catalog, field: &Field) -> Localised {
    match field {
        Field::Approval | Field::Reapproved => localised!("Approval", "通过"),
        Field::Dismissed(_) => localised!("Dismissed doubt", "已忽略的疑点"),
        Field::Proposal(_) => localised!("Proposal", "建议"),
        Field::SpotCheck | Field::Checked(_) => localised!("Spot check", "抽查"),
        Field::Audit(_) => localised!("Audit", "审计"),
        Field::Waiver(_) => localised!("Waiver", "豁免"),
        other => title(catalog, other),
    }
}

fn of_source(step: &Step, catalog: &Catalog, runs: &IndexSet<&String>, counts: SampleCounts) -> Localised {
    let SampleCounts { changed: touched, added, removed, .. } = counts;
    let action = |verb: Localised, Localised { en, zh }| {
        let Localised { en: verb, zh: verb_zh } = verb;
        localised!("{verb} {en}", "{verb_zh}{zh}")
    };
    let [adding, removing, changing] =
        [localised!("added", "添加了"), localised!("removed", "移除了"), localised!("changed", "修改了")];
    let mut on_runs = Vec::new();
    // New samples come with every run's records, which is not worth mentioning.
    for &id in runs.iter().filter(|id| added == 0 || step.added_runs.contains(id)) {
        let verb = if step.added_runs.contains(id) { &adding } else { &changing };
        on_runs.push(action(verb.clone(), the_run(catalog, id)));
    }
    let counts = [(adding, added), (removing, removed), (changing, touched - added - removed)];
    let on_samples =
        counts.into_iter().filter(|(_, count)| *count > 0).map(|(verb, count)| action(verb, samples(count)));
    let mut actions: Vec<Localised> = on_samples.chain(on_runs).collect();
    if actions.is_empty() {
        actions.push(localised!("changed the scheme", "修改了方案"));
    }
    let Localised { en, zh } = listed(actions);
    // A job's reason is the name of its model.
    let model = &step.reason;
    match step.kind {
        BatchKind::Import => localised!("the import that {en}", "一次导入（{zh}）"),
        _ if model.is_empty() => localised!("the job that {en}", "一个任务（{zh}）"),
        _ => localised!("the job of {model} that {en}", "{model} 的任务（{zh}）"),
    }
}

fn samples(count: i64) -> Localised {
    if count == 1 {
        localised!("1 sample", " 1 个样本")
    } else {
        localised!("{count} samples", " {count} 个样本")
    }
}

/// A run in words. One that has been removed goes by the last name that it had.
fn the_run(catalog: &Catalog, id: &str) -> Localised {
    let mut names = catalog.log.history(&Field::Name.of(id)).0.iter().rev();
    let last = names.find_map(|edit| edit.read::<String>().ok());
    let name = catalog.run_by_id(id).map(|run| run.name.clone()).or(last).unwrap_or_else(|| id.to_owned());
    localised!("the run {name}", "模型 {name}")
}

/// Joins the first few items into a list such as "a, b and c".
fn listed(items: Vec<Localised>) -> Localised {
    const MOST: usize = 5;
    let more = (items.len() > MOST).then(|| localised!("more", "等"));
    let (en, zh): (Vec<_>, Vec<_>) = items.into_iter().take(MOST).chain(more).map(|item| (item.en, item.zh)).unzip();
    let en = match &*en {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => en.concat(),
    };
    Localised { en, zh: zh.join("、") }
}
