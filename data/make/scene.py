"""Reads the scenes, from which both the pictures and the labels come."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

SCENES = Path(__file__).parent / "scenes"

Kind = Literal["editor", "terminal", "diff", "page", "table", "tree"]
Role = Literal["heading", "prose", "code"]


@dataclass(frozen=True)
class Pane:
    kind: Kind
    text: str
    """A page marks headings with `= ` and code with `| `; a table parts its cells with ` | `."""
    title: str = ""
    """Tabs, parted by `|`. Like the gutter, they are chrome and stay out of the label."""
    language: str = "text"
    column: int = 0
    first_line: int = 0
    """The gutter's first number, or 0 for no gutter."""
    current: int = 0
    """The highlighted line, counted from 1."""
    stopped: bool = False
    """Whether a debugger is stopped on the current line."""
    squiggle: str = ""

    @property
    def lines(self) -> list[str]:
        return self.text.rstrip("\n").split("\n")

    @property
    def cells(self) -> list[list[str]]:
        return [line.split(" | ") for line in self.lines]

    @property
    def paragraphs(self) -> list[tuple[Role, str]]:
        roles: dict[str, Role] = {"= ": "heading", "| ": "code"}
        return [(roles[line[:2]], line[2:]) if line[:2] in roles else ("prose", line) for line in self.lines]

    @property
    def label(self) -> str:
        if self.kind == "table":
            return "\n".join("\t".join(row) for row in self.cells)
        if self.kind == "page":
            return "\n".join(text for _, text in self.paragraphs)
        return "\n".join(self.lines)


@dataclass(frozen=True)
class Scene:
    id: str
    category: str
    difficulty: str
    theme: str
    panes: list[Pane]
    size: int = 23
    """The font size in pixels."""
    font: str = "jetbrains"
    window: str = ""
    """The title of a window frame, if there is one."""
    status: str = ""
    capture: Literal["screenshot", "crop", "photo", "compressed"] = "screenshot"
    mistake: tuple[str, str] | None = None
    """What the picture shows, and what the label says instead, on purpose."""

    @property
    def image(self) -> str:
        return f"images/{self.id}.{'jpg' if self.capture in ('photo', 'compressed') else 'png'}"

    @property
    def columns(self) -> list[list[Pane]]:
        numbers = sorted({pane.column for pane in self.panes})
        return [[pane for pane in self.panes if pane.column == number] for number in numbers]

    @property
    def shown_text(self) -> str:
        return "\n\n".join(pane.label for column in self.columns for pane in column)

    @property
    def label(self) -> str:
        if self.mistake is None:
            return self.shown_text
        right, wrong = self.mistake
        if self.shown_text.count(right) != 1:
            raise ValueError(f"{self.id}: the mistake's place {right!r} must occur exactly once")
        return self.shown_text.replace(right, wrong)

    @property
    def has_chinese(self) -> bool:
        return any(is_wide(char) for char in self.shown_text)


def is_wide(char: str) -> bool:
    return char >= "\u2e80"


def load() -> list[Scene]:
    """One scene of each category in turn, so that the first few already show the variety."""
    shelves = []
    for path in sorted(SCENES.glob("*.toml")):
        file = tomllib.loads(path.read_text(encoding="utf-8"))
        shelves.append([{"category": file["category"], **entry} for entry in file["scene"]])
    entries = [shelf[turn] for turn in range(max(map(len, shelves))) for shelf in shelves if turn < len(shelf)]
    return [
        Scene(id=f"s{number:03}", panes=[Pane(**pane) for pane in entry.pop("pane")], **entry)
        for number, entry in enumerate(entries, 1)
    ]
