//! Queues and the sample table.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sqlx::SqliteConnection;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::base::message::{Localised, localised};
use crate::model::filter::{Filter, FilterTerm, Flag};
use crate::model::{Catalog, Kind, Status};
use crate::store::filter_sql::{
    RESULTS, has, mean, push_among_touched, push_order, push_run_conditions, push_sample_conditions, with_scope,
};
use crate::store::{Workspace, flag_bits, read_local, write_local};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Queue {
    #[default]
    All,
    Suspects,
    Stale,
    Conflicts,
    Proposals,
    SpotCheck,
    /// Those on which the runs agree most come first.
    Unlabelled,
    /// Doubtful verdicts, those that would move a score or a rank most first.
    Verdicts,
    /// Drawn verdicts that wait for a person.
    Audit,
}

/// `score` and `ned` are the filter's run's, else the mean over the runs shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SortBy {
    #[default]
    Order,
    Id,
    Label,
    Category,
    Difficulty,
    Status,
    Score,
    Ned,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Query {
    #[ts(as = "Option<Queue>")]
    pub queue: Queue,
    #[ts(as = "Option<Filter>")]
    pub filter: Filter,
    #[ts(as = "Option<SortBy>")]
    pub sort: SortBy,
    #[ts(as = "Option<bool>")]
    pub descending: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Listed {
    pub id: String,
    pub status: Status,
    pub reason: Option<Localised>,
}

/// As much of a queue as its query's limit allows, and the length of the whole.
#[derive(Clone, Debug, Serialize, TS)]
pub struct FirstPage {
    pub listed: Vec<Listed>,
    pub total: usize,
}

/// `severe`, `stale` and `overridden` count runs.
#[derive(Clone, Debug, Serialize, TS, sqlx::FromRow)]
pub struct Row {
    pub id: String,
    pub kind: Kind,
    pub image_version: String,
    pub label: Option<String>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    pub status: Status,
    pub score: Option<f64>,
    pub ned: Option<f64>,
    pub severe: u32,
    pub stale: u32,
    pub overridden: u32,
    pub conflicts: bool,
    pub model_made: bool,
}

/// Where reviewing was left.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Place {
    pub query: Query,
    pub sample: Option<String>,
}

const PLACE: &str = "place";
/// A search reads every text, and one that nobody waits for any more can stop only between two statements.
const SEARCHED_AT_ONCE: i64 = 1000;

impl Workspace {
    pub async fn list(&self, query: &Query) -> Result<Vec<Listed>> {
        let (mut db, catalog) = self.snapshot().await?;
        self.list_in(&mut db, &catalog, query).await
    }

    pub async fn first_page(&self, query: &Query) -> Result<FirstPage> {
        let mut listed = self.list(&Query { limit: None, ..query.clone() }).await?;
        let total = listed.len();
        listed.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(FirstPage { listed, total })
    }

    pub(super) async fn list_in(
        &self,
        db: &mut SqliteConnection,
        catalog: &Catalog,
        query: &Query,
    ) -> Result<Vec<Listed>> {
        let mut listed = select(db, catalog, query).await?;
        let ids: Vec<String> = listed.iter().filter(|_| query.queue.is_ranked()).map(|row| row.id.clone()).collect();
        let runs = query.filter.runs(catalog)?;
        let ranking = match query.queue {
            Queue::Suspects => self.rank_suspects(db, catalog, &ids).await?,
            Queue::Unlabelled => self.rank_unlabelled(db, catalog, &ids).await?,
            Queue::Verdicts => self.rank_verdicts(db, catalog, &runs, &ids).await?,
            Queue::Audit => crate::features::audit::waiting(db, catalog, &runs).await?,
            Queue::SpotCheck => crate::features::spot_check::waiting(db, catalog).await?,
            Queue::Conflicts => {
                let ids: Vec<String> = listed.iter().map(|row| row.id.clone()).collect();
                let reason = |log: &crate::model::log::Log| Ok(Some(super::conflicts::reason(catalog, log)));
                let reasons = crate::store::scan(db, &ids, &crate::Job::default(), reason).await?;
                listed.iter_mut().zip(reasons).for_each(|(row, reason)| row.reason = reason);
                return Ok(listed);
            }
            Queue::All | Queue::Stale | Queue::Proposals => return Ok(listed),
        };
        let mut ranking: HashMap<String, _> =
            ranking.into_iter().enumerate().map(|(rank, (id, reason))| (id, (rank, Some(reason)))).collect();
        listed.retain_mut(|row| ranking.get_mut(&row.id).map(|(_, reason)| row.reason = reason.take()).is_some());
        if query.sort == SortBy::Order {
            listed.sort_by_key(|row| ranking[&row.id].0);
            if query.descending {
                listed.reverse();
            }
        }
        listed.truncate(query.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(listed)
    }

    /// In the order of `ids`. Scores and counts are those of `run`, else of all runs shown.
    pub async fn rows(&self, ids: &[String], run: Option<&str>, judge: Option<&str>) -> Result<Vec<Row>> {
        let (mut db, catalog) = self.snapshot().await?;
        let scope = Filter { run: run.map(str::to_owned), judge: judge.map(str::to_owned), ..Filter::default() };
        let mut sql = with_scope(&catalog, &scope)?;
        let count = |flag| format!("(SELECT count(*) {RESULTS} WHERE {})", has(flag));
        let model_made = flag_bits([Flag::ModelMade]);
        let [severe, stale, overridden] = [Flag::Severe, Flag::Stale, Flag::Overridden].map(count);
        sql.push(format!(
            "SELECT s.id, coalesce(s.sha256, '') AS image_version, s.label, nullif(s.category, '') AS category,
                    nullif(s.difficulty, '') AS difficulty, s.status, s.conflicts, s.flags & {model_made} > 0 AS model_made,
                    s.kind, {} AS score, {} AS ned,
                    {severe} AS severe, {stale} AS stale, {overridden} AS overridden FROM json_each(",
            mean("score"),
            mean("ned"),
        ));
        sql.push_bind(to_json(ids)).push(") AS wanted CROSS JOIN sample s ON s.id = wanted.value ORDER BY wanted.key");
        Ok(sql.build_query_as().fetch_all(&mut *db).await?)
    }

    /// None at first, and once the place names a run or a category that is gone.
    pub async fn place(&self) -> Result<Option<Place>> {
        let (mut db, catalog) = self.snapshot().await?;
        let still_holds = |Place { query: Query { filter, .. }, .. }: &Place| {
            let sql = with_scope(&catalog, filter);
            sql.and_then(|mut sql| push_sample_conditions(&mut sql, &catalog, filter)).is_ok()
        };
        Ok(read_local(&mut db, PLACE).await?.filter(still_holds))
    }

    pub async fn set_place(&self, place: &Place) -> Result<()> {
        let mut db = self.begin_write().await?;
        write_local(&mut db, PLACE, place).await?;
        Ok(db.commit().await?)
    }
}

impl Queue {
    /// Its order, and who is in it, take more than SQL to work out.
    pub(crate) fn is_ranked(self) -> bool {
        matches!(self, Self::Suspects | Self::SpotCheck | Self::Unlabelled | Self::Verdicts | Self::Audit)
    }
}

/// The samples that pass a filter and are not rejected, in import order.
pub(crate) async fn filtered_ids(db: &mut SqliteConnection, catalog: &Catalog, filter: &Filter) -> Result<Vec<String>> {
    let listed = select(db, catalog, &Query { filter: filter.clone(), ..Query::default() }).await?;
    Ok(listed.into_iter().filter(|row| row.status != Status::Rejected).map(|row| row.id).collect())
}

async fn select(db: &mut SqliteConnection, catalog: &Catalog, query: &Query) -> Result<Vec<Listed>> {
    if !query.filter.searches() || !query.filter.ids.is_empty() {
        return select_within(db, catalog, query, None).await;
    }
    let unsorted = Query { sort: SortBy::Order, descending: false, limit: None, ..query.clone() };
    let is_in_order = query.sort == SortBy::Order && !query.descending;
    let wanted = query.limit.filter(|_| is_in_order && !query.queue.is_ranked()).map_or(usize::MAX, |n| n as usize);
    let (mut found, mut from) = (Vec::new(), i64::MIN);
    loop {
        let last = sqlx::query_scalar("SELECT position FROM sample WHERE position >= ? ORDER BY position LIMIT ?, 1");
        let last: Option<i64> = last.bind(from).bind(SEARCHED_AT_ONCE - 1).fetch_optional(&mut *db).await?;
        found.extend(select_within(db, catalog, &unsorted, Some(from..=last.unwrap_or(i64::MAX))).await?);
        match last.filter(|_| found.len() < wanted) {
            Some(last) => from = last + 1,
            None => break,
        }
    }
    if is_in_order || found.is_empty() {
        found.truncate(wanted);
        return Ok(found);
    }
    // These have passed, and only their order still depends on the runs in scope.
    let scope = query.filter.terms.iter().filter(|term| matches!(term, FilterTerm::Run(_) | FilterTerm::Judge(_)));
    let filter = Filter { ids: found.into_iter().map(|row| row.id).collect(), ..Filter::default() };
    let filter = Filter {
        run: query.filter.run.clone(),
        judge: query.filter.judge.clone(),
        terms: scope.cloned().collect(),
        ..filter
    };
    select_within(db, catalog, &Query { filter, ..query.clone() }, None).await
}

async fn select_within(
    db: &mut SqliteConnection,
    catalog: &Catalog,
    query: &Query,
    positions: Option<RangeInclusive<i64>>,
) -> Result<Vec<Listed>> {
    let mut sql = with_scope(catalog, &query.filter)?;
    let stale_runs = format!("(SELECT group_concat(scope.name, ', ') {RESULTS} WHERE {})", has(Flag::Stale));
    let in_the_set_and = |flag| format!("s.status <> 'rejected' AND s.flags & {}", flag_bits([flag]));
    // As one row, since each row costs more to hand over than to find.
    sql.push("SELECT json_group_array(id), json_group_array(status), json_group_array(runs) FROM (");
    sql.push("SELECT s.id, s.status, ").push(if query.queue == Queue::Stale { &stale_runs } else { "NULL" });
    sql.push(" AS runs FROM sample s WHERE ").push(match query.queue {
        Queue::All | Queue::SpotCheck => "TRUE".into(),
        Queue::Verdicts | Queue::Audit => "s.status <> 'rejected'".into(),
        Queue::Stale => "s.status <> 'rejected' AND runs IS NOT NULL".into(),
        Queue::Conflicts => "s.conflicts".into(),
        Queue::Suspects => in_the_set_and(Flag::Labelled),
        Queue::Proposals => in_the_set_and(Flag::Proposed),
        Queue::Unlabelled => in_the_set_and(Flag::Unlabelled),
    });
    if let Some(positions) = positions {
        sql.push(" AND s.position BETWEEN ").push_bind(*positions.start()).push(" AND ").push_bind(*positions.end());
    }
    if query.queue == Queue::Stale {
        push_among_touched(&mut sql, &query.filter);
    }
    push_sample_conditions(&mut sql, catalog, &query.filter)?;
    push_run_conditions(&mut sql, catalog, &query.filter);
    push_order(&mut sql, catalog, query);

    let (ids, statuses, runs): (String, String, String) = sql.push(")").build_query_as().fetch_one(db).await?;
    let (ids, statuses, runs): (Vec<String>, Vec<Status>, Vec<_>) =
        (from_json(&ids)?, from_json(&statuses)?, from_json(&runs)?);
    let reason = |runs: Option<String>| match query.queue {
        Queue::Proposals => Some(localised!("a revised label is proposed", "有待处理的修订建议")),
        _ => runs.map(|runs| localised!("stale: {runs}", "已过期：{runs}")),
    };
    Ok(ids
        .into_iter()
        .zip(statuses)
        .zip(runs)
        .map(|((id, status), runs)| Listed { id, status, reason: reason(runs) })
        .collect())
}
