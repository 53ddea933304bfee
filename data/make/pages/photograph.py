"""Makes a page look like a book photographed on a desk, and bends its blocks' outlines with it."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from sheet import HEIGHT, WIDTH, Sheet

Numbers = NDArray[np.float64]
POINTS_PER_EDGE = 6


def _shift(x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
    """From a point of the photograph to the point of the flat page that it shows."""
    across, down = x / WIDTH - 0.5, y / HEIGHT - 0.5
    curl = np.sin((across + 0.5) * 2.6) * (20 - 22 * down)
    return across * (120 - 70 * down) + 16 * down, down * 110 + curl - 14


def _seen(x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
    """The shift changes slowly, so repeating its inverse converges."""
    seen_x, seen_y = x, y
    for _ in range(12):
        right, down = _shift(seen_x, seen_y)
        seen_x, seen_y = x - right, y - down
    return seen_x, seen_y


def photograph(page: Sheet) -> Sheet:
    y, x = np.mgrid[:HEIGHT, :WIDTH].astype(float)
    right, down = _shift(x, y)
    paper = (np.asarray(page.image) * (0.84, 0.81, 0.73) + 30).astype(np.uint8)
    sources = (x + right).astype(np.float32), (y + down).astype(np.float32)
    bent = cv2.remap(paper, *sources, cv2.INTER_CUBIC, borderValue=(92, 70, 52))
    light = 1 - 0.3 * np.exp(-x / 170) - 0.35 * ((x / WIDTH - 0.6) ** 2 + (y / HEIGHT - 0.4) ** 2)
    page.image = Image.fromarray((bent * light[..., None]).astype(np.uint8)).filter(ImageFilter.GaussianBlur(0.8))
    page.attributes["special_issue"].append("fuzzy_scan")
    for block in page.blocks:
        left, top, _, _, far, bottom, _, _ = block["poly"]
        along = np.linspace(left, far, POINTS_PER_EDGE if far - left > 100 else 2)
        outline = _seen(np.concatenate([along, along[::-1]]), np.repeat([top, bottom], len(along)))
        block["poly"] = np.column_stack(outline).round().astype(int).ravel().tolist()
    return page
