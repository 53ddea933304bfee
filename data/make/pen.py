"""Draws text, in a fixed grid or proportionally."""

from functools import cache
from itertools import groupby

from PIL import Image, ImageColor, ImageDraw, ImageFont

from scene import is_wide
from themes import Theme

FONTS = {
    "jetbrains": ("JetBrainsMono-Regular.ttf", 0),
    "dejavu": ("DejaVuSansMono.ttf", 0),
    "sans": ("Inter-Regular.otf", 0),
    "bold": ("Inter-SemiBold.otf", 0),
    "chinese": ("NotoSansCJK-Regular.ttc", 2),
    "chinese-bold": ("NotoSansCJK-Bold.ttc", 2),
}


@cache
def font(name: str, size: int) -> ImageFont.FreeTypeFont:
    file, index = FONTS[name]
    # The basic layout forms no ligatures, so `!=` looks like the two characters in the label.
    return ImageFont.truetype(file, size, index=index, layout_engine=ImageFont.Layout.BASIC)


def blend(under: str, over: str, share: float) -> tuple[int, ...]:
    pairs = zip(ImageColor.getrgb(under), ImageColor.getrgb(over), strict=True)
    return tuple(round(a + (b - a) * share) for a, b in pairs)


class Pen:
    """A `y` is the vertical middle of a line of text."""

    def __init__(self, image: Image.Image, theme: Theme, mono: str, size: int) -> None:
        self.draw = ImageDraw.Draw(image)
        self.theme, self.size = theme, size
        self.mono = font(mono, size)
        self.cell = round(self.mono.getlength("m"))
        self.row = round(size * 1.55)

    def grid(self, x: float, y: float, text: str, colours: list[str]) -> float:
        """Returns the right edge."""
        for char, colour in zip(text, colours, strict=True):
            face = font("chinese", round(self.size * 1.08)) if is_wide(char) else self.mono
            self.draw.text((x, round(y + self.size * 0.36)), char, colour, face, anchor="ls")
            x += self.grid_width(char)
        return x

    def grid_width(self, text: str) -> int:
        return self.cell * sum(2 if is_wide(char) else 1 for char in text)

    def prose(self, x: float, y: float, text: str, colour: str, scale: float = 1, bold: bool = False) -> float:
        """Returns the right edge."""
        size = round(self.size * scale)
        for wide, chars in groupby(text, is_wide):
            face = font(("chinese-bold" if bold else "chinese") if wide else ("bold" if bold else "sans"), size)
            run = "".join(chars)
            self.draw.text((x, round(y + size * 0.36)), run, colour, face, anchor="ls")
            x += face.getlength(run)
        return x
