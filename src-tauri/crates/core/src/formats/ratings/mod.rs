//! A table of ratings: one mark for a prediction, from a judge or a person, on a scale of its own.
//! docs/judges.md lists the shapes that such a table may have.

mod columns;
mod mapping;
mod rows;
mod scale;

use std::path::Path;

pub use columns::RaterKind;
use columns::{
    RUN_COLUMNS, is_key_of_rater, kind_named_in, names_a_figure, names_kinds, names_names, names_raters, names_ratings,
    names_reasons, rater_named_in,
};
use indexmap::IndexMap;
pub use mapping::{ColumnReading, RatingColumn, RatingsMapping};
pub(crate) use rows::{RatedRow, Rating};
use scale::{Scale, Written};
use serde_json::Value;

use super::table::{ColumnRole, MappedColumn, ParsedTable, TableMapping, cell_name, cell_text, column_key, roles_in};
use crate::base::error::{Result, input_error};
use crate::base::message::Notices;
use crate::files::folders::file_name;
use crate::files::paths::without_extension;
use crate::files::text::TextEncoding;
use crate::files::values::Row;

/// One rating, before its scale is known.
struct Cell {
    rater: String,
    value: Result<Option<Written>>,
    reason: Option<String>,
}

struct Column {
    name: String,
    kind: Option<RaterKind>,
    /// The rater's name, where the user gave one.
    given_name: Option<String>,
    reasons: Option<String>,
    /// The run that it is named after.
    run: Option<String>,
    scale: Option<Scale>,
}

pub(crate) struct RatingsTable {
    table: ParsedTable,
    /// The file's name, which names a rater that has no other.
    file: String,
    /// The column that names each sample, with its key in a run's record.
    sample: (String, &'static str),
    run: Option<String>,
    rater: Option<String>,
    /// The column that says whether each row's rater is a judge or a person.
    kinds: Option<String>,
    label: Option<String>,
    prediction: Option<String>,
    columns: Vec<Column>,
}

/// The value under the first key of an object that passes a test.
fn member(object: &Row, is_wanted: fn(&str) -> bool) -> Option<&Value> {
    object.iter().find(|(key, _)| is_wanted(key)).map(|(_, value)| value)
}

fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned())
}

impl RatingsTable {
    /// `is_run` says whether a name is that of a run.
    pub fn read(
        path: &Path,
        mapping: &RatingsMapping,
        encoding: TextEncoding,
        is_run: impl Fn(&str) -> bool,
        notices: &mut Notices,
    ) -> Result<Self> {
        // The table is told of the columns that the user named, so that it finds its header by them.
        let unused = |column: &String| MappedColumn { column: column.clone(), role: ColumnRole::Unused, name: None };
        let named = mapping.columns.iter().map(|said| &said.column).chain(&mapping.sample_column);
        let known = TableMapping {
            columns: named.map(unused).collect(),
            rows_at: mapping.rows_at.clone(),
            ..TableMapping::default()
        };
        let table = ParsedTable::read(path, &known, encoding, notices)?;
        let roles = roles_in(path, &table, &known)?;
        let with = |role| roles.iter().find(|mapped| mapped.role == role).map(|mapped| mapped.column.clone());
        let given = |said: &Option<String>| said.as_deref().map(|said| table.require_column(said).cloned()).transpose();
        let find = |holds: &dyn Fn(&str) -> bool| table.columns.iter().find(|column| holds(column)).cloned();

        let by_role = || with(ColumnRole::Image).map(|column| (column, "image"));
        let sample = given(&mapping.sample_column)?.map(|column| (column, "id")).or_else(by_role);
        let id =
            with(ColumnRole::Id).or_else(|| find(&|column| ["样本id", "样本编号"].contains(&&*column_key(column))));
        let sample = sample.or(id.map(|column| (column, "id"))).ok_or_else(|| {
            let columns = table.listed_columns();
            input_error!(
                "no column of ids or images was found. The columns are {columns}. Call one `id` or `image`.",
                "没有找到 id 列或图片列。现有的列：{columns}。请将其中一列命名为 `id` 或 `image`。"
            )
        })?;
        let names_runs = |column: &str| {
            RUN_COLUMNS.contains(&&*column_key(column)) && table.values(column).any(|name| is_run(&as_text(name)))
        };
        // A column such as `judge` holds either the raters' names or their ratings. Numbers beside a column of ratings
        // that is called just `score` are the raters' ids.
        let has_plain_ratings = table.columns.iter().any(|it| names_ratings(it) && rater_named_in(it).is_empty());
        let holds_names = |column: &str| {
            let is_rating = |value: &Value| !has_plain_ratings && !names_names(column) && Written::read(value).is_ok();
            let is_name = |value: &Value| !value.is_array() && !is_rating(value);
            names_raters(column) && table.values(column).next().is_some() && table.values(column).all(is_name)
        };
        let mut read = Self {
            file: without_extension(&file_name(path)).to_owned(),
            run: given(&mapping.run_column)?.or_else(|| find(&names_runs)),
            rater: given(&mapping.rater_column)?.or_else(|| find(&holds_names)),
            kinds: find(&|column| {
                names_kinds(column) && table.values(column).any(|it| kind_named_in(&as_text(it)).is_some())
            }),
            prediction: find(&|column| column_key(column) == "prediction"),
            label: with(ColumnRole::Label).filter(|label| !names_ratings(label)),
            sample,
            columns: Vec::new(),
            table,
        };
        read.columns = read.rating_columns(mapping, is_run)?;
        Ok(read)
    }

    /// The columns that the user named, and each other in which most cells are ratings.
    fn rating_columns(&self, mapping: &RatingsMapping, is_run: impl Fn(&str) -> bool) -> Result<Vec<Column>> {
        let table = &self.table;
        let mut said = IndexMap::new();
        for column in &mapping.columns {
            said.insert(table.require_column(&column.column)?, column);
        }
        let mut scales = IndexMap::new();
        for (column, scale) in &mapping.scales {
            scales.insert(table.require_column(column)?, &**scale);
        }
        let taken = [
            Some(&self.sample.0),
            self.run.as_ref(),
            self.rater.as_ref(),
            self.label.as_ref(),
            self.prediction.as_ref(),
        ];
        let mut columns = Vec::new();
        for name in table.columns.iter().filter(|name| said.contains_key(name) || !taken.contains(&Some(name))) {
            let own = said.get(name);
            let given_name = own.and_then(|own| own.name.clone()).filter(|name| !name.trim().is_empty());
            let kind = own.and_then(|own| own.kind);
            let run = Some(rater_named_in(name).to_owned())
                .filter(|named| self.run.is_none() && names_ratings(name) && is_run(named));
            let mut column = Column { name: name.clone(), kind, given_name, reasons: None, run, scale: None };
            let cells = Vec::from_iter(self.all_cells(&column));
            let count = |holds: fn(&Cell) -> bool| cells.iter().filter(|cell| holds(cell)).count();
            let is_said_to_be =
                own.is_some() || (names_ratings(name) && kind_named_in(name).is_some() && !cells.is_empty());
            if !is_said_to_be && count(|cell| matches!(cell.value, Ok(Some(_)))) <= count(|cell| cell.value.is_err()) {
                continue;
            }
            let stated = scales.get(name).copied().or(mapping.scale.as_deref());
            column.scale = match stated.filter(|scale| !scale.trim().is_empty()) {
                Some(stated) => Some(stated.parse()?),
                None => common_scale(cells),
            };
            columns.push(column);
        }
        if said.is_empty() {
            self.guess_kinds(&mut columns);
        }
        // A column that is called just `reason` is the only judge's, or else the only person's.
        let of_kind =
            |kind| Vec::from_iter(columns.iter().filter(|it| it.kind == Some(kind)).map(|it| it.name.clone()));
        let explained =
            Some(of_kind(RaterKind::Judge)).filter(|it| !it.is_empty()).unwrap_or(of_kind(RaterKind::Person));
        let stated = mapping.reason_column.as_deref().map(|said| table.require_column(said)).transpose()?;
        for column in &mut columns {
            let is_its_own = |other: &&String| rater_named_in(other) == rater_named_in(&column.name);
            let is_alone = explained == [column.name.clone()];
            let reasons = || table.columns.iter().filter(|other| names_reasons(other));
            column.reasons = stated.or(reasons().find(is_its_own)).or(reasons().next().filter(|_| is_alone)).cloned();
        }
        Ok(columns)
    }

    /// Takes the columns that say who rated. If none does, it takes those that are named as ratings, which may be any
    /// figures, such as a metric's.
    fn guess_kinds(&self, columns: &mut [Column]) {
        let kind_in_name = |column: &Column| kind_named_in(&column.name).filter(|_| !names_a_figure(&column.name));
        let has_named_judges = columns.iter().any(|column| kind_in_name(column) == Some(RaterKind::Judge));
        let of_rows = self.rater.as_deref().and_then(kind_named_in).unwrap_or(RaterKind::Judge);
        for column in columns {
            let is_taken = names_ratings(&column.name) && !names_a_figure(&column.name) && !has_named_judges;
            column.kind = kind_in_name(column).or(is_taken.then_some(of_rows));
        }
    }

    fn all_cells<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = Cell> + 'a {
        self.table.rows.iter().flat_map(|(_, row)| row).flat_map(|row| self.cells(row, column))
    }

    /// A cell holds one rating, a list of ratings, or a list of objects that each name their rater.
    fn cells(&self, row: &Row, column: &Column) -> Vec<Cell> {
        let Some(value) = row.get(&column.name) else { return Vec::new() };
        let own_name = Some(rater_named_in(&column.name)).filter(|name| !name.is_empty() && column.run.is_none());
        // A row's rater gave the columns of its own kind, and those that name no other rater.
        let is_the_rows = |raters: &&String| {
            own_name.is_none_or(|name| names_raters(name) && kind_named_in(name) == kind_named_in(raters))
        };
        let of_row = self.rater.as_ref().filter(is_the_rows).and_then(|raters| cell_name(row, raters).ok()?);
        let rater = column.given_name.clone().or(of_row).unwrap_or_else(|| own_name.unwrap_or(&self.file).to_owned());
        let listed = |(item, number): (&Value, usize)| {
            let numbered = || format!("{rater} {number}");
            match item {
                Value::Object(object) => Cell {
                    rater: member(object, is_key_of_rater).map_or_else(numbered, as_text),
                    value: Written::read(member(object, names_ratings).unwrap_or(item)),
                    reason: member(object, names_reasons).and_then(Value::as_str).map(str::to_owned),
                },
                _ => Cell { rater: numbered(), value: Written::read(item), reason: None },
            }
        };
        match value {
            Value::Array(items) => items.iter().zip(1..).map(listed).collect(),
            _ => {
                let reason = column.reasons.as_ref().and_then(|reasons| cell_text(row, reasons).ok()?);
                vec![Cell { rater, value: Written::read(value), reason }]
            }
        }
    }
}

/// The scale of a column's cells. None if their values leave it open, or if two raters' values show different ones.
fn common_scale(cells: Vec<Cell>) -> Option<Scale> {
    let mut by_rater: IndexMap<String, Vec<Written>> = IndexMap::new();
    for cell in cells {
        by_rater.entry(cell.rater).or_default().extend(cell.value.ok().flatten());
    }
    let scale = Scale::of(&Vec::from_iter(by_rater.values().flatten().copied()))?;
    let has_it =
        |values: &Vec<Written>| values.len() < scale::ENOUGH_VALUES || Scale::of(values).is_none_or(|own| own == scale);
    by_rater.values().all(has_it).then_some(scale)
}
