//! Reading the cells of a table that is written in LaTeX.

use std::sync::LazyLock;

use regex::Regex;

use crate::document::table::GridCell;

static START: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\begin\{(tabular[x*y]?|longtable|array|tabu|tblr)\}").expect("a valid pattern"));
static RULES: LazyLock<Regex> = LazyLock::new(|| {
    let lines = r"\\(?:hline|hdashline|(?:top|mid|bottom)rule|addlinespace|endhead|endfirsthead)(?:\[[^\]]*\])?";
    let parts = r"\\(?:cline|cmidrule|hhline|Xhline|noalign)(?:\[[^\]]*\])?(?:\([a-z]*\))?\{[^{}]*\}";
    Regex::new(&format!(r"{lines}|{parts}|^\[-?[0-9.]+[a-z]{{2}}\]")).expect("a valid pattern")
});

/// None unless the text has such a table. A cell that a `\multirow` covers is there too, and empty.
pub(super) fn cells(latex: &str) -> Option<Vec<GridCell>> {
    let start = START.captures(latex)?;
    let has_width = start[1].ends_with(['x', '*', 'y']);
    let mut body = &latex[start.get(0)?.end()..];
    for _ in 0..=usize::from(has_width) {
        body = argument(body).1;
    }
    let mut cells = Vec::new();
    let (mut row, mut column) = (0, 0);
    for (written, ends_row) in split(body) {
        let content = RULES.replace_all(written, "");
        let (columns, content) = spanned(&content, r"\multicolumn");
        let (rows, content) = spanned(content, r"\multirow");
        cells.push(GridCell { row, column, rows, columns, content: content.to_owned(), ..GridCell::default() });
        (row, column) = if ends_row { (row + 1, 0) } else { (row, column + columns) };
    }
    Some(cells)
}

/// The content of the group that a text starts with, after any option in brackets, and the rest.
fn argument(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let text = text.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(text, |(_, rest)| rest.trim_start());
    if let Some(rest) = text.strip_prefix('*') {
        return ("*", rest);
    }
    let mut depth = 0;
    for (at, character) in text.char_indices().take_while(|_| text.starts_with('{')) {
        depth += i32::from(character == '{') - i32::from(character == '}');
        if depth == 0 {
            return (&text[1..at], &text[at + 1..]);
        }
    }
    ("", text)
}

/// How many rows or columns a cell spans by this command, and its content.
fn spanned<'a>(cell: &'a str, command: &str) -> (usize, &'a str) {
    let Some((_, rest)) = cell.split_once(command) else { return (1, cell) };
    let (count, rest) = argument(rest);
    let count = count.trim().parse::<i16>().map_or(1, |count| count.unsigned_abs().max(1));
    (count.into(), argument(rest).1)
}

/// Each cell as it is written, and whether it ends its row. Groups and inner environments are not split.
fn split(body: &str) -> Vec<(&str, bool)> {
    let mut cells = Vec::new();
    let (mut start, mut depth) = (0, 0_usize);
    let mut characters = body.char_indices();
    while let Some((at, character)) = characters.next() {
        let rest = &body[at..];
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            '&' if depth == 0 => cells.push((&body[std::mem::replace(&mut start, at + 1)..at], false)),
            '\\' => {
                characters.next();
                if rest.starts_with(r"\\") && depth == 0 {
                    cells.push((&body[std::mem::replace(&mut start, at + 2)..at], true));
                } else if rest.starts_with(r"\begin{") {
                    depth += 1;
                } else if rest.starts_with(r"\end{") && depth == 0 {
                    cells.push((&body[start..at], true));
                    return cells;
                } else if rest.starts_with(r"\end{") {
                    depth -= 1;
                }
            }
            _ => {}
        }
    }
    cells.push((&body[start..], true));
    cells
}
