"""The built-in reader, on the demo's images: against RapidOCR, and beside reviewing. ERRATA_MODELS names its models."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from rapidocr import RapidOCR

import window
from bench import FRAME_MS, Bench, Figure

DEMO = Path(__file__).parents[2] / "data/demo"
IMAGES = sorted((DEMO / "images").iterdir())
ROUNDS = 2
COPIES = 4
REVIEWING_S = 20


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """Holds for this process and for those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def rapidocr_seconds() -> float:
    """With its defaults, which are the same two models. Loading them is not counted."""
    engine = RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})
    engine(IMAGES[0])
    started = time.perf_counter()
    for image in IMAGES:
        engine(image)
    return time.perf_counter() - started


def unread(bench: Bench, source: Path, name: str) -> Path:
    workspace = bench.scratch / f"{name}.errata"
    bench.run("import", workspace, source)
    return workspace


def many_images(bench: Bench) -> Path:
    """Copies of the demo's images, each with a pixel changed so that it has to be read. Each has a label of one word."""
    folder = bench.scratch / "copies"
    folder.mkdir()
    for copy in range(COPIES):
        for file in IMAGES:
            image = Image.open(file).convert("RGB")
            image.putpixel((0, 0), (copy, 0, 0))
            image.save(folder / f"{copy}-{file.stem}.png")
            (folder / f"{copy}-{file.stem}.txt").write_text("label")
    return folder


def save_beside(bench: Bench, workspace: Path, *, is_reading: bool) -> dict[str, float]:
    """The window's times while it is idle, or while its own job reads the images."""
    with window.on_first_sample(bench.errata, workspace) as opened:
        if is_reading:
            opened.run("probes.call('read_images', null).then(() => (window.hasRead = true))")
        end = time.monotonic() + REVIEWING_S
        return window.save_while(opened, lambda: time.monotonic() < end and not opened.run("return window.hasRead"))


def save_beside_a_busy_core(bench: Bench, workspace: Path) -> dict[str, float]:
    """The window's times beside an empty loop at idle priority. No work on another core can cost less."""
    loop = f"import time\nend = time.monotonic() + {REVIEWING_S}\nwhile time.monotonic() < end: pass"
    return window.save_during(bench.errata, workspace, ["chrt", "--idle", "0", sys.executable, "-c", loop])


def measure(bench: Bench) -> Iterator[Figure]:
    # Memory comes first, since a command's peak counts what this process holds when it starts the command.
    copies = many_images(bench)
    few, many = (bench.run("read", unread(bench, source, source.name)) for source in (DEMO, copies))
    work = f"Reading's peak memory, {COPIES * len(IMAGES)} images against {len(IMAGES)}"
    yield Figure(work, many.peak_mb, few.peak_mb, "MB", at_most=1.5)

    idle = save_beside(bench, unread(bench, copies, "idle"), is_reading=False)
    own = save_beside(bench, unread(bench, copies, "own"), is_reading=True)
    workspace = unread(bench, copies, "other")
    other = window.save_during(bench.errata, workspace, [str(bench.errata), "read", str(workspace)])
    for reader, busy in [("the window reads", own), ("another process reads", other)]:
        for work, key in [("Save", "save_median_ms"), ("Next sample", "next_median_ms")]:
            yield Figure(f"{work} while {reader}, median, against an idle one", busy[key], idle[key], "ms", at_most=1.5)
    looping = save_beside_a_busy_core(bench, unread(bench, copies, "loop"))
    work = "Next sample beside an empty loop on one core, median, against an idle one"
    yield Figure(work, looping["next_median_ms"], idle["next_median_ms"], "ms")

    ours, theirs = [], []
    with on_one_core():
        for number in range(ROUNDS):
            ours.append(bench.run("read", demo := unread(bench, DEMO, f"demo-{number}")).seconds)
            theirs.append(rapidocr_seconds())
    per_image = [1000 * min(seconds) / len(IMAGES) for seconds in (theirs, ours)]
    yield Figure("RapidOCR against Errata, for an image on one core", *per_image, "ms", at_least=1.5)

    slowest = bench.ask_core("places", demo)["slowest"]
    yield Figure("Placing a label on its reading, the slowest image, against a frame", slowest, FRAME_MS, "ms", 1)
