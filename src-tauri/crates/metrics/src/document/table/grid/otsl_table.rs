//! Reads an OTSL table as a grid, and writes an edited grid back. Each cell has the text that follows its token, even
//! if there is stray text elsewhere.

use super::edited::EditedGrid;
use super::{Grid, GridCell};
use crate::document::Flaw;
use crate::document::normalise::chars::is_space;
use crate::document::table::otsl::{Slots, Token, Word, words};

#[derive(Default)]
pub struct OtslTable<'a> {
    otsl: &'a str,
    rows: Vec<Vec<Word>>,
    /// A short row is padded, as the converter pads it, so there are no gaps.
    pub grid: Grid,
}

fn is_cell(token: Token) -> bool {
    matches!(token, Token::Filled | Token::Empty)
}

fn cell_token(content: &str) -> &'static str {
    if content.is_empty() { Token::Empty.source() } else { Token::Filled.source() }
}

impl<'a> OtslTable<'a> {
    pub fn read(otsl: &'a str) -> Result<Self, Flaw> {
        let words = words(otsl);
        let slots = Slots::of(&words)?;
        let mut grid = Grid { rows: slots.rows.len(), columns: slots.columns, cells: Vec::new() };
        let mut covered_until = vec![0; grid.columns];
        for (row, written) in slots.rows.iter().enumerate() {
            for column in 0..grid.columns {
                if covered_until[column] > row {
                    continue;
                }
                // A merge token that belongs to no cell is an empty one, and no cell may lie over another.
                let [rows, columns] = if is_cell(slots.token(row, column)) { slots.spans(row, column) } else { [1, 1] };
                let columns = covered_until[column..column + columns].iter().take_while(|&&until| until <= row).count();
                let is_merged = |&below: &usize| (column..column + columns).all(|at| !is_cell(slots.token(below, at)));
                let rows = 1 + (row + 1..row + rows).take_while(is_merged).count();
                covered_until[column..column + columns].fill(row + rows);
                let word = written.get(column).filter(|word| word.token == Token::Filled);
                let content = word.map_or("", |word| otsl[word.text.clone()].trim_matches(is_space)).to_owned();
                let origin = Some(grid.cells.len());
                grid.cells.push(GridCell { rows, columns, content, origin, ..GridCell::blank(row, column) });
            }
        }
        Ok(Self { otsl, rows: slots.rows.iter().map(|row| row.to_vec()).collect(), grid })
    }

    /// The markup with only the edited cell's token and text changed.
    pub fn splice(&self, edited: &EditedGrid) -> Option<String> {
        let cell = &edited.grid.cells[edited.changed_cell?];
        let row = &self.rows[cell.row];
        let token = cell_token(&cell.content);
        let Some(word) = row.get(cell.column) else {
            let (before, after) = self.otsl.split_at(row.last()?.text.end);
            let padding = Token::Empty.source().repeat(cell.column - row.len());
            return Some([before, &padding, token, &cell.content, after].concat());
        };
        let text = self.otsl[word.text.clone()].trim_end_matches(is_space);
        let spaces = &text[..text.len() - text.trim_start_matches(is_space).len()];
        let (before, after) = (&self.otsl[..word.start()], &self.otsl[word.text.start + text.len()..]);
        Some([before, token, spaces, &cell.content, after].concat())
    }

    pub fn write(&self, edited: &EditedGrid) -> String {
        let grid = edited.grid.clone().filled();
        let opening = match self.rows.first() {
            Some(row) if grid.rows > 0 => &self.otsl[..row[0].start()],
            _ => "",
        };
        let mut otsl = String::from(opening);
        for (slot, owner) in grid.owners().into_iter().flatten().enumerate() {
            let row = slot / grid.columns;
            let column = slot % grid.columns;
            let cell = &grid.cells[owner];
            match (row > cell.row, column > cell.column, self.unchanged_source(cell)) {
                (false, false, Some(source)) => otsl += source,
                (false, false, None) => otsl.extend([cell_token(&cell.content), &cell.content]),
                (false, true, _) => otsl += Token::Left.source(),
                (true, false, _) => otsl += Token::Up.source(),
                (true, true, _) => otsl += Token::Cross.source(),
            }
            if column + 1 == grid.columns {
                otsl += self.row_end(edited.row_origins[row], row + 1 == grid.rows);
            }
        }
        otsl
    }

    fn unchanged_source(&self, cell: &GridCell) -> Option<&'a str> {
        let was = &self.grid.cells[cell.origin?];
        let word = self.rows[was.row].get(was.column).filter(|word| is_cell(word.token))?;
        (was.content == cell.content).then(|| &self.otsl[word.start()..word.text.end])
    }

    /// A row's `<nl>` and what follows it. The last row ends as the last one did, and a new one as the first does.
    fn row_end(&self, origin: Option<usize>, is_last: bool) -> &'a str {
        let after = |row: usize| {
            let end = self.rows.get(row + 1).map_or(self.otsl.len(), |next| next[0].start());
            Some(&self.otsl[self.rows.get(row)?.last()?.text.end..end])
        };
        let last = self.rows.len().saturating_sub(1);
        let end = match origin {
            _ if is_last => after(last),
            Some(row) if row < last => after(row),
            _ => after(0).filter(|end| end.trim_end() == Token::NewLine.source()),
        };
        end.unwrap_or(Token::NewLine.source())
    }
}
