//! Building the SQL of a filter and a sort order. Users' text reaches it only as a bound value.
//!
//! In every fragment `s` is the sample, `r` is one of its results, and `scope` is the table that `with_scope` makes.

use errata_metrics::canonical::{search_pattern, spellings};
use serde::Serialize;
use serde_json::json;
use sqlx::{QueryBuilder, Sqlite};

use crate::base::error::{Result, input_error};
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::model::filter::{Filter, FilterTerm, Flag, SearchIn};
use crate::model::query::{Query, SortBy};
use crate::model::stored::flag_bits;
use crate::model::{Catalog, Status};
use crate::store::unattempted_flags;

type Sql = QueryBuilder<Sqlite>;

/// Joins each run in scope with its result for the sample, if it has one.
pub(super) const RESULTS: &str =
    " FROM scope LEFT JOIN result r ON r.sample = s.position AND r.run = scope.run AND r.judge = scope.judge ";

/// An expression for the result's flags, with defaults where there is no result. Where only a second opinion is
/// missing, the flags that need no judge are taken from the primary result.
fn result_flags() -> String {
    let of_text = flag_bits([Flag::Unpredicted, Flag::Inexact, Flag::Empty, Flag::Refusal, Flag::Loop, Flag::CutShort]);
    let primary = "SELECT flags FROM result WHERE sample = s.position AND run = scope.run AND judge = ''";
    format!(
        "coalesce(r.flags, iif(scope.judge = '', NULL, (scope.unattempted & ~{of_text}) | ({of_text} & ({primary}))), scope.unattempted)"
    )
}

/// A condition: the result has this flag.
pub(super) fn has(flag: Flag) -> String {
    format!("{} & {}", result_flags(), flag_bits([flag]))
}

/// An expression for the mean of a column over the sample's results in scope.
pub(super) fn mean(column: &str) -> String {
    format!("(SELECT avg(r.{column}) {RESULTS})")
}

/// Starts a query with the table `scope`: the runs, and the judge of each, that conditions on results look at.
pub(super) fn with_scope(catalog: &Catalog, filter: &Filter) -> Result<Sql> {
    let runs = filter.runs(catalog)?;
    let mut entries = Vec::new();
    let judges = filter.judge_keys().map_or(vec![None], |keys| keys.into_iter().map(Some).collect());
    for judge in &judges {
        let judged =
            Vec::from_iter(runs.iter().filter(|run| judge.as_ref().is_none_or(|key| run.judges.contains_key(key))));
        if judged.is_empty()
            && let Some(key) = judge
        {
            return Err(input_error!(
                "there is no judge `{key}`. The Runs screen lists each run's judges.",
                "没有评审 `{key}`。各模型的评审列在“模型”页中。"
            )
            .on_command_line(localised!(
                "there is no judge `{key}`. `errata run` lists each run's judges.",
                "没有评审 `{key}`。"
            )));
        }
        for run in judged {
            let second_opinion = judge.as_deref().filter(|&key| run.primary.as_deref() != Some(key));
            entries.push(json!([run.id, run.name, second_opinion.unwrap_or_default(), unattempted_flags(run)]));
        }
    }
    let mut sql = Sql::new(
        "WITH scope (run, name, judge, unattempted) AS MATERIALIZED
         (SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(",
    );
    sql.push_bind(to_json(&entries)).push(")) ");
    Ok(sql)
}

fn push_one_of(sql: &mut Sql, column: &str, values: &[impl Serialize]) {
    sql.push(format!(" AND {column} IN (SELECT value FROM json_each(")).push_bind(to_json(values)).push("))");
}

/// Adds the condition that an attribute has one of these values. The empty value matches a sample without the
/// attribute.
fn push_attribute(sql: &mut Sql, name: &str, values: &[String]) {
    let push_has = |sql: &mut Sql, values: Option<Vec<String>>| {
        sql.push("EXISTS (SELECT 1 FROM json_each(s.attributes) a, json_each(a.value) v WHERE TRUE");
        push_one_of(sql, "a.key", &Vec::from_iter(spellings(name)));
        if let Some(values) = values {
            push_one_of(sql, "v.value", &values);
        }
        sql.push(")");
    };
    push_has(sql.push(" AND ("), Some(values.iter().flat_map(|value| spellings(value)).collect()));
    if values.iter().any(String::is_empty) {
        push_has(sql.push(" OR NOT "), None);
    }
    sql.push(")");
}

/// Adds the filter's conditions on the sample itself. Fails if it names something that the catalog lacks.
pub(super) fn push_sample_conditions(sql: &mut Sql, catalog: &Catalog, filter: &Filter) -> Result<()> {
    let scheme = catalog.scheme();
    let spelled = |written: &[String], find: &dyn Fn(&str) -> Option<String>| {
        let known = |id: &String| {
            let found = if id.is_empty() { Some(String::new()) } else { find(id) };
            found.ok_or_else(|| {
                input_error!("the scheme has no `{id}`. Check the filter.", "方案中没有 `{id}`，请检查筛选条件。")
            })
        };
        written.iter().map(known).collect::<Result<Vec<_>>>()
    };
    let flags = flag_bits(filter.flags.iter().copied().filter(|flag| flag.is_of_the_sample()));
    sql.push(format!(" AND s.flags & {flags} = {flags}"));
    if !filter.withheld.is_empty() {
        sql.push(" AND s.id NOT IN (SELECT value FROM json_each(").push_bind(to_json(&filter.withheld)).push("))");
    }
    let mut searches = Vec::new();
    for term in filter.all_terms() {
        match term {
            FilterTerm::Id(ids) => push_one_of(sql, "s.id", &ids),
            FilterTerm::Category(ids) => {
                push_one_of(sql, "s.category", &spelled(&ids, &|id| Some(scheme.category(id)?.id.clone()))?);
            }
            FilterTerm::Difficulty(ids) => {
                push_one_of(sql, "s.difficulty", &spelled(&ids, &|id| Some(scheme.difficulty(id)?.id.clone()))?);
            }
            FilterTerm::Status(statuses) => push_one_of(sql, "s.status", &statuses),
            FilterTerm::Attribute(name, values) => push_attribute(sql, &name, &values),
            FilterTerm::Text(within, texts) => searches.push((within, texts)),
            FilterTerm::Tag(_) | FilterTerm::Score(_) | FilterTerm::Run(_) | FilterTerm::Judge(_) => {}
        }
    }
    for name in &filter.common_to {
        sql.push(" AND EXISTS (SELECT 1 FROM result WHERE sample = s.position AND prediction IS NOT NULL AND run = ");
        sql.push_bind(&catalog.run_named(name)?.id).push(")");
    }
    // Searches come last, since they cost the most.
    searches.retain(|(_, texts)| !texts.iter().any(String::is_empty));
    searches.iter().try_for_each(|(within, texts)| push_search(sql, texts, *within))
}

/// Adds a text search. It scans and uses no index, since trigrams cannot find a word of two Chinese characters.
fn push_search(sql: &mut Sql, texts: &[String], within: SearchIn) -> Result<()> {
    const LONGEST: usize = 2000;
    if texts.iter().map(|text| text.chars().count()).sum::<usize>() > LONGEST {
        return Err(input_error!("a search can have {LONGEST} characters at most.", "搜索内容最多 {LONGEST} 个字符。"));
    }
    let either = |pattern: fn(&str) -> String| Vec::from_iter(texts.iter().map(|text| pattern(text))).join("|");
    let pattern = format!("(?i){}", either(search_pattern));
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
                         CROSS JOIN edit ON edit.seq = r.prediction WHERE edit.value REGEXP ",
        );
        sql.push_bind(either(as_in_json)).push(" AND coalesce(edit.value ->> 'text', '') REGEXP ");
        sql.push_bind(&pattern).push(")");
    }
    sql.push(")");
    Ok(())
}

/// A pattern that matches any JSON in which `text` occurs. JSON that does not match it need not be parsed.
fn as_in_json(text: &str) -> String {
    let unescaped = text.split(|c: char| matches!(c, '"' | '\\') || c.is_control());
    let longest = unescaped.max_by_key(|part| part.len()).unwrap_or_default();
    // A patch that another program has rewritten may escape any character.
    format!(r"(?i:{})|\\[u/]", search_pattern(longest))
}

/// Makes a query for stale or overridden results use the index of those, unless its ids narrow it further.
pub(super) fn push_among_touched(sql: &mut Sql, filter: &Filter) {
    if filter.ids.is_empty() {
        let touched = flag_bits([Flag::Stale, Flag::Overridden]);
        sql.push(format!(" AND s.position IN (SELECT sample FROM result WHERE flags & {touched})"));
    }
}

/// Adds the filter's conditions on results. One result in scope has to meet them all.
pub(super) fn push_run_conditions(sql: &mut Sql, catalog: &Catalog, filter: &Filter) {
    let flags = flag_bits(filter.flags.iter().copied().filter(|flag| !flag.is_of_the_sample()));
    let scheme = catalog.scheme();
    let terms = filter.all_terms();
    let mut tag_lists = Vec::new();
    let mut range_lists = Vec::new();
    for term in &terms {
        match term {
            FilterTerm::Tag(tags) => {
                tag_lists.push(Vec::from_iter(tags.iter().map(|tag| scheme.tag(tag).map_or(tag, |known| &known.id))))
            }
            FilterTerm::Score(ranges) => range_lists.push(ranges),
            _ => {}
        }
    }
    if flags == 0 && tag_lists.is_empty() && range_lists.is_empty() {
        return;
    }
    if flags & flag_bits([Flag::Stale, Flag::Overridden]) != 0 {
        push_among_touched(sql, filter);
    }
    let asks_for_missing = |tags: &Vec<&String>| tags.contains(&&scheme.missing_tag);
    let may_pass_unattempted = catalog.runs.iter().any(|run| unattempted_flags(run) & flags == flags)
        && tag_lists.iter().all(asks_for_missing)
        && range_lists.is_empty();
    // A sample's results lie together, so reading through them is quicker than seeking each run's.
    let reads_through = filter.run.is_none() && !may_pass_unattempted && !tag_lists.iter().any(asks_for_missing);
    sql.push(match reads_through {
        true => {
            format!(" AND EXISTS (SELECT 1 FROM result r WHERE r.sample = s.position AND r.flags & {flags} = {flags}")
        }
        false => format!(" AND EXISTS (SELECT 1 {RESULTS} WHERE {} & {flags} = {flags}", result_flags()),
    });
    for tags in &tag_lists {
        // Looking for a tag's text spares parsing most lists.
        sql.push(" AND ((FALSE");
        for tag in tags {
            sql.push(" OR instr(r.tags, ").push_bind(to_json(tag)).push(")");
        }
        sql.push(") AND EXISTS (SELECT 1 FROM json_each(r.tags) tag WHERE TRUE");
        push_one_of(sql, "tag.value", tags);
        sql.push(if asks_for_missing(tags) { format!(") OR {})", has(Flag::Missing)) } else { "))".into() });
    }
    for ranges in range_lists {
        sql.push(" AND (FALSE");
        for [low, high] in ranges {
            sql.push(" OR r.score BETWEEN ").push_bind(low.unwrap_or(f64::MIN));
            sql.push(" AND ").push_bind(high.unwrap_or(f64::MAX));
        }
        sql.push(")");
    }
    sql.push(if reads_through { " AND (+r.run, +r.judge) IN (SELECT run, judge FROM scope))" } else { ")" });
}

/// Adds the query's `ORDER BY` and `LIMIT`.
pub(super) fn push_order(sql: &mut Sql, catalog: &Catalog, query: &Query) {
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
        SortBy::TextEdit => _ = sql.push(format!(" ORDER BY {}", mean("text_edit"))),
        SortBy::TableTeds => _ = sql.push(format!(" ORDER BY {}", mean("table_teds"))),
        SortBy::FormulaCdm => _ = sql.push(format!(" ORDER BY {}", mean("formula_cdm"))),
        SortBy::ReadOrderEdit => _ = sql.push(format!(" ORDER BY {}", mean("read_order_edit"))),
    }
    sql.push(if query.descending { " DESC" } else { "" }).push(" NULLS LAST, s.position LIMIT ");
    sql.push_bind(query.limit_before_ranking().map_or(-1, i64::from));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pattern_for_json_matches_any_escaping_of_a_text() {
        let passes = |text, json: &str| regex::Regex::new(&as_in_json(text)).unwrap().is_match(json);
        for text in ["配置", "a/b", "say \"HI\"\n\tnow", "C:\\dir", "\"", "(.*"] {
            assert!(passes(text, &to_json(&format!("<{}>", text.to_lowercase()))), "{text}");
        }
        assert!(passes("配置", r#""\u914d\u7f6e""#));
        assert!(passes("a/b", r#""a\/b""#));
        assert!(!passes("配置", r#""配直\n""#));
    }
}
