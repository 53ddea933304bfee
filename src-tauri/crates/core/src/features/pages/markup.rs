//! Tables and formulas apart from any workspace: for the editors, and as a filter for scripts.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc;

use errata_metrics::api::{self, CdmScore, TedsScores};
use errata_metrics::document::Flaw;
use errata_metrics::document::single::table_html;
use errata_metrics::document::table::{self, CellMark, Grid, GridChange};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::limits::check_text;
use crate::base::message::Localised;
use crate::files::text::each_line;
use crate::files::values::{Row, take_text};
use crate::model::Kind;

/// How far reading may run ahead of writing.
const LINES_IN_FLIGHT: usize = 256;

impl From<Flaw> for Error {
    fn from(Flaw { en, zh }: Flaw) -> Self {
        Self { code: ErrorCode::BadInput, message: Localised { en, zh } }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TableComparison {
    pub grids: [Grid; 2],
    pub marks: [Vec<CellMark>; 2],
}

pub fn table_grid(markup: &str) -> Result<Grid> {
    check_text(markup)?;
    Ok(table::grid(markup)?)
}

pub fn change_table(markup: &str, change: &GridChange) -> Result<String> {
    check_text(markup)?;
    Ok(table::change_grid(markup, change)?)
}

pub fn compare_tables(gt: &str, pred: &str) -> Result<TableComparison> {
    let grids = [table_grid(&table_html(gt)?)?, table_grid(&table_html(pred)?)?];
    Ok(TableComparison { marks: table::differing_cells(&grids[0], &grids[1]), grids })
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Ned,
    Teds,
    Cdm,
    Otsl,
    Reward,
}

/// From 0 to 1: TEDS for a table or a chart, and 1 − NED for a text. Only the same formula earns 1, and another at most its CDM.
pub fn reward(task: Kind, gt: &str, pred: &str) -> Result<f64> {
    check_text(gt).and(check_text(pred))?;
    Ok(api::reward(task.compared_as(), gt, pred))
}

impl Metric {
    /// With the worst score, and the cause under `error`.
    fn refusal(self, error: &Error) -> Value {
        let mut worst = match self {
            Self::Ned => json!({"ned": 1.0}),
            Self::Teds => json!({"teds": 0.0, "teds_s": 0.0}),
            Self::Cdm => json!({"cdm": 0.0}),
            Self::Otsl => json!({"html": ""}),
            Self::Reward => json!({"reward": 0.0}),
        };
        worst["error"] = error.to_string().into();
        worst
    }

    fn answer(self, mut row: Row) -> Result<Value> {
        let mut text = |key: &str| {
            let is_there = row.keys().any(|written| written.trim().eq_ignore_ascii_case(key));
            let absent = || input_error!("the line has no `{key}`. Add it.", "该行没有 `{key}`，请补上。");
            take_text(&mut row, &[key])?.or(is_there.then(String::new)).ok_or_else(absent)
        };
        Ok(match self {
            Self::Ned => json!({"ned": api::ned(&text("gt")?, &text("pred")?)}),
            Self::Cdm => match api::cdm(&text("gt")?, &text("pred")?)? {
                CdmScore { cdm, warning: None } => json!({"cdm": cdm}),
                CdmScore { cdm, warning: Some(warning) } => json!({"cdm": cdm, "warning": warning.en}),
            },
            Self::Otsl => json!({"html": api::otsl(&text("otsl")?)?}),
            Self::Reward => {
                let task = text("task")?;
                let kind =
                    serde_json::from_value(task.trim().to_lowercase().into()).ok().filter(|kind| *kind != Kind::Page);
                let unknown = || {
                    input_error!(
                        "there is no task `{task}`. Use text, table, formula, code, chart or seal.",
                        "没有 `{task}` 任务，请使用 text、table、formula、code、chart 或 seal。"
                    )
                };
                json!({"reward": reward(kind.ok_or_else(unknown)?, &text("gt")?, &text("pred")?)?})
            }
            Self::Teds => {
                let TedsScores { teds, teds_s } = api::teds(&text("gt")?, &text("pred")?)?;
                json!({"teds": teds, "teds_s": teds_s})
            }
        })
    }
}

/// Answers each line of JSONL as it arrives, on all cores and in order. It ends quietly when nobody reads any more.
pub fn answer_lines(metric: Metric, input: impl Read, mut output: impl Write + Send) -> Result<()> {
    let (name, (queue, queued)) =
        (Path::new("standard input"), mpsc::sync_channel::<mpsc::Receiver<Value>>(LINES_IN_FLIGHT));
    std::thread::scope(|scope| {
        let writing = scope.spawn(move || {
            queued
                .into_iter()
                .flatten()
                .try_for_each(|answer| writeln!(output, "{answer}").and_then(|()| output.flush()))
        });
        let read = each_line(input, name, move |record| {
            let (row, line, (answered, answer)) = (record.parse(), record.line, mpsc::channel());
            rayon::spawn(move || {
                let answer = row.and_then(|row| metric.answer(row));
                let _ = answered.send(answer.unwrap_or_else(|error| metric.refusal(&error.at(format!("line {line}")))));
            });
            queue.send(answer).map_err(|_| input_error!("nobody reads the answers.", "没有程序读取结果。"))
        });
        match writing.join().expect("writing does not panic") {
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => written.at_path(Path::new("standard output")).and(read),
        }
    })
}
