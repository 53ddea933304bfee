"""Draws a page from top to bottom, and notes each block as OmniDocBench does."""

import re
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import MathTextParser
from PIL import Image, ImageDraw, ImageFont

WIDTH, HEIGHT, MARGIN = 1100, 1500, 90
FONTS = {
    ("english", False): ("DejaVuSerif.ttf", 0),
    ("english", True): ("DejaVuSerif-Bold.ttf", 0),
    ("simplified_chinese", False): ("NotoSerifCJK-Regular.ttc", 2),
    ("simplified_chinese", True): ("NotoSansCJK-Bold.ttc", 2),
}
UNORDERED = {"header", "footer", "page_number"}
# A line may break before each: a formula, a Chinese character with its punctuation, or a word.
WORD = re.compile(r" ?(?:\$[^$]+\$|[\u4e00-\u9fff][，。、；：]?|[^ $\u4e00-\u9fff]+)")

Block = dict[str, Any]
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Cell:
    text: str
    rows: int = 1
    columns: int = 1

    def html(self) -> str:
        spans = {"rowspan": self.rows, "colspan": self.columns}
        attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
        return f"<td{attributes}>{escape(self.text)}</td>"


@cache
def _math(latex: str, size: int) -> tuple[Image.Image, float]:
    """Its ink, and how far that reaches below the baseline."""
    drawn = MathTextParser("agg").parse(f"${latex}$", 72, FontProperties(size=size, math_fontfamily="stix"))
    return Image.fromarray(np.asarray(drawn.image)), drawn.depth


class Sheet:
    def __init__(self, name: str, source: str, language: str, layout: str, size: int) -> None:
        self.name, self.language, self.size = name, language, size
        self.attributes = {"data_source": source, "language": language, "layout": layout, "special_issue": []}
        self.image = Image.new("RGB", (WIDTH, HEIGHT), "white")
        self.draw = ImageDraw.Draw(self.image)
        self.blocks: list[Block] = []
        self.relations: list[dict[str, object]] = []
        self.column(MARGIN, WIDTH - MARGIN, 130)

    def column(self, left: float, right: float, top: float) -> None:
        self.left, self.right, self.y = left, right, top

    def font(self, scale: float = 1, bold: bool = False) -> ImageFont.FreeTypeFont:
        file, index = FONTS[self.language, bold]
        return ImageFont.truetype(file, round(self.size * scale), index=index, layout_engine=ImageFont.Layout.BASIC)

    def note(self, category: str, box: Box, **fields: object) -> Block:
        left, top, right, bottom = (round(edge) for edge in box)
        order = 1 + sum(block["order"] is not None for block in self.blocks)
        block = {
            "category_type": category,
            "poly": [left, top, right, top, right, bottom, left, bottom],
            "ignore": False,
            "order": None if category in UNORDERED else order,
            "anno_id": len(self.blocks),
            **fields,
        }
        self.blocks.append(block)
        return block

    def relate(self, source: Block, target: Block, kind: str) -> None:
        ends = {"source_anno_id": source["anno_id"], "target_anno_id": target["anno_id"]}
        self.relations.append({**ends, "relation_type": kind})

    def note_text(self, category: str, box: Box, text: str) -> Block:
        attribute = {"text_language": f"text_{self.language}", "text_background": "white", "text_rotate": "normal"}
        return self.note(category, box, text=text, attribute=attribute)

    def label(self, category: str, text: str, x: float, y: float, anchor: str, scale: float = 0.85) -> Block:
        """One line, outside the flow."""
        self.draw.text((x, y), text, "black", self.font(scale), anchor=anchor)
        left, top, right, bottom = self.draw.textbbox((x, y), text, self.font(scale), anchor=anchor)
        return self.note_text(category, (left - 4, top - 4, right + 4, bottom + 4), text)

    def frame(self, header: str, number: str) -> None:
        self.label("header", header, MARGIN, 70, "lm")
        self.draw.line((MARGIN, 92, WIDTH - MARGIN, 92), "black")
        self.label("page_number", number, WIDTH / 2, HEIGHT - 60, "mm")

    def title(self, text: str, scale: float = 1.15, centred: bool = False) -> Block:
        self.y += self.size * 0.4
        return self.text(text, "title", scale, centred)

    def text(self, text: str, category: str = "text_block", scale: float = 1, centred: bool = False) -> Block:
        font = self.font(scale, bold=category == "title")
        lines: list[list[str]] = [[]]
        for word in WORD.findall(text):
            if self._width([*lines[-1], word], font) > self.right - self.left:
                lines.append([])
            lines[-1].append(word if lines[-1] else word.lstrip())
        top, widest = self.y, max(self._width(line, font) for line in lines)
        for line in lines:
            x = (self.left + self.right - self._width(line, font)) / 2 if centred else self.left
            self._write(line, font, x, round(self.y + font.size * 1.1))
            self.y += font.size * 1.55
        left = (self.left + self.right - widest) / 2 if centred else self.left
        block = self.note_text(category, (left - 4, top, left + widest + 4, self.y), text)
        self.y += self.size * 0.8
        return block

    def _inline(self, word: str) -> tuple[Image.Image, float]:
        return _math(word.strip(" $"), round(self.size * 1.15))

    def _width(self, words: list[str], font: ImageFont.FreeTypeFont) -> float:
        return sum(
            font.getlength(" ") + self._inline(word)[0].width if "$" in word else font.getlength(word) for word in words
        )

    def _write(self, words: list[str], font: ImageFont.FreeTypeFont, x: float, baseline: int) -> None:
        for word in words:
            if "$" in word:
                ink, depth = self._inline(word)
                self.image.paste("black", (round(x + font.getlength(" ")), round(baseline + depth - ink.height)), ink)
            else:
                self.draw.text((x, baseline), word, "black", font, anchor="ls")
            x += self._width([word], font)

    def formula(self, latex: str, number: str = "") -> Block:
        ink, _ = _math(latex.replace(r"\frac", r"\dfrac"), round(self.size * 1.3))
        x, y = round((self.left + self.right - ink.width) / 2), round(self.y + 4)
        self.image.paste("black", (x, y), ink)
        box = (x - 5, y - 5, x + ink.width + 5, y + ink.height + 5)
        block = self.note("equation_isolated", box, latex=f"$$\n{latex}\n$$", attribute={"formula_type": "print"})
        if number:
            caption = self.label("equation_caption", number, self.right, y + ink.height / 2, "rm", 1)
            self.relate(block, caption, "parent_son")
        self.y += ink.height + self.size * 1.3
        return block

    def table(self, caption: str, shares: list[int], rows: list[list[str | Cell]]) -> Block:
        """`shares` are the columns' widths. As in HTML, a row leaves out the slots that a merged cell covers."""
        heading = self.text(caption, "table_caption", 0.9, centred=True)
        cells = [[Cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
        edges = [self.left + (self.right - self.left) * share / sum(shares) for share in accumulate(shares, initial=0)]
        height, top = round(self.size * 2.1), round(self.y)
        covered: set[tuple[int, int]] = set()
        for row, row_cells in enumerate(cells):
            for cell in row_cells:
                column = next(column for column in range(len(shares)) if (row, column) not in covered)
                covered |= {
                    (row + down, column + across) for down in range(cell.rows) for across in range(cell.columns)
                }
                box = (
                    edges[column],
                    top + row * height,
                    edges[column + cell.columns],
                    top + (row + cell.rows) * height,
                )
                self.draw.rectangle([round(edge) for edge in box], outline="black")
                middle = ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
                self.draw.text(middle, cell.text, "black", self.font(0.95), anchor="mm")
        bottom = top + len(rows) * height
        self.y = bottom + self.size * 1.4
        return self._note_table(heading, (self.left - 3, top - 3, self.right + 3, bottom + 3), cells)

    def _note_table(self, heading: Block, box: Box, cells: list[list[Cell]]) -> Block:
        html = "".join(f"<tr>{''.join(cell.html() for cell in row)}</tr>" for row in cells)
        merged = any(cell.rows * cell.columns > 1 for row in cells for cell in row)
        language = "table_en" if self.language == "english" else f"table_{self.language}"
        attribute = {"table_layout": "horizontal", "with_span": merged, "line": "full_line", "language": language}
        self.attributes["special_issue"] += ["table_full_line", *["table_span"] * merged]
        block = self.note("table", box, html=f"<table>{html}</table>", attribute=attribute)
        self.relate(block, heading, "parent_son")
        return block

    def bar_chart(self, caption: str, values: dict[str, int]) -> None:
        left, top, right, base = self.left + 130, self.y, self.right - 130, self.y + 230
        step = (right - left) / len(values)
        for index, (name, value) in enumerate(values.items()):
            middle, peak = left + step * (index + 0.5), base - 195 * value / max(values.values())
            self.draw.rectangle((middle - step / 4, peak, middle + step / 4, base), "#4a7fb5")
            self.draw.text((middle, peak - 6), str(value), "black", self.font(0.8), anchor="ms")
            self.draw.text((middle, base + 8), name, "black", self.font(0.8), anchor="mt")
        self.draw.line((left, top, left, base, right, base), "black", 2)
        figure = self.note("figure", (left - 6, top - 4, right + 6, base + 34))
        self.y = base + 46
        self.relate(figure, self.text(caption, "figure_caption", 0.9, centred=True), "parent_son")

    def record(self, number: int) -> dict[str, object]:
        size = {"height": self.image.height, "width": self.image.width}
        info = {"page_attribute": self.attributes, "page_no": number, **size, "image_path": self.name}
        return {"layout_dets": self.blocks, "extra": {"relation": self.relations}, "page_info": info}


def mislabel(block: Block, shown: str, labelled: str) -> None:
    """Puts a mistake in the label, and leaves the picture right."""
    field = next(field for field in ("text", "latex", "html") if field in block)
    if block[field].count(shown) != 1:
        raise ValueError(f"{shown!r} must occur once in {block[field]!r}")
    block[field] = block[field].replace(shown, labelled)
