"""Draws each kind of pane. A painter fills the width it is given, and returns the size that it needs."""

from collections.abc import Callable
from itertools import groupby

import colouring
from pen import Pen, blend
from scene import Kind, Pane

Size = tuple[float, float]


def _lines(pen: Pen, pane: Pane, width: int) -> Size:
    theme, lines = pen.theme, pane.lines
    if pane.kind == "editor":
        colours = colouring.code(lines, pane.language, theme)
    else:
        colours = colouring.by_pattern(lines, colouring.DIFF if pane.kind == "diff" else colouring.OUTPUT, theme)
    digits = len(str(pane.first_line + len(lines)))
    left = pen.size + (pen.cell * (digits + 3) if pane.first_line else 0)
    margin = pen.size * 0.6
    for index, line in enumerate(lines):
        top = margin + index * pen.row
        y, band = top + pen.row / 2, (0, top, width, top + pen.row - 1)
        if pane.kind == "diff" and line[:1] in ("+", "-") and line[:3] not in ("+++", "---"):
            pen.draw.rectangle(band, blend(theme.background, theme.green if line[0] == "+" else theme.red, 0.13))
        if index + 1 == pane.current:
            pen.draw.rectangle(band, blend(theme.background, theme.yellow, 0.22) if pane.stopped else theme.highlight)
            if pane.stopped:
                pen.draw.circle((pen.size * 0.75, y), pen.size * 0.3, theme.red)
        if pane.first_line:
            pen.grid(pen.size + pen.cell, y, f"{pane.first_line + index:>{digits}}", [theme.faint] * digits)
        pen.grid(left, y, line, colours[index])
        if pane.squiggle and pane.squiggle in line:
            start = left + pen.grid_width(line[: line.index(pane.squiggle)])
            steps = range(pen.grid_width(pane.squiggle) // 3 + 1)
            pen.draw.line([(start + 3 * step, y + pen.size * 0.6 + step % 2 * 2) for step in steps], theme.red)
    return left + max(map(pen.grid_width, lines)) + pen.size * 1.5, 2 * margin + len(lines) * pen.row


def _page(pen: Pen, pane: Pane, width: int) -> Size:
    theme, margin = pen.theme, pen.size * 1.6
    top, right = margin * 0.6, 0.0
    for role, group in groupby(pane.paragraphs, lambda paragraph: paragraph[0]):
        lines = [text for _, text in group]
        if role == "code":
            box = (margin, top, max(width - margin, margin), top + len(lines) * pen.row + pen.size)
            pen.draw.rounded_rectangle(box, pen.size // 2, theme.panel, theme.border)
            top += pen.size / 2
            for line, colours in zip(lines, colouring.code(lines, pane.language, theme), strict=True):
                right = max(right, pen.grid(margin + pen.size, top + pen.row / 2, line, colours) + pen.size)
                top += pen.row
            top += pen.size / 2
        else:
            scale = 1.45 if role == "heading" else 1
            for line in lines:
                right = max(right, pen.prose(margin, top + pen.row * scale / 2, line, theme.text, scale, scale > 1))
                top += pen.row * scale
        top += pen.size * 0.6
    return right + margin, top + margin * 0.4


def _table(pen: Pen, pane: Pane, width: int) -> Size:
    theme, height, rows = pen.theme, round(pen.size * 2.1), pane.cells
    pen.draw.rectangle((0, 0, width, height), theme.panel)
    for index in range(1, len(rows) + 1):
        if index == pane.current:
            pen.draw.rectangle((0, (index - 1) * height + 1, width, index * height), theme.highlight)
        pen.draw.line((0, index * height, width, index * height), theme.border)
    left = float(pen.size)
    for number, (header, *cells) in enumerate(zip(*rows, strict=True)):
        right = pen.prose(left, height / 2, header, theme.text, 0.95, bold=True)
        for index, cell in enumerate(cells, 1):
            y, is_sentence = (index + 0.5) * height, cell.endswith((".", "。"))
            if is_sentence:
                right = max(right, pen.prose(left, y, cell, theme.text))
            else:
                right = max(right, pen.grid(left, y, cell, [theme.text if number else theme.blue] * len(cell)))
        left = round(right + pen.size * 2)
    return left, len(rows) * height + pen.size * 0.4


def _tree(pen: Pen, pane: Pane, width: int) -> Size:
    theme, lines, right = pen.theme, pane.lines, 0.0
    depths = [(len(line) - len(line.lstrip())) // 2 for line in lines] + [0]
    for index, line in enumerate(lines):
        x, y, unit = pen.size * (1.8 + depths[index]), pen.size * 0.5 + (index + 0.5) * pen.row, pen.size * 0.22
        if index + 1 == pane.current:
            pen.draw.rectangle((0, y - pen.row / 2, width, y + pen.row / 2), theme.highlight)
        if depths[index + 1] > depths[index]:
            middle = x - pen.size * 0.7
            chevron = [(middle - unit, y - unit / 2), (middle, y + unit / 2), (middle + unit, y - unit / 2)]
            pen.draw.line(chevron, theme.faint, 2)
        right = max(right, pen.prose(x, y, line.lstrip(), theme.text, 0.95))
    return right + pen.size * 2, len(lines) * pen.row + pen.size


PAINTERS: dict[Kind, Callable[[Pen, Pane, int], Size]] = {
    "editor": _lines,
    "terminal": _lines,
    "diff": _lines,
    "page": _page,
    "table": _table,
    "tree": _tree,
}
