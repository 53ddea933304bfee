//! The workspace's overview: its scheme, runs, counts and attributes.

use errata_metrics::prose::looks_like_code;
use serde::Serialize;
use ts_rs::TS;

use super::Conflict;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::features::scores::whole_totals;
use crate::model::scheme::Scheme;
use crate::model::stored::State;
use crate::model::{Judge, Kind, RULES_MODEL, Run, Status};
use crate::store::queries::samples::AttributeValue;
use crate::store::{MissingBatches, Snapshot, Workspace, lagging, queries};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Overview {
    pub path: String,
    pub name: String,
    pub scheme: Scheme,
    pub runs: Vec<RunInfo>,
    pub counts: Counts,
    /// The conflicts in the scheme and the runs. `counts` has the number of samples with a conflict.
    pub conflicts: Vec<Conflict>,
    /// How many samples' scores are still catching up with a large change.
    pub updating: usize,
    /// This copy lacks part of the set or of its history, as a share does.
    pub partial_copy: bool,
    /// Whether the labels seem to be prose, and not code.
    pub is_prose: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunInfo {
    pub name: String,
    pub prompt_group: String,
    pub diagnostic: bool,
    pub hidden: bool,
    pub judges: Vec<RunJudge>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunJudge {
    /// Names the judge within its run.
    pub key: String,
    pub judge: Judge,
    pub built_in: bool,
    pub primary: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Counts {
    pub total: i64,
    pub unreviewed: i64,
    pub approved: i64,
    pub rework: i64,
    pub rejected: i64,
    pub unlabelled: i64,
    pub conflicts: i64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Attribute {
    pub name: String,
    pub values: Vec<String>,
}

impl Workspace {
    pub async fn overview(&self) -> Result<Overview> {
        let (mut db, catalog) = self.snapshot().await?;
        let states = whole_totals(&mut db, &catalog).await?.states;
        let count = |state| states.get(&state).copied().unwrap_or(0);
        let [unreviewed, approved, rework, rejected] =
            [Status::Unreviewed, Status::Approved, Status::Rework, Status::Rejected]
                .map(|status| count(State::Is(status)));
        let total = unreviewed + approved + rework + rejected;
        let unlabelled = count(State::Unlabelled);
        let conflicts = count(State::Conflicted);
        Ok(Overview {
            path: self.path().display().to_string(),
            name: self.name(),
            scheme: catalog.scheme().clone(),
            runs: catalog.runs.iter().map(run_info).collect(),
            counts: Counts { total, unreviewed, approved, rework, rejected, unlabelled, conflicts },
            conflicts: super::conflicts::conflicts(&catalog, &catalog.log),
            updating: lagging(&mut db).await?,
            partial_copy: MissingBatches::read(&mut db).await?.any(),
            is_prose: is_prose(&mut db).await?,
        })
    }

    /// The run of this name, which may be in either Unicode form.
    pub async fn run_info(&self, name: &str) -> Result<RunInfo> {
        let (_, catalog) = self.snapshot().await?;
        Ok(run_info(catalog.run_named(name)?))
    }

    /// Each attribute with the values that samples have.
    pub async fn attributes(&self, job: &Job) -> Result<Vec<Attribute>> {
        let (mut db, _) = self.snapshot_for(job).await?;
        let all = queries::samples::attribute_values(&mut db).await?;
        let attribute = |of_one_name: &[AttributeValue]| Attribute {
            name: of_one_name[0].name.clone(),
            values: of_one_name.iter().map(|it| it.value.clone()).collect(),
        };
        Ok(all.chunk_by(|a, b| a.name == b.name).map(attribute).collect())
    }
}

/// It goes by the first samples alone, since the overview is read again after every edit.
async fn is_prose(db: &mut Snapshot) -> Result<bool> {
    let is_code = |(kind, label): (Kind, Option<String>)| match kind {
        Kind::Code => Some(true),
        Kind::Text => label.map(|label| looks_like_code(&label)),
        _ => None,
    };
    let votes: Vec<bool> = queries::samples::first_labels(db, 60).await?.into_iter().filter_map(is_code).collect();
    Ok(3 * votes.iter().filter(|&&is_code| is_code).count() <= votes.len())
}

fn run_info(run: &Run) -> RunInfo {
    let judge = |(key, judge): (&String, &Judge)| RunJudge {
        key: key.clone(),
        judge: judge.clone(),
        built_in: key == RULES_MODEL,
        primary: run.primary.as_ref() == Some(key),
    };
    RunInfo {
        name: run.name.clone(),
        prompt_group: run.prompt_group.clone(),
        diagnostic: run.diagnostic,
        hidden: run.hidden,
        judges: run.judges.iter().map(judge).collect(),
    }
}
