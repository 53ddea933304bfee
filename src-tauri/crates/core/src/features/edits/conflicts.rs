//! Settling conflicts: choosing one value for a field that has several.

use serde::Deserialize;
use ts_rs::TS;

use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::model::log::{BatchKind, FieldConflict, Log, NewEdit};
use crate::model::query::{Query, Queue};
use crate::model::{Catalog, Run};
use crate::store::queries::listing::matching_samples;
use crate::store::{Applied, NewBatch, Workspace};

/// The value to settle a conflict with.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Choice {
    /// A side by its number. Side 1 is the one in use.
    Side(usize),
    Author(String),
    Ancestor,
    Merge,
}

/// A decision on the conflicts that match everything given.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Settlement {
    /// None means the conflicts in the catalog: the scheme and the runs.
    pub sample: Option<String>,
    pub run: Option<String>,
    pub region: Option<String>,
    pub field: Option<String>,
    /// The edits of one conflict's `options`. If it has other sides by now, nothing is settled.
    pub seen: Option<Vec<String>>,
    pub take: Choice,
}

impl Settlement {
    fn covers(&self, catalog: &Catalog, FieldConflict { slot, sides, .. }: &FieldConflict) -> bool {
        let run = catalog.run_by_id(&slot.run).map_or("", |run| &run.name);
        self.run.as_ref().is_none_or(|wanted| Run::is_same_name(wanted, run))
            && self.region.as_ref().is_none_or(|wanted| *wanted == slot.region)
            && self.field.as_ref().is_none_or(|wanted| *wanted == slot.field.to_string())
            && self.seen.as_ref().is_none_or(|seen| sides.iter().map(|side| side.id()).eq(seen.iter().cloned()))
    }

    /// For each conflict that it covers, the edit that settles it or the reason why none does.
    fn decisions(&self, catalog: &Catalog, log: &Log) -> Vec<Result<NewEdit>> {
        let decide = |dispute: FieldConflict| {
            Ok(NewEdit::new(dispute.slot.clone(), self.take.value(&dispute)?, dispute.history.heads()))
        };
        log.conflicts(catalog).filter(|dispute| self.covers(catalog, dispute)).map(decide).collect()
    }
}

impl Choice {
    /// The chosen value, as JSON.
    fn value(&self, dispute: &FieldConflict) -> Result<String> {
        let field = &dispute.slot.field;
        match self {
            Self::Side(number) => {
                let count = dispute.sides.len();
                let Some(side) = dispute.sides.get(number.wrapping_sub(1)) else {
                    return Err(input_error!(
                        "`{field}` has no side {number}. Choose from 1 to {count}.",
                        "`{field}` 没有第 {number} 个值，请在 1 到 {count} 之间选择。"
                    ));
                };
                dispute.value_for(side)
            }
            Self::Author(name) => {
                let mut theirs = dispute.history.heads();
                theirs.retain(|head| head.batch.author.to_lowercase() == name.to_lowercase());
                match theirs.split_first() {
                    Some((side, others)) if others.iter().all(|other| other.value == side.value) => {
                        dispute.value_for(side)
                    }
                    _ => Err(input_error!(
                        "`{name}` gave no side of `{field}`, or more than one. Choose a side by its number.",
                        "`{field}` 的各个值中没有 `{name}` 给出的，或不止一个。请按序号选择。"
                    )),
                }
            }
            Self::Ancestor => dispute.ancestor().map(|edit| edit.value.clone()).ok_or_else(|| {
                input_error!("`{field}` had no value before. Choose a side.", "`{field}` 此前没有值，请选择其中一方。")
            }),
            Self::Merge => dispute.merged().map(|text| to_json(&text)).ok_or_else(|| {
                input_error!(
                    "the changes to `{field}` cannot be merged. Choose a side, or edit it.",
                    "对 `{field}` 的修改无法合并，请选择其中一方，或手动编辑。"
                )
            }),
        }
    }
}

impl Workspace {
    /// One gesture, all or none.
    pub async fn settle(&self, author: &str, settlement: &Settlement, job: &Job) -> Result<Applied> {
        let mut settlement = settlement.clone();
        if let Some(id) = &mut settlement.sample {
            *id = self.stored_id(id).await?;
        }
        let plan = |catalog: &Catalog, log: &Log| {
            let decisions = settlement.decisions(catalog, log);
            if decisions.is_empty() {
                let error = input_error!(
                    "there is no such conflict, or it has changed since. Look at it again.",
                    "没有这样的冲突，或它已发生变化。请重新查看。"
                );
                return Err(error.coded(ErrorCode::NotFound));
            }
            decisions.into_iter().collect()
        };
        let batch = NewBatch::new(BatchKind::Edit, author);
        let Some(sample) = &settlement.sample else {
            return self.write_catalog(batch, job, |catalog| plan(catalog, &catalog.log)).await;
        };
        self.write(batch, std::slice::from_ref(sample), job, |catalog, log| {
            log.require_sample()?;
            plan(catalog, log)
        })
        .await
    }

    /// Like `settle`, throughout the workspace and whatever `sample` says. Conflicts that do not offer the choice stay
    /// open.
    pub async fn settle_all(&self, author: &str, settlement: &Settlement, job: &Job) -> Result<Applied> {
        let (mut db, catalog) = self.snapshot().await?;
        let in_conflict =
            matching_samples(&mut db, &catalog, &Query { queue: Queue::Conflicts, ..Query::default() }, job).await?;
        drop(db);
        let samples: Vec<String> = in_conflict.into_iter().map(|sample| sample.id).collect();
        let plan =
            |catalog: &Catalog, log: &Log| Ok(settlement.decisions(catalog, log).into_iter().flatten().collect());
        let plan_catalog = |catalog: &Catalog| plan(catalog, &catalog.log);
        self.write_with_catalog(NewBatch::new(BatchKind::Edit, author), &samples, job, plan, plan_catalog).await
    }
}
