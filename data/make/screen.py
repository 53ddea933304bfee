"""Lays a scene's panes out in columns, and adds the window's chrome."""

from math import ceil

from PIL import Image

from panes import PAINTERS
from pen import Pen
from scene import Pane, Scene
from themes import THEMES

WINDOW_BUTTONS = ["#ee6a5f", "#f3bd4e", "#62c454"]


def render(scene: Scene) -> Image.Image:
    bar = scene.size * 2
    top, bottom = bar if scene.window else 0, round(bar * 0.8) if scene.status else 0
    needs = [[_measure(scene, pane) for pane in column] for column in scene.columns]
    widths = [max(width for width, _ in column) for column in needs]
    height = max(sum(height for _, height in column) for column in needs)
    image, pen = _canvas(scene, sum(widths), top + height + bottom)

    x = 0
    for column, sizes, width in zip(scene.columns, needs, widths, strict=True):
        y = top
        for pane, (_, need) in zip(column, sizes, strict=True):
            image.paste(_paint(scene, pane, width, top + height - y), (x, y))
            if y > top:
                pen.draw.line((x, y, x + width, y), pen.theme.border)
            y += need
        if x > 0:
            pen.draw.line((x, top, x, top + height), pen.theme.border)
        x += width

    if scene.window:
        pen.draw.rectangle((-1, -1, image.width, top), pen.theme.panel, pen.theme.border)
        for index, colour in enumerate(WINDOW_BUTTONS):
            pen.draw.circle((scene.size * (1.1 + 1.2 * index), top / 2), scene.size * 0.36, colour)
        title_width = _canvas(scene, 1, 1)[1].prose(0, 0, scene.window, pen.theme.faint, 0.8)
        pen.prose((image.width - title_width) / 2, top / 2, scene.window, pen.theme.faint, 0.8)
    if scene.status:
        pen.draw.rectangle((-1, top + height, image.width, image.height), pen.theme.panel, pen.theme.border)
        pen.prose(scene.size, image.height - bottom / 2, scene.status, pen.theme.faint, 0.75)
    return image


def _canvas(scene: Scene, width: int, height: int, sidebar: bool = False) -> tuple[Image.Image, Pen]:
    theme = THEMES[scene.theme]
    image = Image.new("RGB", (width, height), theme.panel if sidebar else theme.background)
    return image, Pen(image, theme, scene.font, scene.size)


def _tab_height(scene: Scene, pane: Pane) -> int:
    return scene.size * 2 if pane.title else 0


def _measure(scene: Scene, pane: Pane) -> tuple[int, int]:
    width, height = PAINTERS[pane.kind](_canvas(scene, 1, 1)[1], pane, 1)
    return ceil(width), ceil(height) + _tab_height(scene, pane)


def _paint(scene: Scene, pane: Pane, width: int, height: int) -> Image.Image:
    bar = _tab_height(scene, pane)
    body, body_pen = _canvas(scene, width, height - bar, sidebar=pane.kind == "tree")
    PAINTERS[pane.kind](body_pen, pane, width)
    image, pen = _canvas(scene, width, height, sidebar=True)
    image.paste(body, (0, bar))
    if pane.title:
        theme, (active, *others) = pen.theme, pane.title.split("|")
        pen.draw.line((0, bar - 1, width, bar - 1), theme.border)
        x = pen.prose(scene.size, bar / 2, active, theme.faint if pane.kind == "tree" else theme.text, 0.8) + scene.size
        if pane.kind != "tree":
            pen.draw.rectangle((0, bar - 2, x, bar - 1), theme.blue)
        for other in others:
            x = pen.prose(x + scene.size, bar / 2, other, theme.faint, 0.8) + scene.size
    return image
