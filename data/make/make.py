"""Makes the demo benchmark in data/demo."""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

import capture
import scene
import screen
from themes import THEMES

DEMO = Path(__file__).resolve().parents[1] / "demo"
PROMPT = "<image>OCR:"
STEPS = ["render", "ocr", "judge"]


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def write_records(path: Path, records: Iterable[object]) -> None:
    write_lines(path, (json.dumps(record, ensure_ascii=False) for record in records))


def render(scenes: list[scene.Scene]) -> None:
    shutil.rmtree(DEMO / "images", ignore_errors=True)
    (DEMO / "images").mkdir(parents=True)
    manifest, tests, tags = [], [], ["id\ttheme\tlanguage\tcapture\tscript"]
    for one in scenes:
        capture.save(one, screen.render(one), DEMO / one.image)
        manifest.append(
            {
                "id": one.id,
                "image": one.image,
                "primary_category": one.category,
                "difficulty_level": one.difficulty,
                "source_type": "synthetic",
            }
        )
        messages = [{"role": "user", "content": PROMPT}, {"role": "assistant", "content": one.label}]
        tests.append({"images": [one.image], "messages": messages})
        theme = "dark" if THEMES[one.theme].dark else "light"
        languages = "|".join(sorted({pane.language for pane in one.panes} - {"text"})) or "text"
        tags.append("\t".join([one.id, theme, languages, one.capture, "latin|chinese" if one.has_chinese else "latin"]))
    write_records(DEMO / "manifest.jsonl", manifest)
    write_records(DEMO / "test.jsonl", tests)
    write_lines(DEMO / "tags.tsv", tags)


def ocr(scenes: list[scene.Scene]) -> None:
    # Imported here, so that the other steps need no engine.
    from engines import ENGINES

    for run, engine in ENGINES.items():
        print(f"Reading {len(scenes)} images with {run}", flush=True)
        records = []
        for one in scenes:
            text = engine(Image.open(DEMO / one.image).convert("RGB"), one.has_chinese)
            records.append(
                {"image": one.image, "prediction": text, "model": run, "prompt": PROMPT, "request_prompt": PROMPT}
            )
        write_records(DEMO / "runs" / run / "predictions.jsonl", records)


def judge(errata: Path) -> None:
    runs = sorted(path.name for path in (DEMO / "runs").iterdir())
    with tempfile.TemporaryDirectory() as folder:
        source, workspace, export = (Path(folder, name) for name in ("demo", "tmp.errata", "export"))
        # Without the old verdicts, or the judge would find nothing left to do.
        shutil.copytree(DEMO, source, ignore=shutil.ignore_patterns("judge.jsonl"))
        subprocess.run([errata, "import", workspace, source], check=True)
        for run in runs:
            subprocess.run([errata, "judge", workspace, run, "--model", "rules"], check=True)
        subprocess.run([errata, "export", workspace, export, "--format", "v5"], check=True)
        for run in runs:
            shutil.copyfile(export / "runs" / run / "judge.jsonl", DEMO / "runs" / run / "judge.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=STEPS, help="run one step instead of all")
    parser.add_argument("--errata", type=Path, default=DEMO.parents[1] / "target/debug/errata", help="the binary")
    options = parser.parse_args()
    steps = [options.only] if options.only else STEPS
    if "judge" in steps and not options.errata.is_file():
        parser.error(f"{options.errata} is missing: run `cargo build`, or pass --errata")
    if "render" in steps:
        render(scene.load())
    if "ocr" in steps:
        ocr(scene.load())
    if "judge" in steps:
        judge(options.errata.resolve())


if __name__ == "__main__":
    main()
