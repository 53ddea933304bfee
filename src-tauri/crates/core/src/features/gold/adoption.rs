//! Making a judge the primary one of every run that is shown.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::features::scores::{Coverage, Tallies};
use crate::model::log::{BatchKind, Field};
use crate::model::{Catalog, Judge, RULES_MODEL, Run};
use crate::store::{NewBatch, Workspace};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Adoption {
    /// How many predictions the judge has yet to mark. Nothing is changed unless this is 0.
    pub unjudged: usize,
}

impl Workspace {
    /// Finds a judge by its key, or by its model if no other judge has that.
    pub async fn judge_named(&self, name: &str) -> Result<Judge> {
        let (_, catalog) = self.snapshot().await?;
        let mut judges = BTreeMap::from([(RULES_MODEL.to_owned(), Judge::built_in())]);
        judges.extend(catalog.shown_runs().flat_map(|run| run.judges.clone()));
        let of_model = Vec::from_iter(judges.values().filter(|judge| judge.model == name));
        let found = judges.get(name).or(of_model.first().copied().filter(|_| of_model.len() == 1));
        found.cloned().ok_or_else(|| {
            let known = Vec::from_iter(judges.keys().map(String::as_str)).join(", ");
            input_error!(
                "`{name}` is not the name of one judge. The judges are: {known}.",
                "`{name}` 不能唯一确定一个评审。现有评审：{known}。"
            )
        })
    }

    /// Adopts a judge that needs no more calls: the built-in one, or one that has marked every prediction.
    /// `JudgeTask::adopt` is for any other.
    pub async fn adopt_judge(&self, author: &str, judge: &Judge, job: &Job) -> Result<Adoption> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let is_built_in = *judge == Judge::built_in();
        if is_built_in {
            catalog.scheme().require_measures()?;
        }
        let tallies = Tallies::stored(&mut db, &catalog, false).await?;
        drop(db);
        let lacking = |run: &Run| {
            let judged = run.key_of(judge).map_or(0, |key| Coverage::of(&tallies, run, key).answered);
            (Coverage::of(&tallies, run, "").answered - judged).max(0) as usize
        };
        let unjudged = if is_built_in { 0 } else { catalog.shown_runs().map(lacking).sum() };
        let plan = |catalog: &Catalog| {
            let mut edits = Vec::new();
            for run in catalog.shown_runs() {
                if is_built_in {
                    edits.extend(catalog.log.set(Field::Judge(RULES_MODEL.into()).of(&run.id), judge));
                }
                let key = if is_built_in { Some(RULES_MODEL) } else { run.key_of(judge).map(String::as_str) };
                edits.extend(key.and_then(|key| catalog.log.set(Field::PrimaryJudge.of(&run.id), key)));
            }
            Ok(edits)
        };
        if unjudged == 0 {
            self.write_catalog(NewBatch::new(BatchKind::Edit, author), job, plan).await?;
        }
        Ok(Adoption { unjudged })
    }
}
