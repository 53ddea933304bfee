"""What finding doubts costs in a large set, and with many runs."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench import SMALL, Bench, Cost, Figure, warm

FEW_RUNS, MANY_RUNS = 5, 50
SAMPLES_FOR_RUNS = 1_000
GIGABYTE_MB = 1024


def with_wrong_labels(bench: Bench, samples: int) -> Path:
    """The generated labels are right, so a fifth of them lose a character."""
    workspace, edits = bench.copy(samples), bench.scratch / "edits.jsonl"
    with (bench.source(samples) / "test.jsonl").open(encoding="utf-8") as rows, edits.open("w") as lines:
        for number, row in enumerate(rows):
            if number % 5 == 0:
                label = json.loads(row)["messages"][-1]["content"]
                at = number * 7 % len(label)
                print(json.dumps({"sample": f"s{number:06}", "label": label[:at] + label[at + 1 :]}), file=lines)
    bench.run("edit", workspace, edits)
    warm(workspace)
    return workspace


def opening(bench: Bench) -> Iterator[Figure]:
    small, large = bench.ask_core("doubts", *(with_wrong_labels(bench, size) for size in (SMALL, bench.large)))
    for work, key, at_most in [
        ("Reopen the sheet", "sheet", 1.5),
        ("Reopen the sheet after an edit", "sheet_after_edit", 1.5),
        ("The same, the first time in a session", "sheet_after_first_edit", 1.5),
        ("Reopen the suspects", "suspects", None),
        ("Reopen the doubtful verdicts", "verdicts", 1.5),
        ("The first doubts, with nothing examined", "first_sheet", None),
        ("The first doubtful verdicts, with nothing examined", "first_verdicts", None),
    ]:
        yield Figure(f"{work}, {bench.large:,} against {SMALL}", large[key], small[key], "ms", at_most)
    for work, key, reopening in [("label", "all_labels", "suspects"), ("verdict", "all_verdicts", "verdicts")]:
        yield Figure(f"Examine every {work}, against reopening their queue", large[key], large[reopening], "ms")


def costs_with(bench: Bench, runs: int) -> dict[str, Cost]:
    source, workspace = bench.scratch / "runs", bench.scratch / f"{runs}-runs.errata"
    bench.ask_core("generate", source, SAMPLES_FOR_RUNS, "--runs", runs)
    bench.run("import", workspace, source)
    shutil.rmtree(source)
    found = {command: bench.run(command, workspace) for command in ("agreement", "doubts")}
    edits = bench.scratch / "edits.jsonl"
    edits.write_text("\n".join(json.dumps({"sample": f"s{n:06}", "label": None}) for n in range(SAMPLES_FOR_RUNS)))
    bench.run("edit", workspace, edits)
    return found | {"consensus": bench.run("consensus", workspace, "--dry-run")}


def measure(bench: Bench) -> Iterator[Figure]:
    few, many = (costs_with(bench, runs) for runs in (FEW_RUNS, MANY_RUNS))
    for command, cost in many.items():
        work = f"`{command}`, {MANY_RUNS} runs against {FEW_RUNS}"
        yield Figure(work, cost.seconds, few[command].seconds, "s", at_most=12)
    peak = max(cost.peak_mb for cost in many.values())
    yield Figure(f"The highest peak memory of those with {MANY_RUNS} runs, against 1 GB", peak, GIGABYTE_MB, "MB", 1)
    yield from opening(bench)
