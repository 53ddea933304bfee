//! Reads environments, all of which become an `array`, with its delimiters if it has any.

use super::{Reader, Scope};
use crate::document::cdm::faults::{Fault, MAX_CELLS};
use crate::document::cdm::scanner::Scanner;
use crate::document::cdm::tree::{Node, Row};

type Rows = Vec<Vec<Row>>;

impl Reader<'_> {
    pub(super) fn environment(&mut self, at: usize, scope: Scope) -> Node {
        let name = self.scanner.raw_argument().replace([' ', '*'], "");
        self.scanner.skip_layout_option();
        let stated = matches!(name.as_str(), "array" | "subarray" | "tabular").then(|| self.columns());
        if matches!(name.as_str(), "alignat" | "alignedat") {
            self.scanner.raw_argument();
        }
        let delimiters = delimiters(&name);
        let left = delimiters.map(|[left, _]| self.fence(r"\left", left, at));
        let mut rows = self.rows(Scope { environment: true, ..scope });
        let end = self.scanner.at;
        if self.close(r"\begin", r"\end") {
            self.scanner.raw_argument();
        }
        let columns = match stated {
            Some(columns) if !columns.is_empty() => {
                rows = self.wrapped(rows, columns.len());
                columns
            }
            _ => self.implied_columns(&name, &mut rows),
        };
        let array = self.array(columns, rows, name == "subarray");
        let Some((left, [_, right])) = left.zip(delimiters) else { return array };
        let right = self.fence(r"\right", right, end);
        self.fenced(left, vec![array], right)
    }

    pub(super) fn substack(&mut self, scope: Scope) -> Node {
        if !self.scanner.take_if("{") {
            return Node::Group(self.argument(r"\substack", scope));
        }
        let rows = self.rows(scope.in_braces());
        self.close("{", "}");
        let rows = self.wrapped(rows, 1);
        self.array(vec!['c'], rows, true)
    }

    fn array(&mut self, columns: Vec<char>, rows: Rows, small: bool) -> Node {
        self.cells += columns.len() * rows.len();
        if self.cells > MAX_CELLS {
            self.note(Fault::TooManyCells);
        }
        Node::Array { columns, rows, small }
    }

    fn rows(&mut self, scope: Scope) -> Rows {
        let scope = Scope { cell: true, fence: false, option: false, ..scope.deeper() };
        let mut rows = Rows::new();
        let mut cells = Vec::new();
        loop {
            cells.push(self.row(scope));
            if self.scanner.take_if("&") {
                continue;
            }
            rows.push(std::mem::take(&mut cells));
            if !self.scanner.take_if(r"\\") && !self.scanner.take_if(r"\cr") {
                break;
            }
            self.scanner.skip_layout_option();
        }
        rows.pop_if(|last| matches!(&last[..], [cell] if cell.is_empty()));
        rows
    }

    /// Wraps rows that are longer than `width`, since TeX starts a new row at a cell that has no column.
    fn wrapped(&mut self, rows: Rows, width: usize) -> Rows {
        let mut wrapped = Rows::new();
        for row in rows {
            if row.len() > width {
                self.note(Fault::ExtraCell);
            }
            let mut cells = row.into_iter().peekable();
            while cells.peek().is_some() {
                wrapped.push(cells.by_ref().take(width).collect());
            }
        }
        wrapped
    }

    fn columns(&mut self) -> Vec<char> {
        let mut specification = Scanner::new(self.scanner.raw_argument());
        let mut columns = Vec::new();
        while let Some(lexeme) = specification.next()
            && columns.len() <= MAX_CELLS
        {
            match lexeme {
                "*" => {
                    let times = specification.raw_argument().trim().parse().unwrap_or(1);
                    let repeated: Vec<_> =
                        specification.raw_argument().chars().filter(|c| "lcr".contains(*c)).collect();
                    let count = repeated.len().saturating_mul(times).min(MAX_CELLS + 1);
                    columns.extend(repeated.iter().cycle().take(count));
                }
                "@" | "!" | ">" | "<" | "p" => {
                    specification.raw_argument();
                    columns.extend((lexeme == "p").then_some('l'));
                }
                "l" | "c" | "r" => columns.extend(lexeme.chars()),
                _ => {}
            }
        }
        columns
    }

    fn implied_columns(&mut self, name: &str, rows: &mut Rows) -> Vec<char> {
        let pattern = match name {
            "aligned" | "align" | "alignat" | "alignedat" | "flalign" | "split" => {
                // An empty group gives a relation at the start of a cell its space.
                for cell in rows.iter_mut().flat_map(|row| row.iter_mut().skip(1).step_by(2)) {
                    cell.insert(0, Node::Group(Row::new()));
                }
                "rl"
            }
            "eqnarray" => "rcl",
            "gather" | "gathered" | "multline" | "equation" | "displaymath" => "c",
            "matrix" | "smallmatrix" | "array" | "subarray" | "tabular" => "l",
            _ => {
                if delimiters(name).is_none() {
                    self.note(Fault::Unknown(format!(r"\begin{{{}}}", name.chars().take(40).collect::<String>())));
                }
                "l"
            }
        };
        pattern.chars().cycle().take(rows.iter().map(Vec::len).max().unwrap_or(1)).collect()
    }
}

fn delimiters(environment: &str) -> Option<[&'static str; 2]> {
    Some(match environment {
        "pmatrix" => ["(", ")"],
        "bmatrix" => ["[", "]"],
        "Bmatrix" => [r"\{", r"\}"],
        "vmatrix" => ["|", "|"],
        "Vmatrix" => [r"\|", r"\|"],
        "cases" | "dcases" => [r"\{", "."],
        "rcases" => [".", r"\}"],
        _ => return None,
    })
}
