"""How work on the whole set grows with it."""

import json
import shutil
from collections.abc import Iterator
from operator import attrgetter
from statistics import median

from bench import Bench, Cost, Figure, warm

TIMES = 10
ADDED = 1_000


def middle(turns: list[Cost]) -> Cost:
    return sorted(turns, key=attrgetter("seconds"))[len(turns) // 2]


def costs(bench: Bench, samples: int) -> dict[str, Cost]:
    source, imported = bench.source(samples), bench.data / f"{samples}.errata"
    imported.unlink(missing_ok=True)
    warm(source)
    found = {"Import": bench.run("import", imported, source)}
    ours, theirs = bench.copy(samples), bench.copy(samples, "theirs")
    for work, (command, *arguments) in {
        "Search": ["list", "--filter", "E0123"],
        "Suspects": ["list", "--queue", "suspects"],
        "Export": ["export", str(bench.scratch / "export")],
        "Freeze": ["freeze", "1.0"],
    }.items():
        warm(ours, source / "测试集")
        found[work] = bench.run(command, ours, *arguments)
    shutil.rmtree(bench.scratch / "export")

    edits = ({"sample": f"s{number:06}", "label": f"corrected {number}\n" * 60} for number in range(0, samples, 10))
    (bench.scratch / "edits.jsonl").write_text("\n".join(map(json.dumps, edits)))
    bench.run("edit", theirs, bench.scratch / "edits.jsonl", "--author", "other")
    warm(ours, theirs)
    found["Merge"] = bench.run("merge", ours, theirs)
    theirs.unlink()
    return found


def adding(bench: Bench) -> Iterator[Figure]:
    """No command makes a workspace with no samples, so one with a single sample stands for it."""
    large, new, turns = bench.copy(bench.large), bench.scratch / "new.errata", []
    for turn in range(3):
        more = bench.source(ADDED, first=bench.large + turn * ADDED)
        warm(more, large)
        turns.append([bench.run("import", workspace, more).seconds for workspace in (large, bench.copy(1), new)])
        new.unlink()
    onto_large, onto_one, as_new = map(median, zip(*turns, strict=True))
    work = f"Add {ADDED:,} samples to {bench.large:,}, against"
    yield Figure(f"{work} to a workspace of one", onto_large, onto_one, "s", at_most=1.5)
    yield Figure(f"{work} making a new workspace of them", onto_large, as_new, "s")


def measure(bench: Bench) -> Iterator[Figure]:
    # By turns, since one slow spell of the machine would else decide a ratio.
    turns = [[costs(bench, bench.large // part) for part in (TIMES, 1)] for _ in range(3)]
    small, large = (
        {work: middle([turn[work] for turn in size]) for work in size[0]} for size in zip(*turns, strict=True)
    )
    sizes = f"{bench.large:,} against {bench.large // TIMES:,}"
    for work in large:
        yield Figure(f"{work}, {sizes}", large[work].seconds, small[work].seconds, "s", at_most=12)
    for work in ("Import", "Export"):
        yield Figure(f"{work}'s peak memory, {sizes}", large[work].peak_mb, small[work].peak_mb, "MB", at_most=1.5)
    yield from adding(bench)
