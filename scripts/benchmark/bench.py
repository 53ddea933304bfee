"""What every part needs: the binaries, generated sets, and a way to time a command."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The size of Benchmark v5.
SMALL = 304
FRAME_MS = 1000 / 60


@dataclass
class Figure:
    work: str
    measured: float
    against: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        ratio, target, is_met = self.measured / self.against, "", True
        if self.at_most is not None:
            target, is_met = f"≤ {self.at_most:g}", ratio <= self.at_most
        if self.at_least is not None:
            target, is_met = f"≥ {self.at_least:g}", ratio >= self.at_least
        amounts = [
            f"{amount:,.{0 if amount >= 100 else 1 if amount >= 10 else 2}f} {self.unit}"
            for amount in (self.measured, self.against)
        ]
        return f"| {self.work} | {' | '.join(amounts)} | {ratio:.2f} | {target}{'' if is_met else ', missed'} |"


@dataclass
class Cost:
    seconds: float
    peak_mb: float


def warm(*paths: Path) -> None:
    """Reads files, and all under folders. A large set's would else have left the system's cache, and a small one's not."""
    for file in (file for path in paths for file in (path, *path.rglob("*")) if file.is_file()):
        with file.open("rb", buffering=0) as source:
            while source.read(1 << 16):
                pass


def build() -> tuple[Path, Path]:
    command = ["cargo", "build", "--locked", "--release", "--bins", "--bench", "in_core"]
    command += ["--message-format", "json-render-diagnostics"]
    lines = subprocess.run(command, cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE).stdout
    built = {
        made["target"]["name"]: made["executable"]
        for made in map(json.loads, lines.splitlines())
        if made.get("executable")
    }
    return Path(built["errata"]), Path(built["in_core"])


@dataclass
class Bench:
    errata: Path
    in_core: Path
    data: Path
    scratch: Path
    large: int

    def run(self, *arguments: object) -> Cost:
        # What the last command left unwritten is not this one's cost.
        os.sync()
        log, started = self.scratch / "errors.log", time.perf_counter()
        with log.open("w") as errors:
            process = subprocess.Popen([self.errata, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RuntimeError(f"errata {arguments[0]} failed: {log.read_text()[-2000:]}")
        return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)

    def ask_core(self, *arguments: object) -> Any:
        return json.loads(
            subprocess.run([self.in_core, *map(str, arguments)], check=True, stdout=subprocess.PIPE).stdout
        )

    def source(self, samples: int, first: int = 0) -> Path:
        folder = self.data / f"{samples}-from-{first}"
        if not folder.exists():
            self.ask_core("generate", folder.with_suffix(".part"), samples, "--first", first)
            folder.with_suffix(".part").rename(folder)
        return folder

    def imported(self, samples: int) -> Path:
        """As the import left it. Work on a copy."""
        file = self.data / f"{samples}.errata"
        if not file.exists():
            self.run("import", file, self.source(samples))
        return file

    def copy(self, samples: int, name: str = "copy") -> Path:
        """It lies beside the set, since a window with no settings shows only images under its workspace folder."""
        copy = self.data / f"{name}-{samples}.errata"
        # A window that was killed leaves its write-ahead file, which would spoil the next copy.
        for left in self.data.glob(f"{copy.name}-*"):
            left.unlink()
        shutil.copyfile(self.imported(samples), copy)
        os.sync()
        return copy
