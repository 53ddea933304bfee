//! Queues and the sample table. Users' text reaches SQL only as a bound value.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::{QueryBuilder, Sqlite, SqliteConnection};
use ts_rs::TS;

use super::{Filter, Flag, SearchIn};
use crate::error::{Result, bad};
use crate::log::to_json;
use crate::message::{Localised, say};
use crate::model::{Catalog, Run, Status};
use crate::store::{Workspace, flag_bits, read_local, unattempted_flags, write_local};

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

/// `severe`, `stale` and `overridden` count runs.
#[derive(Clone, Debug, Serialize, TS, sqlx::FromRow)]
pub struct Row {
    pub id: String,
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

type Sql = QueryBuilder<Sqlite>;

/// Each run in scope beside its result for the sample `s`, if it has one.
const RESULTS: &str =
    " FROM scope LEFT JOIN result r ON r.sample = s.position AND r.run = scope.run AND r.judge = scope.judge ";
const FLAGS: &str = "coalesce(r.flags, scope.unattempted)";
const PLACE: &str = "place";

impl Workspace {
    pub async fn list(&self, query: &Query) -> Result<Vec<Listed>> {
        let (mut db, catalog) = self.snapshot().await?;
        let mut listed = select(&mut db, &catalog, query).await?;
        let ids: Vec<String> = listed.iter().filter(|_| query.queue.is_ranked()).map(|row| row.id.clone()).collect();
        let ranking = match query.queue {
            Queue::Suspects => self.rank_suspects(&mut db, &catalog, &ids).await?,
            Queue::Unlabelled => self.rank_unlabelled(&mut db, &catalog, &ids).await?,
            Queue::SpotCheck => crate::spot_check::waiting(&mut db, &catalog).await?,
            Queue::All | Queue::Stale | Queue::Conflicts | Queue::Proposals => return Ok(listed),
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
        let mut sql = with_scope(&catalog, run, judge)?;
        let count = |flag| format!("(SELECT count(*) {RESULTS} WHERE {})", has(flag));
        let model_made = flag_bits([Flag::ModelMade]);
        let [severe, stale, overridden] = [Flag::Severe, Flag::Stale, Flag::Overridden].map(count);
        sql.push(format!(
            "SELECT s.id, coalesce(s.sha256, '') AS image_version, s.label, nullif(s.category, '') AS category,
                    nullif(s.difficulty, '') AS difficulty, s.status, s.conflicts, s.flags & {model_made} > 0 AS model_made,
                    {} AS score, {} AS ned,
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
            let sql = with_scope(&catalog, filter.run.as_deref(), filter.judge.as_deref());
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
    fn is_ranked(self) -> bool {
        matches!(self, Self::Suspects | Self::SpotCheck | Self::Unlabelled)
    }
}

/// The samples that pass a filter and are not rejected, in import order.
pub(crate) async fn filtered_ids(db: &mut SqliteConnection, catalog: &Catalog, filter: &Filter) -> Result<Vec<String>> {
    let listed = select(db, catalog, &Query { filter: filter.clone(), ..Query::default() }).await?;
    Ok(listed.into_iter().filter(|row| row.status != Status::Rejected).map(|row| row.id).collect())
}

async fn select(db: &mut SqliteConnection, catalog: &Catalog, query: &Query) -> Result<Vec<Listed>> {
    let mut sql = with_scope(catalog, query.filter.run.as_deref(), query.filter.judge.as_deref())?;
    let stale_runs = format!("(SELECT group_concat(scope.name, ', ') {RESULTS} WHERE {})", has(Flag::Stale));
    let in_the_set_and = |flag| format!("s.status <> 'rejected' AND s.flags & {}", flag_bits([flag]));
    sql.push("SELECT s.id, s.status, ").push(if query.queue == Queue::Stale { &stale_runs } else { "NULL" });
    sql.push(" AS runs FROM sample s WHERE ").push(match query.queue {
        Queue::All | Queue::SpotCheck => "TRUE".into(),
        Queue::Stale => "s.status <> 'rejected' AND runs IS NOT NULL".into(),
        Queue::Conflicts => "s.conflicts".into(),
        Queue::Suspects => in_the_set_and(Flag::Labelled),
        Queue::Proposals => in_the_set_and(Flag::Proposed),
        Queue::Unlabelled => in_the_set_and(Flag::Unlabelled),
    });
    push_sample_conditions(&mut sql, catalog, &query.filter)?;
    push_run_conditions(&mut sql, catalog, &query.filter);
    push_order(&mut sql, catalog, query);

    let rows: Vec<(String, Status, Option<String>)> = sql.build_query_as().fetch_all(db).await?;
    let reason = |runs: Option<String>| match query.queue {
        Queue::Conflicts => Some(say!("two values disagree", "存在相互冲突的值")),
        Queue::Proposals => Some(say!("a revised label is proposed", "有待处理的修订建议")),
        _ => runs.map(|runs| say!("stale: {runs}", "已过期：{runs}")),
    };
    Ok(rows.into_iter().map(|(id, status, runs)| Listed { id, status, reason: reason(runs) }).collect())
}

fn has(flag: Flag) -> String {
    format!("{FLAGS} & {}", flag_bits([flag]))
}

fn mean(column: &str) -> String {
    format!("(SELECT avg(r.{column}) {RESULTS})")
}

/// Starts a query with the table `scope`: the runs, and the judge of each, that conditions on results look at.
fn with_scope(catalog: &Catalog, run: Option<&str>, judge: Option<&str>) -> Result<Sql> {
    let mut runs: Vec<&Run> = match run {
        Some(name) => vec![catalog.run_named(name)?],
        None => catalog.shown_runs().collect(),
    };
    if let Some(key) = judge {
        runs.retain(|run| run.judges.contains_key(key));
        if runs.is_empty() {
            return Err(bad!("there is no judge `{key}`. `errata run` lists each run's judges.", "没有评判 `{key}`。"));
        }
    }
    let entry = |run: &&Run| {
        let second_opinion = judge.filter(|&key| run.primary.as_deref() != Some(key));
        json!([run.id, run.name, second_opinion.unwrap_or_default(), unattempted_flags(run)])
    };
    let mut sql = Sql::new(
        "WITH scope (run, name, judge, unattempted) AS MATERIALIZED
         (SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(",
    );
    sql.push_bind(to_json(&runs.iter().map(entry).collect::<Vec<_>>())).push(")) ");
    Ok(sql)
}

fn push_one_of(sql: &mut Sql, column: &str, values: &[impl Serialize]) {
    if !values.is_empty() {
        sql.push(format!(" AND {column} IN (SELECT value FROM json_each(")).push_bind(to_json(values)).push("))");
    }
}

fn push_sample_conditions(sql: &mut Sql, catalog: &Catalog, filter: &Filter) -> Result<()> {
    let scheme = catalog.scheme();
    let spelled = |written: &[String], find: &dyn Fn(&str) -> Option<String>| {
        let known = |id: &String| {
            let found = if id.is_empty() { Some(String::new()) } else { find(id) };
            found.ok_or_else(|| {
                bad!("the scheme has no `{id}`. Check the filter.", "方案中没有 `{id}`，请检查筛选条件。")
            })
        };
        written.iter().map(known).collect::<Result<Vec<_>>>()
    };
    push_one_of(sql, "s.category", &spelled(&filter.categories, &|id| Some(scheme.category(id)?.id.clone()))?);
    push_one_of(sql, "s.difficulty", &spelled(&filter.difficulties, &|id| Some(scheme.difficulty(id)?.id.clone()))?);
    push_one_of(sql, "s.status", &filter.statuses);
    push_one_of(sql, "s.id", &filter.ids);
    let flags = flag_bits(filter.flags.iter().copied().filter(|flag| flag.is_of_the_sample()));
    sql.push(format!(" AND s.flags & {flags} = {flags}"));
    for (name, value) in &filter.attributes {
        sql.push(if value.is_empty() { " AND NOT" } else { " AND" });
        sql.push(" EXISTS (SELECT 1 FROM json_each(s.attributes) a, json_each(a.value) v WHERE a.key = ")
            .push_bind(name);
        sql.push(" AND ").push_bind(value).push(" IN ('', v.value))");
    }
    for name in &filter.common_to {
        sql.push(" AND EXISTS (SELECT 1 FROM result WHERE sample = s.position AND prediction IS NOT NULL AND run = ");
        sql.push_bind(&catalog.run_named(name)?.id).push(")");
    }
    if let Some(text) = filter.text.as_deref().filter(|text| !text.is_empty()) {
        push_search(sql, text, filter.search_in.unwrap_or_default())?;
    }
    Ok(())
}

/// A scan, not an index: trigrams cannot find a word of two Chinese characters.
fn push_search(sql: &mut Sql, text: &str, within: SearchIn) -> Result<()> {
    const LONGEST: usize = 2000;
    if text.chars().count() > LONGEST {
        return Err(bad!("a search can have {LONGEST} characters at most.", "搜索内容最多 {LONGEST} 个字符。"));
    }
    let pattern = format!("(?i){}", regex::escape(text));
    sql.push(" AND (FALSE");
    if within == SearchIn::Both {
        sql.push(" OR s.id REGEXP ").push_bind(&pattern);
    }
    if within != SearchIn::Predictions {
        sql.push(" OR coalesce(s.label, '') REGEXP ").push_bind(&pattern);
    }
    if within != SearchIn::Labels {
        sql.push(
            " OR EXISTS (SELECT 1 FROM scope CROSS JOIN result r ON r.sample = s.position AND r.run = scope.run AND r.judge = ''
                         CROSS JOIN edit ON edit.seq = r.prediction WHERE coalesce(edit.value ->> 'text', '') REGEXP ",
        );
        sql.push_bind(&pattern).push(")");
    }
    sql.push(")");
    Ok(())
}

fn push_run_conditions(sql: &mut Sql, catalog: &Catalog, filter: &Filter) {
    let flags = flag_bits(filter.flags.iter().copied().filter(|flag| !flag.is_of_the_sample()));
    if flags == 0 && filter.tags.is_empty() && filter.score_min.is_none() && filter.score_max.is_none() {
        return;
    }
    sql.push(format!(" AND EXISTS (SELECT 1 {RESULTS} WHERE {FLAGS} & {flags} = {flags}"));
    if !filter.tags.is_empty() {
        let scheme = catalog.scheme();
        let tags: Vec<&String> = filter.tags.iter().map(|tag| scheme.tag(tag).map_or(tag, |known| &known.id)).collect();
        sql.push(" AND (EXISTS (SELECT 1 FROM json_each(r.tags) tag WHERE TRUE");
        push_one_of(sql, "tag.value", &tags);
        sql.push(if tags.contains(&&scheme.missing_tag) {
            format!(") OR {})", has(Flag::Missing))
        } else {
            "))".into()
        });
    }
    for (comparison, bound) in [(" AND r.score >= ", filter.score_min), (" AND r.score <= ", filter.score_max)] {
        if let Some(bound) = bound {
            sql.push(comparison).push_bind(bound);
        }
    }
    sql.push(")");
}

fn push_order(sql: &mut Sql, catalog: &Catalog, query: &Query) {
    let scheme = catalog.scheme();
    let mut as_listed = |column: &str, ids: String| {
        sql.push(" ORDER BY (SELECT key FROM json_each(").push_bind(ids).push(format!(") WHERE value = {column})"));
    };
    match query.sort {
        SortBy::Category => {
            as_listed("s.category", to_json(&scheme.categories.iter().map(|each| &each.id).collect::<Vec<_>>()))
        }
        SortBy::Difficulty => {
            as_listed("s.difficulty", to_json(&scheme.difficulties.iter().map(|each| &each.id).collect::<Vec<_>>()))
        }
        SortBy::Status => {
            as_listed("s.status", to_json(&[Status::Unreviewed, Status::Rework, Status::Approved, Status::Rejected]))
        }
        SortBy::Order => _ = sql.push(" ORDER BY s.position"),
        SortBy::Id => _ = sql.push(" ORDER BY s.id COLLATE natural_order"),
        SortBy::Label => _ = sql.push(" ORDER BY s.label"),
        SortBy::Score => _ = sql.push(format!(" ORDER BY {}", mean("score"))),
        SortBy::Ned => _ = sql.push(format!(" ORDER BY {}", mean("ned"))),
    }
    sql.push(if query.descending { " DESC" } else { "" }).push(" NULLS LAST, s.position LIMIT ");
    sql.push_bind(query.limit.filter(|_| !query.queue.is_ranked()).map_or(-1, i64::from));
}
