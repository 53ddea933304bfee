"""Measures Errata's speed and memory, on a release build. docs/speed.md says what each figure is."""

import argparse
import importlib
import tempfile
from pathlib import Path

from bench import Bench, build

PARTS = [
    "growth",
    "survey",
    "saving",
    "reviewing",
    "scans",
    "grid",
    "reading",
    "doubts",
    "serving",
    "ned",
    "against_label_studio",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--samples", type=int, default=100_000, help="the size of the large set")
    parser.add_argument("--data", type=Path, help="keep the generated sets here for the next time")
    parser.add_argument("--built", type=Path, nargs=2, metavar=("ERRATA", "IN_CORE"), help="measure these binaries")
    arguments = parser.parse_args()
    errata, in_core = arguments.built or build()
    with tempfile.TemporaryDirectory() as scratch:
        data = (arguments.data or Path(scratch)).resolve()
        data.mkdir(parents=True, exist_ok=True)
        bench = Bench(errata.resolve(), in_core.resolve(), data, Path(scratch).resolve(), arguments.samples)
        print("| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|")
        for part in arguments.only:
            # Imported late, since some parts need packages that the others do not.
            for figure in importlib.import_module(part).measure(bench):
                print(figure, flush=True)


if __name__ == "__main__":
    main()
