"""Gives each character of a pane its colour."""

import re

from pygments.lexers import get_lexer_by_name
from pygments.token import Token

from themes import Theme

TOKENS = [
    (Token.Comment.Preproc, "purple"),
    (Token.Comment, "faint"),
    (Token.Keyword.Type, "cyan"),
    (Token.Keyword, "purple"),
    (Token.Operator.Word, "purple"),
    (Token.String, "green"),
    (Token.Number, "yellow"),
    (Token.Name.Function, "blue"),
    (Token.Name.Tag, "blue"),
    (Token.Name.Class, "yellow"),
    (Token.Name.Attribute, "yellow"),
    (Token.Name.Builtin, "cyan"),
    (Token.Name.Variable, "red"),
]
# Later patterns paint over earlier ones.
OUTPUT = [
    (r"\d{4}-\d\d-\d\d[ T][\d:.]+Z?|^\d\d:\d\d:[\d.]+|^\s+at .*|^\s*\d* \|", "faint"),
    (r"\"[^\"]*\"|'[^']*'|\b(INFO|ok|PASS|Running|passed|done)\b|\++$", "green"),
    (r"\b(WARN|warning|Pending|SKIP)\b|\b(?=[0-9a-f]*[a-f])(?=[0-9a-f]*\d)[0-9a-f]{7}\b", "yellow"),
    (r"\b(ERROR|FAIL|failed|panic|\w+(Error|Exception))\b|^error\S*|\berror:|\^+.*|错误|失败", "red"),
    (r"^(\S*[$>]|\(\w+\)|In \[\d+\]:|Out\[\d+\]:)(?= |$)|\b(DEBUG|help|note)\b", "blue"),
]
DIFF = [(r"^\+.*", "green"), (r"^-.*", "red"), (r"^@@.*?@@", "cyan"), (r"^(diff|index|---|\+\+\+) .*", "faint")]


def code(lines: list[str], language: str, theme: Theme) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    for token, text in get_lexer_by_name(language, stripnl=False).get_tokens("\n".join(lines)):
        colour = getattr(theme, next((name for family, name in TOKENS if token in family), "text"))
        for char in text:
            if char == "\n":
                rows.append([])
            else:
                rows[-1].append(colour)
    return rows[: len(lines)]


def by_pattern(lines: list[str], patterns: list[tuple[str, str]], theme: Theme) -> list[list[str]]:
    rows = [[theme.text] * len(line) for line in lines]
    for line, row in zip(lines, rows, strict=True):
        for pattern, name in patterns:
            for match in re.finditer(pattern, line):
                row[match.start() : match.end()] = [getattr(theme, name)] * len(match[0])
    return rows
