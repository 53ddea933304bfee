//! The `metric` command: a JSONL filter that scores each line with one metric. It needs no workspace.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc;

use errata_metrics::api::{self, CdmScore, TedsScores};
use errata_metrics::document::layout::read_lines;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::limits::{MOST_REGIONS, check_text};
use crate::files::text::each_line;
use crate::files::values::{Row, take_text};
use crate::model::Kind;

/// How many lines may be read before their answers are written.
const LINES_IN_FLIGHT: usize = 256;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    Ned,
    Teds,
    Cdm,
    Table,
    Formula,
    Otsl,
    Reward,
}

/// From 0 to 1: TEDS for a table or a chart, and 1 − NED for a text. Only the same formula earns 1, and another at most
/// its CDM.
pub fn reward(task: Kind, gt: &str, pred: &str) -> Result<f64> {
    check_text(gt).and(check_text(pred))?;
    Ok(if task == Kind::Page { api::page_reward(gt, pred) } else { api::reward(task.compared_as(), gt, pred) })
}

/// `task` is a kind of sample, or `layout`.
fn reward_for(task: &str, gt: &str, pred: &str) -> Result<f64> {
    let name = task.trim().to_lowercase();
    if name == "layout" {
        if [gt, pred].iter().any(|lines| lines.lines().count() > MOST_REGIONS) {
            return Err(input_error!("a layout has at most {MOST_REGIONS} lines.", "版面最多 {MOST_REGIONS} 行。"));
        }
        if !gt.trim().is_empty() && read_lines(gt).0.is_empty() {
            return Err(input_error!("`gt` has no layout line.", "`gt` 中没有版面行。"));
        }
        return Ok(api::layout_reward(gt, pred));
    }
    let unknown = |_| {
        input_error!(
            "there is no task `{task}`. Use text, table, formula, code, chart, seal, page or layout.",
            "没有 `{task}` 任务，请使用 text、table、formula、code、chart、seal、page 或 layout。"
        )
    };
    reward(serde_json::from_value(name.into()).map_err(unknown)?, gt, pred)
}

impl Metric {
    /// The answer to a line that cannot be scored: the worst score, and the cause under `error`.
    fn refusal(self, error: &Error) -> Value {
        let mut worst = match self {
            Self::Ned => json!({"ned": 1.0}),
            Self::Teds => json!({"teds": 0.0, "teds_s": 0.0}),
            Self::Cdm => json!({"cdm": 0.0}),
            Self::Table | Self::Formula => json!({"score": 0.0}),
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
            Self::Table => json!({"score": api::table(&text("gt")?, &text("pred")?)?}),
            Self::Formula => json!({"score": api::formula(&text("gt")?, &text("pred")?)}),
            Self::Reward => json!({"reward": reward_for(&text("task")?, &text("gt")?, &text("pred")?)?}),
            Self::Teds => {
                let TedsScores { teds, teds_s } = api::teds(&text("gt")?, &text("pred")?)?;
                json!({"teds": teds, "teds_s": teds_s})
            }
        })
    }
}

/// Answers each line of JSONL as it arrives, on all cores and in order. It ends quietly if the output is closed.
pub fn answer_lines(metric: Metric, input: impl Read, mut output: impl Write + Send) -> Result<()> {
    // Each line's answer has a channel of its own. Those are queued in order, so the answers are written in order.
    let (queue, queued) = mpsc::sync_channel::<mpsc::Receiver<Value>>(LINES_IN_FLIGHT);
    std::thread::scope(|scope| {
        let writing = scope.spawn(move || {
            queued
                .into_iter()
                .flatten()
                .try_for_each(|answer| writeln!(output, "{answer}").and_then(|()| output.flush()))
        });
        let read = each_line(input, Path::new("standard input"), move |record| {
            let row = record.parse();
            let line = record.line;
            let (sender, receiver) = mpsc::channel();
            rayon::spawn(move || {
                let answer = row.and_then(|row| metric.answer(row));
                let _ = sender.send(answer.unwrap_or_else(|error| metric.refusal(&error.at(format!("line {line}")))));
            });
            queue.send(receiver).map_err(|_| input_error!("nobody reads the answers.", "没有程序读取结果。"))
        });
        match writing.join().expect("writing does not panic") {
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => written.at_path(Path::new("standard output")).and(read),
        }
    })
}
