"""Measures how well wrong labels are found, and how true the doubts' probabilities are, by planting errors in a
Benchmark v5 folder. docs/finding-errors.md has the method and the figures.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

LOOK_ALIKES = str.maketrans("l1o0", "1l0O")
FULL_WIDTH = str.maketrans("(),:", "（），：")
# The middles of the ranges of probability that doubts are counted in.
RANGES = [0.1, 0.3, 0.5, 0.7, 0.9]

# Each kind of slip: a pattern for where it can happen, and what becomes of the text there.
SLIPS: dict[str, tuple[str, Callable[[str], str]]] = {
    "look-alike": ("[l1o0]", lambda text: text.translate(LOOK_ALIKES)),
    "swapped letters": (r"([a-z])(?!\1)[a-z]", lambda text: text[1] + text[0]),
    "changed case": (r"(?<!\w)[a-zA-Z]", str.swapcase),
    "full-width sign": ("[(),:]", lambda text: text.translate(FULL_WIDTH)),
    "dropped sign": (r"[][(),.:=_]", lambda _: ""),
    "dropped character": (r"\w", lambda _: ""),
    "dropped word": (r" \w\w\w+", lambda _: ""),
    "dropped line": (r"\n.{8,}", lambda _: ""),
    "dropped indentation": (r"(?<=\n)    ", lambda _: ""),
}


def with_a_slip(label: str, rng: random.Random) -> str:
    """Each kind of slip that the label has room for is as likely as the others."""
    places = {kind: list(re.finditer(pattern, label)) for kind, (pattern, _) in SLIPS.items()}
    kind = rng.choice([kind for kind in SLIPS if places[kind]])
    place = rng.choice(places[kind])
    return label[: place.start()] + SLIPS[kind][1](place[0]) + label[place.end() :]


def accepted(label: str, doubt: dict[str, Any]) -> str:
    units = label.encode("utf-16-le")
    before, after = units[: 2 * doubt["from"]], units[2 * doubt["to"] :]
    return before.decode("utf-16-le") + doubt["alternative"] + after.decode("utf-16-le")


def is_at_the_slip(right: str, wrong: str, doubt: dict[str, Any]) -> bool:
    """Among repeated characters a slip has no one position, so the whole stretch where it could be counts."""
    ours, theirs = (memoryview(text.encode("utf-16-le")).cast("H").tolist() for text in (wrong, right))
    start = len(os.path.commonprefix([ours, theirs]))
    end = len(ours) - len(os.path.commonprefix([ours[::-1], theirs[::-1]]))
    return doubt["from"] <= max(start, end) and min(start, end) <= doubt["to"]


class Experiment:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.source, self.base, self.workspace = scratch / "set", scratch / "base.errata", scratch / "trial.errata"
        shutil.copytree(options.set, self.source, ignore=shutil.ignore_patterns("runs") if options.no_runs else None)
        self.errata("import", self.base, self.source)
        lines = "".join(json.dumps({"sample": id, "status": "rejected"}) + "\n" for id in options.leave_out)
        if lines:
            self.errata("edit", self.base, given=lines)
        self.read(self.base)
        rows = map(json.loads, (self.source / "test.jsonl").read_text(encoding="utf-8").splitlines())
        self.rows = {Path(row["images"][0]).stem: row for row in rows}
        self.labels = {id: row["messages"][-1]["content"] for id, row in self.rows.items()}
        self.ids = [id for id in self.rows if id not in options.leave_out]

    def errata(self, *arguments: object, given: str = "") -> Any:
        command = [self.options.errata, *map(str, arguments), "--json"]
        done = subprocess.run(command, check=False, input=given, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return json.loads(done.stdout)

    def read(self, workspace: Path) -> None:
        if not self.options.no_reader:
            self.errata("read", workspace)

    def marks(self, workspace: Path, id: str) -> list[dict[str, Any]]:
        return [doubt for doubt in self.errata("show", workspace, id, "--doubts")["doubts"] if doubt["strong"]]

    def trial(self, rng: random.Random) -> Counter[str]:
        """Gives a tenth of the labels one slip each, imports them, and counts how they are found."""
        wrong = {id: with_a_slip(self.labels[id], rng) for id in rng.sample(self.ids, len(self.ids) // 10)}
        for id, row in self.rows.items():
            row["messages"][-1]["content"] = wrong.get(id, self.labels[id])
        lines = "".join(json.dumps(row) + "\n" for row in self.rows.values())
        (self.source / "test.jsonl").write_text(lines, encoding="utf-8")
        shutil.copyfile(self.base, self.workspace)
        self.errata("import", self.workspace, self.source)
        self.read(self.workspace)
        queue = [row["id"] for row in self.errata("list", self.workspace, "--queue", "suspects")]
        counts = Counter(planted=len(wrong), first_fifth=len(wrong.keys() & set(queue[: len(self.ids) // 5])))
        for id, label in wrong.items():
            fixes = [accepted(label, doubt) for doubt in self.marks(self.workspace, id)]
            counts["restored"] += self.labels[id] in fixes
        for doubt in self.errata("doubts", self.workspace):
            id, middle = doubt["sample"], RANGES[int(doubt["probability"] * len(RANGES))]
            counts[f"given {middle}"] += 1
            counts[f"right {middle}"] += id in wrong and is_at_the_slip(self.labels[id], wrong[id], doubt)
        return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a Benchmark v5 folder whose ids are its images' names")
    parser.add_argument("--errata", type=Path, default=Path(__file__).parents[1] / "target/debug/errata")
    parser.add_argument("--leave-out", nargs="+", default=[], metavar="ID", help="samples whose labels are wrong")
    parser.add_argument("--no-runs", action="store_true", help="do not import the set's runs")
    parser.add_argument("--no-reader", action="store_true", help="do not read the images")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        experiment = Experiment(options, Path(scratch))
        marked = sum(bool(experiment.marks(experiment.base, id)) for id in experiment.ids)
        trials = (experiment.trial(random.Random(options.seed + number)) for number in range(options.trials))
        counts = sum(trials, Counter())
    print(f"Errors planted: {counts['planted']}")
    print(f"In the first fifth of the queue: {counts['first_fifth'] / counts['planted']:.1%}")
    print(f"Marked, and accepting restores the label exactly: {counts['restored'] / counts['planted']:.1%}")
    print(f"Undamaged labels with a mark: {marked} of {len(experiment.ids)}")
    for middle in RANGES:
        right, given = counts[f"right {middle}"], counts[f"given {middle}"]
        print(f"Doubts given {middle - 0.1:.1f} to {middle + 0.1:.1f} that are at a planted error: {right} of {given}")


if __name__ == "__main__":
    main()
