//! The ratings in a table whose columns are known.

use indexmap::IndexSet;

use super::columns::kind_named_in;
use super::{Cell, Column, ColumnReading, RaterKind, RatingsTable};
use crate::base::error::{Result, input_error};
use crate::base::limits::check_text;
use crate::base::message::localised;
use crate::files::values::Row;
use crate::formats::table::{cell_name, cell_text};
use crate::model::Judge;

/// The most judges and people in one table. Each has a board of its own.
const MOST_RATERS: usize = 200;
const NAME_CHARS: usize = 200;
const EXAMPLES: usize = 4;

pub(crate) struct Rating {
    pub rater: Judge,
    /// The run that its column is named after, if it is.
    pub run: Option<String>,
    /// From 0 to 1.
    pub fraction: f64,
    pub reason: String,
}

pub(crate) struct RatedRow {
    /// The sample's `image` or `id`, as a run's record has it.
    pub sample: Row,
    pub run: Option<String>,
    /// The label that the ratings were given for, if the table has it.
    pub label: Option<String>,
    pub prediction: Option<String>,
    pub ratings: Vec<Rating>,
}

impl RatingsTable {
    pub fn readings(&self) -> Vec<ColumnReading> {
        let reading = |column: &Column| {
            let raters = IndexSet::<String>::from_iter(self.all_cells(column).map(|cell| cell.rater));
            let values = self.all_cells(column).filter_map(|cell| cell.value.ok()?);
            ColumnReading {
                column: column.name.clone(),
                kind: column.kind,
                raters: raters.into_iter().take(MOST_RATERS + 1).collect(),
                scale: column.scale.map(|scale| scale.to_string()),
                examples: values.take(EXAMPLES).map(|value| value.to_string()).collect(),
            }
        };
        self.columns.iter().map(reading).collect()
    }

    /// Fails unless some column is read, and each that is has a scale.
    pub fn require_readable(&self) -> Result<()> {
        let readings = Vec::from_iter(self.readings().into_iter().filter(|reading| reading.kind.is_some()));
        if readings.is_empty() {
            let columns = self.table.listed_columns();
            return Err(input_error!(
                "no column is known to hold ratings. The columns are {columns}. Say which are a judge's, and which a person's.",
                "无法确定哪些列是评分。现有的列：{columns}。请指明哪些列来自评审，哪些来自人工。"
            )
            .on_command_line(localised!(
                "no column is known to hold ratings. The columns are {columns}. Name them with `--judge-column` and `--person-column`.",
                "无法确定哪些列是评分。现有的列：{columns}。请用 `--judge-column` 和 `--person-column` 指明。"
            )));
        }
        if let Some(ColumnReading { column, .. }) = readings.iter().find(|reading| reading.scale.is_none()) {
            return Err(input_error!(
                "the values of `{column}` do not show one scale. Give it, as in 1-5.",
                "无法从 `{column}` 的值确定评分范围，请指明，如 1-5。"
            )
            .on_command_line(localised!(
                "the values of `{column}` do not show one scale. Give it, as in `--scale 1-5`.",
                "无法从 `{column}` 的值确定评分范围，请指明，如 `--scale 1-5`。"
            )));
        }
        if readings.iter().map(|reading| reading.raters.len()).sum::<usize>() > MOST_RATERS {
            return Err(input_error!(
                "the table has over {MOST_RATERS} judges and people, which is the limit. Check the column of their names.",
                "表格中的评审和人员超过了 {MOST_RATERS} 个的上限，请检查名称所在的列。"
            ));
        }
        Ok(())
    }

    /// Each row, with its place.
    pub fn rows(&self) -> impl Iterator<Item = (&str, Result<RatedRow>)> {
        self.table
            .rows
            .iter()
            .map(|(place, row)| (&**place, row.as_ref().map_err(Clone::clone).and_then(|row| self.rated(row))))
    }

    fn rated(&self, row: &Row) -> Result<RatedRow> {
        let mut ratings = Vec::new();
        for column in &self.columns {
            let Some((kind, scale)) = column.kind.zip(column.scale) else { continue };
            for Cell { rater, value, reason } in self.cells(row, column) {
                let fraction = value.and_then(|value| value.map(|value| scale.fraction(value)).transpose());
                let Some(fraction) = fraction.map_err(|error| error.at(format!("`{}`", column.name)))? else {
                    continue;
                };
                let reason = reason.unwrap_or_default();
                check_text(&reason)?;
                let is_person = self.kind_of_row(row, &rater).unwrap_or(kind) == RaterKind::Person;
                let rater = Judge::rater(checked_name(&rater)?, is_person);
                ratings.push(Rating { rater, run: column.run.clone(), fraction, reason });
            }
        }
        let (column, key) = &self.sample;
        Ok(RatedRow {
            sample: Row::from_iter([((*key).into(), cell_name(row, column)?.into())]),
            run: self.run.as_ref().map(|column| cell_name(row, column).map(Option::unwrap_or_default)).transpose()?,
            label: self.label.as_ref().and_then(|column| cell_text(row, column).ok()?),
            prediction: self.prediction.as_ref().and_then(|column| cell_text(row, column).ok()?),
            ratings,
        })
    }

    /// In a table with a row for each rater, what the row says of its kind. A judge that is called `human` is none.
    fn kind_of_row(&self, row: &Row, rater: &str) -> Option<RaterKind> {
        let stated = self.kinds.as_ref().and_then(|column| cell_name(row, column).ok()?);
        let of_stated = stated.map(|stated| kind_named_in(&stated).unwrap_or(RaterKind::Judge));
        of_stated.or(kind_named_in(rater).filter(|kind| *kind == RaterKind::Person)).filter(|_| self.rater.is_some())
    }
}

fn checked_name(name: &str) -> Result<&str> {
    let name = name.trim();
    if name.is_empty() || name.chars().count() > NAME_CHARS || name.chars().any(char::is_control) {
        return Err(input_error!(
            "a judge or a person needs a name on one line, of at most {NAME_CHARS} characters.",
            "评审或人员需要一个单行的名字，且不超过 {NAME_CHARS} 个字符。"
        ));
    }
    Ok(name)
}
