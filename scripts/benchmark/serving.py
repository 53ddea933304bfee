"""Twenty people who each save once a second in one served workspace, against one person alone."""

import random
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from websockets.sync.client import connect

from bench import Bench, Figure
from served import Client, Link, served

PEOPLE = 20
SECONDS = 120
# As many entries of the queue as a page asks for.
PAGE = 64


def review(link: Link, samples: list[str]) -> tuple[list[float], dict[str, str]]:
    """Corrects one sample at a random moment of each second. Gives the saves' times, and the labels that were saved."""
    client, moments, times, labels = Client(link), random.Random(samples[0]), [], {}
    queue = client.call("open_queue", {"query": {}, "sample": None, "page_size": PAGE})["queue"]
    with connect(f"ws://{link.host}/changes", additional_headers=link.headers, max_queue=None, proxy=None) as pushed:
        started = time.monotonic()
        for second, sample in enumerate(samples):
            time.sleep(max(0, started + second + moments.random() - time.monotonic()))
            client.call("set_whereabouts", {"sample": sample, "work": "all"})
            _, saving, labels[sample] = client.correct(sample)
            times.append(saving)
            # A page reads these again after a save.
            client.call("sample", {"id": sample})
            client.call("overview")
            client.call("scores", {})
            client.call("queue_page", {"queue": queue, "start": 0, "count": PAGE})
        assert time.monotonic() - started < len(samples) + 2, "the server did not keep up"
        assert pushed.recv(timeout=0) is not None
    return times, labels


def figures_of(owner: Link) -> dict[str, Any]:
    boards = Client(owner).call("scores", {})["boards"]
    return {run["run_name"]: (run["score"], run["text"]) for board in boards for run in board["runs"]}


def recomputed(bench: Bench, workspace: Path) -> dict[str, Any]:
    """The figures of a new workspace that is made from this one's export."""
    folder, again = bench.scratch / "served-export", bench.scratch / "again.errata"
    bench.run("export", workspace, folder)
    bench.run("import", again, folder)
    with served(bench, again) as owner:
        figures = figures_of(owner)
    shutil.rmtree(folder)
    again.unlink()
    return figures


def measure(bench: Bench) -> Iterator[Figure]:
    workspace = bench.copy(bench.large)
    with served(bench, workspace) as owner:
        client, before = Client(owner), figures_of(owner)
        links = [client.invite(f"person {number}") for number in range(PEOPLE)]
        drawn = random.Random(0).sample(client.call("ids", {}), (PEOPLE + 1) * SECONDS)
        own, *shares = [drawn[start :: PEOPLE + 1] for start in range(PEOPLE + 1)]
        alone, saved = review(links[0], own)
        together = []
        with ProcessPoolExecutor(PEOPLE) as people:
            for times, labels in people.map(review, links, shares):
                together += times
                saved |= labels
        live = figures_of(owner)

    with served(bench, workspace) as owner:
        client = Client(owner)
        for sample, label in saved.items():
            assert client.call("sample", {"id": sample})["label"] == label, f"the save of {sample} was lost"
            # This keeps within the limit on one person's requests.
            time.sleep(0.005)
    assert live != before, "the saves did not move the scores"
    assert live == recomputed(bench, workspace), "the live scores differ from a recomputation"

    work = f"A save at {bench.large:,}, {PEOPLE} people against one"
    slow = [quantiles(times, n=20)[-1] for times in (together, alone)]
    yield Figure(f"{work}, 95th percentile", *slow, "ms", at_most=5)
    yield Figure(f"{work}, median", median(together), median(alone), "ms")
    yield Figure(f"{work}, slowest", max(together), max(alone), "ms")
