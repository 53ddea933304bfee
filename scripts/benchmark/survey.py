"""Surveying a plain folder, against importing it."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import Bench, Figure, warm

RUNS = ["ocr/first", "ocr/second"]
FILES_PER_SAMPLE = 2 + len(RUNS)


def plain_folder(bench: Bench) -> Path:
    """Has as many files as the large set has samples: images, and folders of labels and predictions."""
    folder = bench.data / f"plain-{bench.large}"
    if folder.exists():
        return folder
    source = bench.source(bench.large // FILES_PER_SAMPLE)
    for part in ["scans", "truth", *RUNS]:
        (folder / part).mkdir(parents=True)
    for number, image in enumerate(sorted(source.rglob("*.png"))):
        os.link(image, folder / "scans" / f"{number}.png")
        label = f"Line {number} of a page that was scanned long ago.\n" * 20
        for part, letter in zip(["truth", *RUNS], "aoe", strict=True):
            (folder / part / f"{number}.txt").write_text(label.replace("a", letter, 3))
    return folder


def measure(bench: Bench) -> Iterator[Figure]:
    folder, workspace = plain_folder(bench), bench.scratch / "plain.errata"
    surveys, imports = [], []
    for _ in range(3):
        warm(folder)
        surveys.append(bench.run("survey", folder).seconds)
        imports.append(bench.run("import", workspace, folder).seconds)
        workspace.unlink()
    work = f"Survey of {bench.large:,} files, against their import"
    yield Figure(work, median(surveys), median(imports), "s", at_most=0.2)
