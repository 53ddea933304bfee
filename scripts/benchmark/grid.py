"""Typing in the table editor, on a small table and a large one."""

import tempfile
import time
from collections.abc import Iterator
from statistics import median

from PIL import Image

import window
from bench import Bench, Figure

ENTER = "\ue007"
TIME_KEYS = """window.keyTimes = [];
addEventListener("keydown", () => {
  const pressed = performance.now();
  requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => keyTimes.push(performance.now() - pressed);
    port2.postMessage(null);
  });
}, true);"""


def key_times(bench: Bench, rows: int, columns: int) -> list[float]:
    """Five digits and Enter in each of five cells, at about seven keys a second, beside a run's table."""
    folder, run = bench.scratch / f"table-{rows}", bench.scratch / f"table-run-{rows}"
    cells = ("".join(f"<td>{row * column}.{column}</td>" for column in range(columns)) for row in range(rows))
    table = "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
    for place, text in [(folder, table), (run, table.replace("7", "1"))]:
        place.mkdir()
        (place / "table.txt").write_text(text)
    Image.new("L", (1500, 1900), "white").save(folder / "table.png")
    workspace = folder.with_suffix(".errata")
    bench.run("import", workspace, folder, "--kind", "table", "--scheme", "document")
    bench.run("add-run", workspace, "run", "--predictions", run)
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        window.launched(bench.errata, workspace, home, "--sample", "table") as shown,
    ):
        time.sleep(2 * window.SETTLE_S)
        shown.press("e", 500)
        shown.run(TIME_KEYS)
        shown.press(f"12345{ENTER}" * 5, 150)
        return shown.run("return keyTimes")


def measure(bench: Bench) -> Iterator[Figure]:
    small, large = key_times(bench, 5, 4), key_times(bench, 50, 20)
    yield Figure("A key in a grid to its paint, median, 1,000 cells against 20", median(large), median(small), "ms")
    yield Figure(f"The same, the slowest of {len(large)}", max(large), max(small), "ms")
