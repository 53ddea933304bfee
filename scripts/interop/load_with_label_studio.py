"""Sends Errata's exports through a real Label Studio, and checks that they come back unchanged.

    python -m venv env && env/bin/pip install "label-studio==1.23.*"
    env/bin/python scripts/interop/load_with_label_studio.py target/debug/errata

It starts a server of its own on 127.0.0.1, with telemetry and version checks off. CI does not run it.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PIL import Image

from label_studio_server import Server, label_studio

LABELS = [
    "a\tb\r\n  c \n",
    "",
    "  outer  ",
    "true",
    "if (p == null) return false;",
    "<image>",
    "###",
    '"q" \\n \\',
    "line\u2028break",
    "总数 = ０ e\u0301",
    "\x1b[31mred",
]
NAMES = ["截图 1", "C# 100%", "a+b&c"]
BLOCKS = [
    {"category_type": "title", "poly": [10, 10, 290, 10, 290, 40, 10, 40], "order": 1, "text": "标题\t<b>"},
    {
        "category_type": "text_block",
        "poly": [10, 50, 200, 45, 210, 90, 60, 99, 12, 95],
        "order": 2,
        "text": " a\r\nb\n",
    },
    {
        "category_type": "table",
        "poly": [10, 110, 150, 110, 150, 190, 10, 190],
        "order": 3,
        "html": "<table><tr><td>1</td></tr></table>",
    },
    {"category_type": "figure", "poly": [160, 110, 290, 110, 290, 190, 160, 190], "order": 4},
    {"category_type": '$odd "<class>"', "poly": [1, 1, 9, 1, 9, 9, 1, 9], "order": None, "ignore": True, "text": "x"},
]


def errata(*arguments: object) -> str:
    return subprocess.run(
        [sys.argv[1], *map(str, arguments)], check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def make_plain(folder: Path) -> Path:
    """Labelled images, one with no label, and a run."""
    (folder / "run").mkdir(parents=True)
    (folder / "set").mkdir()
    for index, label in enumerate([*LABELS, None]):
        name = NAMES[index] if index < len(NAMES) else f"s{index}"
        Image.new("RGB", (120, 30), (index, 0, 0)).save(folder / "set" / f"{name}.png")
        (folder / "run" / f"{name}.txt").write_bytes(f"{label}\t?".encode())
        if label is not None:
            (folder / "set" / f"{name}.txt").write_bytes(label.encode())
    return folder / "set"


def make_pages(folder: Path) -> Path:
    """A page with boxes, a polygon and a class of its own, and a run that found regions."""
    (folder / "run").mkdir(parents=True)
    Image.new("RGB", (301, 203)).save(folder / "p.png")
    (folder / "run" / "p.md").write_bytes("# 标题\n\na b\n".encode())
    (folder / "run" / "p.txt").write_text("<box:030 050 960 200><label:title><up>\n")
    (folder / "pages.json").write_text(json.dumps([{"layout_dets": BLOCKS, "page_info": {"image_path": "p.png"}}]))
    return folder / "pages.json"


def samples(workspace: Path) -> dict[str, Any]:
    """All that must come back."""

    def facts(id: str) -> object:
        shown = json.loads(errata("show", workspace, id, "--json"))
        shown["attributes"].pop("split", None)
        runs = {name: run["prediction"] for name, run in shown["runs"].items()}
        return [shown[key] for key in ("label", "kind", "regions", "attributes")], shown["image"]["version"], runs

    return {row["id"]: facts(row["id"]) for row in json.loads(errata("list", workspace, "--json"))}


def check(server: Server, source: Path, export: Path) -> None:
    folder = source.parent
    errata("import", folder / "sent.errata", source)
    errata("add-run", folder / "sent.errata", "模型 a", "--predictions", folder / "run")
    errata("export", folder / "sent.errata", export, "--format", "label_studio", "--overwrite")

    config = (export / "labeling_config.xml").read_text(encoding="utf-8")
    project = server.call("/api/projects/", {"title": folder.name, "label_config": config}).json()["id"]
    # Label Studio serves only files under one of the project's storages. Syncing it would make tasks of them.
    server.call("/api/storages/localfiles/", {"project": project, "path": str(export / "images")})
    tasks = json.loads((export / "tasks.json").read_bytes())
    server.call(f"/api/projects/{project}/import", tasks)
    served = {server.call(task["data"]["ocr"]).content for task in tasks}
    assert served == {image.read_bytes() for image in (export / "images").iterdir()}

    # The plain export has only the ids of predictions, and a snapshot has them whole.
    exports, sent = f"/api/projects/{project}/export", samples(folder / "sent.errata")
    snapshot = server.call(f"{exports}s/", {"serialization_options": {"predictions": {"only_id": False}}}).json()["id"]
    without_runs = {id: (facts, image, {}) for id, (facts, image, _) in sent.items()}
    for name, path, expected in [
        ("plain", f"{exports}?exportType=JSON&download_all_tasks=true", without_runs),
        ("snapshot", f"{exports}s/{snapshot}/download?exportType=JSON", sent),
    ]:
        shutil.copytree(export / "images", folder / name / "images")
        (folder / name / "project.json").write_bytes(server.call(path).content)
        errata("import", folder / f"{name}.errata", folder / name)
        back = samples(folder / f"{name}.errata")
        assert back == expected, f"{name}:\n{back}\n{expected}"
        print(f"{folder.name}, {name} export: {len(back)} of {len(sent)} samples came back unchanged")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, label_studio(Path(name).resolve()) as server:
        folder = Path(name).resolve()
        print("Label Studio", version("label-studio"))
        check(server, make_plain(folder / "texts"), folder / "export")
        check(server, make_pages(folder / "pages"), folder / "export")


if __name__ == "__main__":
    main()
