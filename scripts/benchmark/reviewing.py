"""The real window, on a small set and a large one, and during an import."""

from collections.abc import Iterator

import window
from bench import FRAME_MS, SMALL, Bench, Figure


def measure(bench: Bench) -> Iterator[Figure]:
    small, large = (window.measure(bench.errata, bench.copy(samples)) for samples in (SMALL, bench.large))
    for work, key, unit in [
        ("Launch to the first sample painted", "open_ms", "ms"),
        ("The same, resuming at the last sample", "resume_at_last_ms", "ms"),
        ("The window's memory", "memory_mb", "MB"),
        ("Save and leaderboard in the window", "save_ms", "ms"),
    ]:
        yield Figure(f"{work}, {bench.large:,} against {SMALL}", large[key], small[key], unit, at_most=1.5)
    for which, key, most in [("median", "key_median_ms", 2), ("99th percentile", "key_p99_ms", 6)]:
        work = f"Key press to the next sample painted at {bench.large:,}, {which}, against a frame"
        yield Figure(work, large[key], FRAME_MS, "ms", at_most=most)
    yield Figure("The same at three presses a second, median, against a frame", large["hurried_ms"], FRAME_MS, "ms")
    yield Figure("Key press to the sample before, median, against a frame", large["back_ms"], FRAME_MS, "ms")

    workspace, more = bench.copy(SMALL), bench.source(bench.large // 10, first=bench.large)
    busy = window.save_during(bench.errata, workspace, [str(bench.errata), "import", str(workspace), str(more)])
    for which, key in [("median", "save_median_ms"), (f"slowest of {busy['saves']}", "save_worst_ms")]:
        yield Figure(f"Save during an import, {which}, against an idle one", busy[key], small["save_ms"], "ms")
    idle = small["hurried_ms"]
    yield Figure("Next sample during an import, median, against an idle one", busy["next_median_ms"], idle, "ms")
