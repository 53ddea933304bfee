"""Saves a rendered screen the way it was supposedly captured."""

from pathlib import Path
from zlib import crc32

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from scene import Scene


def save(scene: Scene, screen: Image.Image, path: Path) -> None:
    if scene.capture == "photo":
        _photograph(screen, np.random.default_rng(crc32(scene.id.encode()))).save(path, quality=72, optimize=True)
    elif scene.capture == "compressed":
        ImageOps.scale(screen, 0.6).save(path, quality=38, optimize=True)
    else:
        screen.save(path, optimize=True)


def _photograph(screen: Image.Image, random: np.random.Generator) -> Image.Image:
    """A monitor seen from slightly aside: perspective, a lamp's glare, moiré, soft focus and sensor noise."""
    lit = np.asarray(screen, dtype=float) * 0.84 + (12, 14, 20)
    y, x = np.mgrid[: screen.height, : screen.width]
    bent = x * random.uniform(0.5, 0.7) + y * 0.12 + (y - screen.height / 3) ** 2 / 2500
    lit *= (1 + 0.022 * np.sin(bent))[..., None]
    monitor = ImageOps.expand(Image.fromarray(lit.clip(0, 255).astype(np.uint8)), 26, "#101012")

    width, height = monitor.width + 50, monitor.height + 60
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    seen = corners * monitor.size + (25, 30) + random.uniform(-8, 8, (4, 2))
    seen[:, 1] += np.array([-1, 1, -1, 1]) * random.choice([-1, 1]) * random.uniform(9, 15)
    equations = []
    for (px, py), (u, v) in zip(seen, corners * monitor.size, strict=True):
        equations += [[px, py, 1, 0, 0, 0, -u * px, -u * py], [0, 0, 0, px, py, 1, -v * px, -v * py]]
    mapping = np.linalg.solve(equations, (corners * monitor.size).ravel()).tolist()
    photo = monitor.transform(
        (width, height), Image.Transform.PERSPECTIVE, mapping, Image.Resampling.BICUBIC, fillcolor="#57514a"
    ).filter(ImageFilter.GaussianBlur(random.uniform(0.7, 1.0)))

    down, across = np.mgrid[:height, :width] / np.array([height, width])[:, None, None]
    lamp = np.exp(-((across - random.uniform(0.6, 0.9)) ** 2 / 0.05 + (down - random.uniform(0.1, 0.5)) ** 2 / 0.12))
    vignette = 1 - 0.45 * ((across - 0.5) ** 2 + (down - 0.5) ** 2)
    pixels = np.asarray(photo, dtype=float) * vignette[..., None]
    pixels += ((255, 248, 232) - pixels) * 0.3 * lamp[..., None] + random.normal(0, 3, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
