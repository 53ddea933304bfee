"""Makes the demo's document pages in data/demo-pages."""

import argparse
import json
from pathlib import Path

from PIL import Image

import content
from photograph import photograph
from sheet import HEIGHT, WIDTH

DEMO = Path(__file__).resolve().parents[2] / "demo-pages"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n", encoding="utf-8", newline="\n")


def render() -> None:
    pages = [content.paper(), content.report(), content.exam(), photograph(content.handbook())]
    records = [page.record(number) for number, page in enumerate(pages, 1)]
    write(DEMO / "pages.json", json.dumps(records, ensure_ascii=False, indent=1))
    (DEMO / "images").mkdir(exist_ok=True)
    for page in pages:
        path = DEMO / "images" / page.name
        if path.suffix == ".jpg":
            page.image.save(path, quality=50, optimize=True)
        else:
            page.image.quantize(16, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


def layout_line(label: str, *box: float) -> str:
    """As NaviDC-OCR writes it, in thousandths of the page."""
    numbers = (round(1000 * edge / size) for edge, size in zip(box, [WIDTH, HEIGHT] * 2, strict=True))
    return f"<box:{' '.join(map(str, numbers))}><label:{label}><up>"


def ocr() -> None:
    # Imported here, so that rendering needs no engine.
    from readers import READERS

    for record in json.loads((DEMO / "pages.json").read_text(encoding="utf-8")):
        info = record["page_info"]
        image = DEMO / "images" / info["image_path"]
        for run, read in READERS.items():
            print(f"Reading {image.name} with {run}", flush=True)
            reading = read(image, info["page_attribute"]["language"] != "english")
            write(DEMO / "runs" / run / f"{image.stem}.md", reading.markdown)
            if reading.layout is not None:
                lines = (layout_line(one.label, one.left, one.top, one.right, one.bottom) for one in reading.layout)
                write(DEMO / "runs" / run / f"{image.stem}.txt", "\n".join(lines))


def main() -> None:
    steps = {"render": render, "ocr": ocr}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=steps, help="run one step instead of both")
    only = parser.parse_args().only
    for name in [only] if only else steps:
        steps[name]()


if __name__ == "__main__":
    main()
