"""Colour schemes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    dark: bool
    background: str
    panel: str
    border: str
    highlight: str
    text: str
    faint: str
    red: str
    green: str
    yellow: str
    blue: str
    purple: str
    cyan: str


def _theme(dark: bool, surfaces: str, inks: str) -> Theme:
    return Theme(dark, *(f"#{colour}" for colour in f"{surfaces} {inks}".split()))


THEMES = {
    "slate": _theme(True, "1f232b 191c22 333944 2a303b", "d9dde5 8a93a3 f28088 9bcf85 e8c27a 72b4f5 c995ec 62c6cf"),
    "coal": _theme(True, "141414 202020 363636 262626", "e0e0e0 8f8f8f f4736b 7fd483 e6cd69 6cb0f7 d596d9 5fd0c0"),
    "ocean": _theme(True, "10232e 0b1a23 24404f 183341", "d3e3ea 7d9aa8 ff8a80 a3d68f f0cf85 7cc0ff c6a6f7 6fdad2"),
    "snow": _theme(False, "ffffff f4f5f7 d9dde3 edf3fc", "20252c 6c7581 c42b35 1b7436 925c05 0f57b8 7d3cc2 0a7080"),
    "paper": _theme(False, "fbf8f0 f1ecdf ddd5c2 f3ecd6", "34312b 7d7665 b8362e 4a7019 96600a 1f5f9e 8a3f8f 1b7570"),
}
