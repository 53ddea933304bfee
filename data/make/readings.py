"""Reads both demos with the built-in reader, and packs the readings into data/readings."""

import argparse
import sqlite3
import subprocess
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

DATA = Path(__file__).resolve().parents[1]
ENTRIES = """SELECT id || '/alphabet', alphabet FROM reader_model
             UNION ALL SELECT model || '/' || sha256, value FROM reading ORDER BY 1"""


def pack(errata: Path, demo: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder, "demo.errata")
        subprocess.run([errata, "import", workspace, DATA / demo], check=True)
        subprocess.run([errata, "read", workspace], check=True)
        with closing(sqlite3.connect(workspace)) as db, zipfile.ZipFile(DATA / "readings" / f"{demo}.zip", "w") as file:
            for name, content in db.execute(ENTRIES):
                # An entry made by name alone has a fixed date, so the same readings give the same bytes.
                file.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errata", type=Path, default=DATA.parent / "target/debug/errata", help="the binary")
    errata = parser.parse_args().errata.resolve()
    for demo in ["demo", "demo-pages"]:
        pack(errata, demo)


if __name__ == "__main__":
    main()
