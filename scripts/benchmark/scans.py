"""The real window on scans of real size, with prose for labels and eight runs that have no judge."""

import random
import string
import textwrap
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from PIL import Image, ImageDraw, ImageFont

import window
from bench import FRAME_MS, Bench, Figure

SCANS, RUNS, WORDS = 62, 8, 250
SIZE = (1600, 2400)


def write_scan(file: Path, text: str) -> None:
    """Grain makes the JPEG as large as a real scan's, and as slow to decode."""
    page = Image.effect_noise(SIZE, 6).point(lambda shade: shade + 90).convert("RGB")
    ImageDraw.Draw(page).text((120, 120), textwrap.fill(text, 60), "black", ImageFont.load_default(44), spacing=30)
    page.save(file, quality=85)


def imported_scans(bench: Bench) -> Path:
    rng = random.Random(0)
    vocabulary = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(600)]
    scans, *runs = (bench.scratch / name for name in ["scans", *(f"run-{number}" for number in range(RUNS))])
    for folder in (scans, *runs):
        folder.mkdir()
    for number in range(SCANS):
        words = rng.choices(vocabulary, k=WORDS)
        write_scan(scans / f"{number:03}.jpg", " ".join(words))
        (scans / f"{number:03}.txt").write_text(" ".join(words))
        for run in runs:
            read = (rng.choice(vocabulary) if rng.random() < 0.05 else word for word in words)
            (run / f"{number:03}.txt").write_text(" ".join(read))
    workspace = bench.scratch / "scans.errata"
    bench.run("import", workspace, scans)
    for run in runs:
        bench.run("add-run", workspace, run.name, "--predictions", run)
    return workspace


def measure(bench: Bench) -> Iterator[Figure]:
    with window.on_first_sample(bench.errata, imported_scans(bench)) as shown:
        moves = window.time_moves(shown, "j" * (SCANS - 1), window.PRESS_PAUSE_MS)
        back = window.time_moves(shown, "k" * window.BACK, window.PRESS_PAUSE_MS)
    yield Figure("Key press to the next scan painted, median, against a frame", median(moves), FRAME_MS, "ms", 2)
    yield Figure(f"The same, the slowest of {len(moves)}", max(moves), FRAME_MS, "ms")
    yield Figure("Key press to the scan before, median, against a frame", median(back), FRAME_MS, "ms")
