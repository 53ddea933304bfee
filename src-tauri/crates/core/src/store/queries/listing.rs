//! Lists of the samples that match a query or a filter.

use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::json;
use sqlx::FromRow;
use ts_rs::TS;

use super::filter_sql::{
    RESULTS, has, mean, push_among_touched, push_order, push_run_conditions, push_sample_conditions, with_scope,
};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::base::message::localised;
use crate::model::filter::{Filter, FilterTerm, Flag};
use crate::model::query::{Query, Queue, SortBy};
use crate::model::stored::{Cell, flag_bits};
use crate::model::{Catalog, Kind, Sample, Status};
use crate::store::{Snapshot, attributes_of, sample_flags};

/// How many samples one statement searches. A search reads every text, and can be cancelled only between statements.
const SEARCHED_AT_ONCE: i64 = 1000;

pub(crate) struct MatchingSample {
    pub id: String,
    pub status: Status,
    /// The names of the runs whose verdicts are stale. Only the stale queue reads them.
    pub stale_runs: Option<String>,
}

/// The samples that pass a filter and are not rejected, in import order.
pub(crate) async fn filtered_ids(
    db: &mut Snapshot,
    catalog: &Catalog,
    filter: &Filter,
    job: &Job,
) -> Result<Vec<String>> {
    let samples = matching_samples(db, catalog, &Query { filter: filter.clone(), ..Query::default() }, job).await?;
    Ok(samples.into_iter().filter(|sample| sample.status != Status::Rejected).map(|sample| sample.id).collect())
}

/// The samples that match a query, in its order. For a ranked queue, these are the candidates that are then ranked.
pub(crate) async fn matching_samples(
    db: &mut Snapshot,
    catalog: &Catalog,
    query: &Query,
    job: &Job,
) -> Result<Vec<MatchingSample>> {
    if !query.filter.searches() || !query.filter.ids.is_empty() {
        return select(db, catalog, query, None).await;
    }
    let is_in_import_order = query.sort == SortBy::Order && !query.descending;
    let wanted = match query.limit_before_ranking() {
        Some(limit) if is_in_import_order => limit as usize,
        _ => usize::MAX,
    };
    let found = search(db, catalog, query, wanted, job).await?;
    if is_in_import_order || found.is_empty() {
        return Ok(found);
    }
    // Sort what was found. Of the filter, only the runs and judges in scope still affect the order.
    let scope = query.filter.terms.iter().filter(|term| matches!(term, FilterTerm::Run(_) | FilterTerm::Judge(_)));
    let filter = Filter {
        ids: found.into_iter().map(|sample| sample.id).collect(),
        run: query.filter.run.clone(),
        judge: query.filter.judge.clone(),
        terms: scope.cloned().collect(),
        ..Filter::default()
    };
    select(db, catalog, &Query { filter, ..query.clone() }, None).await
}

/// The first `wanted` matches of a text search, in import order, found a range of positions at a time.
async fn search(
    db: &mut Snapshot,
    catalog: &Catalog,
    query: &Query,
    wanted: usize,
    job: &Job,
) -> Result<Vec<MatchingSample>> {
    let unsorted = Query { sort: SortBy::Order, descending: false, limit: None, ..query.clone() };
    let mut found = Vec::new();
    let mut from = i64::MIN;
    let mut unsearched = super::samples::count(db).await?;
    job.begin(localised!("Searching", "正在搜索"), unsearched);
    loop {
        let last = sqlx::query_scalar("SELECT position FROM sample WHERE position >= ? ORDER BY position LIMIT ?, 1");
        let last: Option<i64> = last.bind(from).bind(SEARCHED_AT_ONCE - 1).fetch_optional(db.connection()).await?;
        found.extend(select(db, catalog, &unsorted, Some(from..=last.unwrap_or(i64::MAX))).await?);
        let searched = unsearched.min(SEARCHED_AT_ONCE as usize);
        unsearched -= searched;
        job.advance(searched)?;
        match last {
            Some(last) if found.len() < wanted => from = last + 1,
            _ => break,
        }
    }
    found.truncate(wanted);
    Ok(found)
}

/// Runs a query as one statement, over all samples or over a range of positions.
async fn select(
    db: &mut Snapshot,
    catalog: &Catalog,
    query: &Query,
    positions: Option<RangeInclusive<i64>>,
) -> Result<Vec<MatchingSample>> {
    let mut sql = with_scope(catalog, &query.filter)?;
    let stale_runs = format!("(SELECT group_concat(scope.name, ', ') {RESULTS} WHERE {})", has(Flag::Stale));
    let in_the_set_and = |flag| format!("s.status <> 'rejected' AND s.flags & {}", flag_bits([flag]));
    // The whole list comes as one row, since passing a row between threads costs more than finding it.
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
        Queue::Drafts => in_the_set_and(Flag::ModelMade),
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

    let (ids, statuses, stale_runs): (String, String, String) =
        sql.push(")").build_query_as().fetch_one(db.connection()).await?;
    let ids: Vec<String> = from_json(&ids)?;
    let statuses: Vec<Status> = from_json(&statuses)?;
    let stale_runs: Vec<Option<String>> = from_json(&stale_runs)?;
    let columns = ids.into_iter().zip(statuses).zip(stale_runs);
    Ok(columns.map(|((id, status), stale_runs)| MatchingSample { id, status, stale_runs }).collect())
}

/// Whether every run, judge, category and difficulty that a filter names exists.
pub(crate) fn is_valid_filter(catalog: &Catalog, filter: &Filter) -> bool {
    with_scope(catalog, filter).and_then(|mut sql| push_sample_conditions(&mut sql, catalog, filter)).is_ok()
}

/// The ids of those of `samples` that pass a filter, in import order. Each sample is tested as it is given, which may
/// be as it was at a version. Conditions on results look at today's results.
pub(crate) async fn passing(
    db: &mut Snapshot,
    catalog: &Catalog,
    filter: &Filter,
    samples: &[(String, Sample)],
) -> Result<Vec<String>> {
    let row = |(id, sample): &(String, Sample)| {
        let Cell { category, difficulty, .. } = Cell::of(catalog.scheme(), sample);
        json!([id, category, difficulty, sample.status, sample_flags(sample), attributes_of(sample), sample.label])
    };
    let mut sql = with_scope(catalog, filter)?;
    sql.push(
        "SELECT s.id FROM (SELECT position, sample.id, value ->> 1 AS category, value ->> 2 AS difficulty,
         value ->> 3 AS status, value ->> 4 AS flags, value ->> 5 AS attributes, value ->> 6 AS label FROM json_each(",
    );
    sql.push_bind(to_json(&samples.iter().map(row).collect::<Vec<_>>()));
    sql.push(") CROSS JOIN sample ON sample.id = value ->> 0) s WHERE TRUE");
    push_sample_conditions(&mut sql, catalog, filter)?;
    push_run_conditions(&mut sql, catalog, filter);
    Ok(sql.push(" ORDER BY s.position").build_query_scalar().fetch_all(db.connection()).await?)
}

/// One row of the sample table. `severe`, `stale` and `overridden` count runs.
#[derive(Clone, Debug, Serialize, TS, FromRow)]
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
    /// This and the next three are those of `PageFigures`.
    pub text_edit: Option<f64>,
    pub table_teds: Option<f64>,
    pub formula_cdm: Option<f64>,
    pub read_order_edit: Option<f64>,
    pub severe: u32,
    pub stale: u32,
    pub overridden: u32,
    pub conflicts: bool,
    pub model_made: bool,
}

/// The table's rows for these samples, in the order of `ids`. Scores and counts are over the runs and judges that
/// `scope` names.
pub(crate) async fn table_rows(
    db: &mut Snapshot,
    catalog: &Catalog,
    scope: &Filter,
    ids: &[String],
) -> Result<Vec<Row>> {
    let mut sql = with_scope(catalog, scope)?;
    let count = |flag| format!("(SELECT count(*) {RESULTS} WHERE {})", has(flag));
    let model_made = flag_bits([Flag::ModelMade]);
    let figures = ["score", "ned", "text_edit", "table_teds", "formula_cdm", "read_order_edit"];
    let figures = figures.map(|column| format!("{} AS {column}", mean(column))).join(", ");
    let [severe, stale, overridden] = [Flag::Severe, Flag::Stale, Flag::Overridden].map(count);
    sql.push(format!(
        "SELECT s.id, coalesce(s.sha256, '') AS image_version, s.label, nullif(s.category, '') AS category,
                nullif(s.difficulty, '') AS difficulty, s.status, s.conflicts, s.flags & {model_made} > 0 AS model_made,
                s.kind, {figures},
                {severe} AS severe, {stale} AS stale, {overridden} AS overridden FROM json_each("
    ));
    sql.push_bind(to_json(ids)).push(") AS wanted CROSS JOIN sample s ON s.id = wanted.value ORDER BY wanted.key");
    Ok(sql.build_query_as().fetch_all(db.connection()).await?)
}
