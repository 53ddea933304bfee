//! Converting between a label and its target: the syntax in which PaddleOCR-VL answers for the label's kind.

use std::sync::LazyLock;

use errata_metrics::document::Flaw;
use errata_metrics::document::table::{GridChange, Notation, change_grid, grid, is_otsl};
use errata_synth::render::FORMULA_DELIMITERS;
use regex::{Captures, Regex};

use crate::base::message::{Localised, localised};
use crate::model::Kind;

type Rows = Vec<Vec<String>>;

/// Matches inline maths between dollar signs, and the digit that follows it, if any.
static INLINE_MATHS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\\$|\$\$?((?:[^$\\]|\\.)+)\$\$?(\d?)").expect("the pattern is valid"));
/// Matches one OTSL cell's text, up to and with the next tag.
static CELL_TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s).*?(?:<[feulx]cel>|<nl>|$)").expect("the pattern is valid"));

/// The target for a label, or the reason why it has none.
pub(super) fn target(kind: Kind, label: &str) -> Result<String, Localised> {
    match kind {
        Kind::Table => otsl(label),
        Kind::Formula => Ok(display_formula(label)),
        Kind::Chart => pipes(label),
        _ => Ok(label.to_owned()),
    }
}

/// The label for a target: HTML for a table or a chart, and a formula without its delimiters. The target stays as it is
/// if that would lose something.
pub(super) fn label(kind: Kind, written: &str) -> String {
    let label = match kind {
        Kind::Table if is_otsl(written) => change_grid(written, &GridChange::Convert { to: Notation::Html }).ok(),
        Kind::Formula => {
            between(written, FORMULA_DELIMITERS[1]).filter(|bare| !bare.contains(r"\]")).map(str::to_owned)
        }
        Kind::Chart => return pipe_rows(written).map_or_else(|| written.to_owned(), |rows| html(&rows)),
        _ => None,
    };
    label.filter(|label| target(kind, label).is_ok_and(|again| again == written)).unwrap_or_else(|| written.to_owned())
}

/// The notice for a target that differs from its label.
pub(super) fn rewritten(kind: Kind) -> Localised {
    match kind {
        Kind::Table => localised!(
            "Tables are written as OTSL, which has no header, caption or style",
            "表格已写为 OTSL，其中没有表头、标题和样式"
        ),
        Kind::Chart => {
            localised!("Charts are written as rows of plain text with `|`", "图表已写为以 `|` 分隔的纯文本行")
        }
        _ => localised!("Formulas are written between `\\[` and `\\]`", "公式已写在 `\\[` 与 `\\]` 之间"),
    }
}

fn between<'a>(text: &'a str, (open, close): (&str, &str)) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

fn display_formula(label: &str) -> String {
    let trimmed = label.trim();
    match FORMULA_DELIMITERS.into_iter().find_map(|pair| Some((pair.0, between(trimmed, pair)?))) {
        Some((r"\[", _)) => trimmed.to_owned(),
        // Several formulas, each between its own dollars.
        Some(("$$", inside)) => {
            let parts = inside.split("$$").enumerate();
            parts
                .map(|(at, part)| if at.is_multiple_of(2) { format!(r"\[{}\]", part.trim()) } else { part.into() })
                .collect()
        }
        Some((_, inside)) => format!(r"\[{}\]", inside.trim()),
        None => format!(r"\[{label}\]"),
    }
}

fn reason(Flaw { en, zh }: Flaw) -> Localised {
    Localised { en, zh }
}

fn no_table() -> Localised {
    localised!(
        "The label is not one table in HTML, OTSL or rows with `|`",
        "标注不是一个 HTML、OTSL 或以 `|` 分隔的表格"
    )
}

/// Whether the label is HTML or OTSL. One with several tables is refused, since only the first would be read.
fn is_markup(label: &str) -> Result<bool, Localised> {
    match label.to_ascii_lowercase().matches("<table").count() {
        _ if is_otsl(label) => Ok(true),
        tables @ (0 | 1) => Ok(tables == 1),
        _ => Err(no_table()),
    }
}

fn otsl(label: &str) -> Result<String, Localised> {
    let markup = if is_markup(label)? { label.to_owned() } else { html(&pipe_rows(label).ok_or_else(no_table)?) };
    let otsl = change_grid(&markup, &GridChange::Convert { to: Notation::Otsl }).map_err(reason)?;
    if !is_otsl(&otsl) {
        return Err(no_table());
    }
    Ok(CELL_TEXT.find_iter(&otsl).map(|cell| INLINE_MATHS.replace_all(cell.as_str(), in_parentheses)).collect())
}

/// Rewrites a match of `INLINE_MATHS` with `\(` and `\)`. The text between two prices is left alone.
fn in_parentheses(found: &Captures) -> String {
    let is_maths =
        |inside: &&str| inside.contains(['\\', '^', '_']) || (inside.trim() == *inside && found[2].is_empty());
    match found.get(1).map(|inside| inside.as_str()).filter(is_maths) {
        Some(inside) => format!(r"\({inside}\){}", &found[2]),
        None => found[0].to_owned(),
    }
}

/// A chart's table as lines with `|` between the cells.
fn pipes(label: &str) -> Result<String, Localised> {
    let rows = if is_markup(label)? { grid_rows(label)? } else { pipe_rows(label).ok_or_else(no_table)? };
    let cell = |text: &String| if text.is_empty() { " ".into() } else { text.replace('|', r"\|").replace('\n', " ") };
    Ok(rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | ")).collect::<Vec<_>>().join("\n"))
}

fn grid_rows(markup: &str) -> Result<Rows, Localised> {
    let grid = grid(markup).map_err(reason)?;
    if grid.cells.is_empty() {
        return Err(no_table());
    }
    if grid.cells.len() < grid.rows * grid.columns {
        return Err(localised!(
            "A chart's rows with `|` cannot hold merged cells",
            "以 `|` 分隔的图表行无法表示合并单元格"
        ));
    }
    Ok(grid.cells.chunks(grid.columns).map(|row| row.iter().map(|cell| cell.text.clone()).collect()).collect())
}

/// The cells of a Markdown table, or of lines that have `|` only between their cells.
fn pipe_rows(text: &str) -> Option<Rows> {
    let mut lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.is_empty() || !lines.iter().all(|line| line.contains('|')) {
        return None;
    }
    let is_rule = |line: &&str| line.contains("--") && line.chars().all(|c| "|-: \t".contains(c));
    if lines.get(1).is_some_and(is_rule) {
        lines.remove(1);
    }
    let framed: Option<Vec<&str>> = lines.iter().map(|line| between(line.trim(), ("|", "|"))).collect();
    Some(framed.unwrap_or(lines).into_iter().map(cells).collect())
}

fn cells(line: &str) -> Vec<String> {
    let mut cells: Vec<String> = Vec::new();
    for piece in line.split('|') {
        match cells.last_mut().filter(|cell| cell.ends_with('\\')) {
            Some(cell) => cell.replace_range(cell.len() - 1.., &format!("|{piece}")),
            None => cells.push(piece.to_owned()),
        }
    }
    cells.iter().map(|cell| cell.trim().to_owned()).collect()
}

fn html(rows: &Rows) -> String {
    let cell = |text: &String| format!("<td>{}</td>", text.replace('&', "&amp;").replace('<', "&lt;"));
    let rows: Vec<String> = rows.iter().map(|row| row.iter().map(cell).collect()).collect();
    format!("<table><tr>{}</tr></table>", rows.join("</tr><tr>"))
}
