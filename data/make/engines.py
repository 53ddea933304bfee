"""Runs the OCR engines. Each sees the image and whether it holds Chinese, never the label."""

import csv
import io
import os
import subprocess
from collections.abc import Callable
from functools import cache
from itertools import groupby
from statistics import median

import numpy as np
from PIL import Image, ImageOps, ImageStat
from rapidocr_onnxruntime import RapidOCR

from scene import is_wide


def _run(command: list[str], image: Image.Image) -> str:
    encoded = io.BytesIO()
    image.save(encoded, "PPM")
    one_thread = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    done = subprocess.run(command, input=encoded.getvalue(), stdout=subprocess.PIPE, env=one_thread, check=True)
    return done.stdout.decode()


def _tesseract(image: Image.Image, chinese: bool, *options: str) -> str:
    return _run(["tesseract", "-", "-", "--psm", "6", "-l", "chi_sim+eng" if chinese else "eng", *options], image)


def _enlarged(image: Image.Image) -> Image.Image:
    """Dark on light, at twice the size."""
    grey = image.convert("L")
    grey = ImageOps.invert(grey) if ImageStat.Stat(grey).median[0] < 128 else grey
    return ImageOps.scale(ImageOps.autocontrast(grey), 2, Image.Resampling.LANCZOS)


def tesseract(image: Image.Image, chinese: bool) -> str:
    return _tesseract(image, chinese)


def tesseract_layout(image: Image.Image, chinese: bool) -> str:
    """Tesseract's words, with indentation and wide gaps worked out from their boxes."""
    table = io.StringIO(_tesseract(_enlarged(image), chinese, "tsv"))
    words = [row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE) if row["text"].strip()]
    if not words:
        return ""
    cell = median(int(word["width"]) / (sum(1 + is_wide(char) for char in word["text"]) - 0.2) for word in words)
    margin = min(int(word["left"]) for word in words)
    lines = []
    for _, row in groupby(words, lambda word: (word["block_num"], word["par_num"], word["line_num"])):
        line, right = "", margin
        for word in row:
            gap = (int(word["left"]) - right) / cell
            if not line:
                line = " " * round(gap)
            elif gap > 2.4:
                line += " " * int(gap)
            elif not (is_wide(line[-1]) and is_wide(word["text"][0])):
                line += " "
            line, right = line + word["text"], int(word["left"]) + int(word["width"])
        lines.append(line)
    return "\n".join(lines)


@cache
def _rapidocr() -> RapidOCR:
    return RapidOCR(intra_op_num_threads=1, inter_op_num_threads=1, det_limit_type="max", det_limit_side_len=1600)


def rapidocr(image: Image.Image, _chinese: bool) -> str:
    """RapidOCR's boxes; those at the same height make a line."""
    found, _ = _rapidocr()(image, use_cls=False)
    rows: list[list[tuple[float, str]]] = []
    bottom = -1.0
    for corners, text, _ in sorted(found or [], key=lambda box: np.mean(box[0], axis=0)[1]):
        x, y = np.mean(corners, axis=0)
        if y > bottom:
            rows.append([])
            bottom = (corners[2][1] + corners[3][1]) / 2
        rows[-1].append((x, text))
    return "\n".join(" ".join(text for _, text in sorted(row)) for row in rows)


def ocrad(image: Image.Image, _chinese: bool) -> str:
    return _run(["ocrad", "--format=utf8", "--threshold=0.68"], _enlarged(image))


ENGINES: dict[str, Callable[[Image.Image, bool], str]] = {
    "rapidocr": rapidocr,
    "tesseract": tesseract,
    "tesseract-layout": tesseract_layout,
    "ocrad": ocrad,
}
