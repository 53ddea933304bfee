"""Times the real window. It needs a DISPLAY and WebKitWebDriver, and edits the workspace that it is given."""

import contextlib
import json
import math
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from webdriver import ESCAPE, PATIENCE_S, DriverError, Window, launch

PROBES = Path(__file__).with_name("probes.js").read_text(encoding="utf-8")
LAUNCHES = 3
PRESSES = 200
SAVES = 15
BACK = 21
HURRIED = 51
# Faster than anyone reviews. With no graphics card, getting the next sample ready takes up to about half a second.
PRESS_PAUSE_MS = 700
HURRIED_PAUSE_MS = 330
# For what follows the first paint to be loaded too.
SETTLE_S = 3


def launched(errata: Path, workspace: Path, home: str, *flags: str) -> contextlib.AbstractContextManager[Window]:
    """The window, in English, with its settings under `home`."""
    folders = {f"XDG_{kind}_HOME": f"{home}/{kind.lower()}" for kind in ("CONFIG", "DATA", "CACHE")}
    return launch([str(errata.resolve()), str(workspace.resolve()), *flags], folders | {"LANGUAGE": "en"})


@contextlib.contextmanager
def reviewing(errata: Path, workspace: Path, home: str, *flags: str) -> Iterator[tuple[Window, float]]:
    """The window on its first sample, and the milliseconds from its launch to that sample painted."""
    with launched(errata, workspace, home, *flags) as window:
        painted = None
        while painted is None:
            if time.time() > window.launched_at + PATIENCE_S:
                raise DriverError("the window showed no sample")
            # The app's page may not yet have replaced the blank one.
            with contextlib.suppress(DriverError):
                painted = window.run(
                    f"if (!document.getElementById('root')) return null; if (!window.probes) {{ {PROBES} }}"
                    "return probes.firstPaint"
                )
        yield window, painted - 1000 * window.launched_at


def leave_at(window: Window, *, last: bool) -> None:
    """Has the next launch resume at the first or the last sample."""
    time.sleep(0.5)  # The window writes its own bookmark first.
    call = "return probes.call(...arguments)"
    [listed] = window.run(call, "list", {"limit": 1, "descending": last})
    window.run(call, "set_bookmark", {"query": {"queue": "all"}, "sample": listed["id"]})


def bookmark_first_sample(errata: Path, workspace: Path, home: str) -> None:
    """Has the next launch open on the first sample, and not on the overview. It also fills the system's caches."""
    [first] = json.loads(subprocess.check_output([errata, "list", workspace, "--limit", "1", "--json"]))
    with reviewing(errata, workspace, home, "--sample", first["id"]) as (window, _):
        leave_at(window, last=False)


def memory_mb(window: Window) -> float:
    """Proportional set sizes, so that pages which the processes share count once."""
    rollups = "".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in window.processes())
    return sum(map(int, re.findall(r"^Pss: +(\d+) kB", rollups, re.MULTILINE))) / 1024


def time_moves(window: Window, keys: str, pause_ms: int = HURRIED_PAUSE_MS) -> list[float]:
    # In parts, each of which ends within the driver's patience.
    for start in range(0, len(keys), 50):
        window.press(keys[start : start + 50], pause_ms)
    return window.run("return probes.takeMoves()")


def time_save(window: Window) -> float:
    """Types a character into the label. Leaving the editor saves it at once."""
    window.run("probes.expectSave()")
    window.press(f"e0{ESCAPE}", 50)
    elapsed = window.run("return probes.takeSave()")
    time.sleep(0.2)
    return elapsed


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1]


def measure(errata: Path, workspace: Path) -> dict[str, float]:
    """The workspace needs more than `PRESSES` + `HURRIED` samples."""
    opens: dict[bool, list[float]] = {False: [], True: []}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        bookmark_first_sample(errata, workspace, home)
        for at_last in [False, True] * LAUNCHES:
            with reviewing(errata, workspace, home) as (window, elapsed):
                opens[at_last].append(elapsed)
                leave_at(window, last=not at_last)
        with reviewing(errata, workspace, home) as (window, _):
            time.sleep(SETTLE_S)
            memory = memory_mb(window)
            moves = time_moves(window, "j" * PRESSES, PRESS_PAUSE_MS)
            hurried = time_moves(window, "j" * HURRIED)
            back = time_moves(window, "k" * BACK)
            saves = [time_save(window) for _ in range(SAVES)]
    return {
        "open_ms": median(opens[False]),
        "resume_at_last_ms": median(opens[True]),
        "memory_mb": memory,
        "save_ms": median(saves),
        "back_ms": median(back),
        "key_median_ms": median(moves),
        "hurried_ms": median(hurried),
        "key_p99_ms": percentile(moves, 0.99),
    }


@contextlib.contextmanager
def on_first_sample(errata: Path, workspace: Path) -> Iterator[Window]:
    """The window once it has come to rest."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        bookmark_first_sample(errata, workspace, home)
        with reviewing(errata, workspace, home) as (window, _):
            time.sleep(SETTLE_S)
            yield window


def save_during(errata: Path, workspace: Path, command: list[str]) -> dict[str, float]:
    """Saves and moves by turns for as long as `command` runs."""
    with on_first_sample(errata, workspace) as window, subprocess.Popen(command, stdout=subprocess.DEVNULL) as job:
        times = save_while(window, lambda: job.poll() is None)
    if job.returncode != 0:
        raise subprocess.CalledProcessError(job.returncode, command)
    return times


def save_while(window: Window, goes_on: Callable[[], bool]) -> dict[str, float]:
    """Saves and moves by turns. The workspace needs more than 20 samples."""
    saves: list[float] = []
    moves: list[float] = []
    while not saves or goes_on():
        saves.append(time_save(window))
        moves += time_moves(window, "jk"[len(moves) // 20 % 2] * 2)
    return {
        "saves": len(saves),
        "save_median_ms": median(saves),
        "save_worst_ms": max(saves),
        "next_median_ms": median(moves),
        "next_worst_ms": max(moves),
    }
