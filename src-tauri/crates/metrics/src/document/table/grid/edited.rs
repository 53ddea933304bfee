//! Applies a change to a grid. The result is not yet written in any notation.

use std::ops::Range;

use super::{Grid, GridCell, GridChange, Notation, content};
use crate::document::Flaw;
use crate::document::table::limits::{self, MAX_SLOTS, MAX_SPAN, flaw};

pub struct EditedGrid {
    /// The cells to write, in reading order. A ragged row's gaps are not among them.
    pub grid: Grid,
    /// For each row, its index in the original grid. None for a new row.
    pub row_origins: Vec<Option<usize>>,
    /// The one cell that changed, where the change was to its content.
    pub changed_cell: Option<usize>,
}

fn no_such_slot() -> Flaw {
    flaw("The table has no such row or column.", "表格中没有这一行或这一列。")
}

fn place(cell: &mut GridCell, axis: usize, extent: Range<usize>) {
    let (start, span) = if axis == 0 { (&mut cell.row, &mut cell.rows) } else { (&mut cell.column, &mut cell.columns) };
    (*start, *span) = (extent.start, extent.len());
}

impl EditedGrid {
    /// Applies a change. None if it changes nothing.
    pub fn of(original: &Grid, change: &GridChange, notation: Notation) -> Result<Option<Self>, Flaw> {
        let row_origins = (0..original.rows).map(Some).collect();
        let mut edited = Self { grid: original.clone(), row_origins, changed_cell: None };
        match *change {
            GridChange::SetContent { row, column, ref content } => {
                edited.set_content(row, column, content, notation)?
            }
            GridChange::Paste { row, column, ref texts } => edited.paste(row, column, texts, notation)?,
            GridChange::InsertRow { before } => edited.insert(0, before)?,
            GridChange::InsertColumn { before } => edited.insert(1, before)?,
            GridChange::RemoveRows { from, to } => edited.remove(0, from, to)?,
            GridChange::RemoveColumns { from, to } => edited.remove(1, from, to)?,
            GridChange::Merge { from, to } => edited.merge(from, to)?,
            GridChange::Split { row, column } => edited.split(row, column)?,
            GridChange::Convert { to } if to != notation => return edited.convert(to).map(Some),
            GridChange::Convert { .. } => {}
        }
        if edited.grid.rows * edited.grid.columns > MAX_SLOTS {
            return Err(limits::too_many_slots());
        }
        if edited.grid.cells.iter().any(|cell| cell.rows.max(cell.columns) > MAX_SPAN) {
            return Err(limits::span_too_large());
        }
        edited.grid.cells.sort_by_key(|cell| (cell.row, cell.column));
        if let GridChange::SetContent { row, column, .. } = *change {
            edited.changed_cell = edited.cell_at(row, column)?;
        }
        Ok((edited.grid != *original).then_some(edited))
    }

    fn size(&mut self, axis: usize) -> &mut usize {
        if axis == 0 { &mut self.grid.rows } else { &mut self.grid.columns }
    }

    /// The index of the cell that covers a slot. None for a gap in a ragged row.
    fn cell_at(&self, row: usize, column: usize) -> Result<Option<usize>, Flaw> {
        if row >= self.grid.rows || column >= self.grid.columns {
            return Err(no_such_slot());
        }
        Ok(self.grid.cells.iter().position(|cell| cell.covers(row, column)))
    }

    fn set_content(&mut self, row: usize, column: usize, content: &str, notation: Notation) -> Result<(), Flaw> {
        let confined = content::confine(content, notation)?;
        match self.cell_at(row, column)? {
            Some(index) if self.grid.cells[index].content != content => self.grid.cells[index].content = confined,
            None if !content.is_empty() => {
                self.grid.cells.push(GridCell { content: confined, ..GridCell::blank(row, column) });
            }
            _ => {}
        }
        Ok(())
    }

    /// A merged cell takes the text for its first slot. Text for its other slots is refused, since it would be lost.
    fn paste(&mut self, top: usize, left: usize, texts: &[Vec<String>], notation: Notation) -> Result<(), Flaw> {
        self.cell_at(top, left)?;
        let wanted = [top + texts.len(), left + texts.iter().map(Vec::len).max().unwrap_or(0)];
        if wanted[0].max(self.grid.rows).saturating_mul(wanted[1].max(self.grid.columns)) > MAX_SLOTS {
            return Err(limits::too_many_slots());
        }
        for (axis, wanted) in wanted.into_iter().enumerate() {
            for end in *self.size(axis)..wanted {
                self.insert(axis, end)?;
            }
        }
        self.grid = std::mem::take(&mut self.grid).filled();
        let owners = self.grid.owners();
        for (row, texts) in (top..).zip(texts) {
            for (column, text) in (left..).zip(texts) {
                let cell = &mut self.grid.cells[owners[row * self.grid.columns + column].ok_or_else(no_such_slot)?];
                if (cell.row, cell.column) != (row, column) {
                    if !text.trim().is_empty() {
                        return Err(flaw(
                            "The pasted cells do not fit a merged cell. Split it first.",
                            "粘贴的内容与合并单元格不符，请先拆分该单元格。",
                        ));
                    }
                } else if content::plain_text(&cell.content, notation) != *text {
                    cell.content = content::from_plain_text(text, notation)?;
                }
            }
        }
        Ok(())
    }

    /// Inserts a row (axis 0) or a column (axis 1). A merged cell that it passes through grows.
    fn insert(&mut self, axis: usize, before: usize) -> Result<(), Flaw> {
        if self.grid.cells.is_empty() {
            self.row_origins = vec![self.row_origins.first().copied().flatten()];
            self.grid = Grid { rows: 1, columns: 1, cells: vec![GridCell::blank(0, 0)] };
            return Ok(());
        }
        if before > *self.size(axis) {
            return Err(no_such_slot());
        }
        let mut covered = vec![false; *self.size(1 - axis)];
        for cell in &mut self.grid.cells {
            let Range { start, end } = cell.extent(axis);
            if before <= start {
                place(cell, axis, start + 1..end + 1);
            } else if before < end {
                place(cell, axis, start..end + 1);
                covered[cell.extent(1 - axis)].fill(true);
            }
        }
        let blank = |across| if axis == 0 { GridCell::blank(before, across) } else { GridCell::blank(across, before) };
        self.grid.cells.extend((0..covered.len()).filter(|&across| !covered[across]).map(blank));
        *self.size(axis) += 1;
        if axis == 0 {
            self.row_origins.insert(before, None);
        }
        Ok(())
    }

    /// Removes rows (axis 0) or columns (axis 1). A merged cell that reaches beyond them shrinks, and keeps its
    /// content.
    fn remove(&mut self, axis: usize, from: usize, to: usize) -> Result<(), Flaw> {
        let (first, last) = (from.min(to), from.max(to));
        if last >= *self.size(axis) {
            return Err(no_such_slot());
        }
        let moved = |edge: usize| edge - (edge.clamp(first, last + 1) - first);
        self.grid.cells.retain_mut(|cell| {
            let Range { start, end } = cell.extent(axis);
            place(cell, axis, moved(start)..moved(end));
            !cell.extent(axis).is_empty()
        });
        *self.size(axis) -= last + 1 - first;
        if *self.size(axis) == 0 {
            (self.grid, self.row_origins) = (Grid::default(), Vec::new());
        } else if axis == 0 {
            self.row_origins.drain(first..=last);
        }
        Ok(())
    }

    fn merge(&mut self, from: [usize; 2], to: [usize; 2]) -> Result<(), Flaw> {
        let [top_left, bottom_right] =
            [usize::min, usize::max].map(|pick| [0, 1].map(|axis| pick(from[axis], to[axis])));
        self.cell_at(bottom_right[0], bottom_right[1])?;
        let mut area = [0, 1].map(|axis| top_left[axis]..bottom_right[axis] + 1);
        let touches = |cell: &GridCell, area: &[Range<usize>; 2]| {
            (0..2).all(|axis| cell.extent(axis).start < area[axis].end && area[axis].start < cell.extent(axis).end)
        };
        loop {
            let before = area.clone();
            // Forwards and then backwards, so that a chain of merged cells is followed upwards as quickly as downwards.
            for cell in self.grid.cells.iter().chain(self.grid.cells.iter().rev()) {
                if touches(cell, &area) {
                    area = [0, 1].map(|axis| {
                        area[axis].start.min(cell.extent(axis).start)..area[axis].end.max(cell.extent(axis).end)
                    });
                }
            }
            if area == before {
                break;
            }
        }
        let parts: Vec<GridCell> = self.grid.cells.extract_if(.., |cell| touches(cell, &area)).collect();
        let mut merged = parts.first().cloned().unwrap_or_default();
        let contents: Vec<&str> =
            parts.iter().map(|part| part.content.trim()).filter(|text| !text.is_empty()).collect();
        if contents.len() > usize::from(!merged.content.trim().is_empty()) {
            merged.content = contents.join(" ");
        }
        area.into_iter().enumerate().for_each(|(axis, extent)| place(&mut merged, axis, extent));
        self.grid.cells.push(merged);
        Ok(())
    }

    /// Splits a merged cell. Its content stays in the top left.
    fn split(&mut self, row: usize, column: usize) -> Result<(), Flaw> {
        if let Some(index) = self.cell_at(row, column)? {
            let cell = &mut self.grid.cells[index];
            let [rows, columns] = [0, 1].map(|axis| cell.extent(axis));
            (cell.rows, cell.columns) = (1, 1);
            let slots = rows.flat_map(|row| columns.clone().map(move |column| GridCell::blank(row, column)));
            self.grid.cells.extend(slots.skip(1));
        }
        Ok(())
    }

    fn convert(mut self, to: Notation) -> Result<Self, Flaw> {
        if self.grid.cells.is_empty() {
            self.grid = Grid::default();
        }
        self.row_origins = vec![None; self.grid.rows];
        for cell in &mut self.grid.cells {
            (cell.content, cell.origin) = (content::convert(&cell.content, to)?, None);
        }
        Ok(self)
    }
}
