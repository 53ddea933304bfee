"""The same labels and predictions in Label Studio, through its HTTP API, and in Errata."""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode

from bench import Bench, Figure, warm
from served import Client, served

sys.path.append(str(Path(__file__).parents[1] / "interop"))
from label_studio_server import Server, label_studio

ROUNDS = 21
PAGE = 100


def timed(server: Server, path: str, body: object = None, method: str | None = None) -> tuple[float, Any]:
    """Milliseconds from the request sent to the answer's last byte, and the answer."""
    request = {"method": method or ("GET" if body is None else "POST"), "url": server.address + path}
    sent = None if body is None else json.dumps(body, ensure_ascii=False).encode()
    started = time.perf_counter()
    reply = server.session.request(**request, data=sent, headers={"Content-Type": "application/json"})
    elapsed = 1000 * (time.perf_counter() - started)
    assert reply.ok, f"{path}: {reply.status_code} {reply.text[:2000]}"
    return elapsed, reply.json()


def filtering(project: int, category: str) -> str:
    terms = {"category": category, "difficulty": "hard"}
    items = [
        {"filter": f"filter:tasks:data.{name}", "operator": "equal", "type": "String", "value": value}
        for name, value in terms.items()
    ]
    query = json.dumps({"filters": {"conjunction": "and", "items": items}})
    return "/api/tasks?" + urlencode({"project": project, "page": 1, "page_size": PAGE, "query": query})


def their_times(server: Server, export: Path) -> dict[str, float]:
    config = (export / "labeling_config.xml").read_text(encoding="utf-8")
    project = server.call("/api/projects/", {"title": "benchmark", "label_config": config}).json()["id"]
    tasks = json.loads((export / "tasks.json").read_bytes())
    for task in tasks:
        # Label Studio filters by columns, which are the top keys of a task's data.
        task["data"] |= {name: task["data"]["errata"][name] for name in ("category", "difficulty")}
    importing, _ = timed(server, f"/api/projects/{project}/import", tasks)
    exporting, exported = timed(server, f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true")
    assert len(exported) == len(tasks)

    times: dict[str, list[float]] = {"open_sample": [], "save": [], "filter": []}
    for turn in range(ROUNDS):
        elapsed, task = timed(server, f"/api/tasks/{exported[turn * len(tasks) // ROUNDS]['id']}?project={project}")
        times["open_sample"].append(elapsed)
        annotation = task["annotations"][0]
        next(part for part in annotation["result"] if "text" in part["value"])["value"]["text"][0] += "#"
        elapsed, _ = timed(server, f"/api/annotations/{annotation['id']}/", {"result": annotation["result"]}, "PATCH")
        times["save"].append(elapsed)
        elapsed, found = timed(server, filtering(project, f"P0{1 + turn % 9}"))
        assert 0 < found["total"] < len(tasks)
        times["filter"].append(elapsed)
    whole = {"import": importing, "import_tasks": importing, "export": exporting}
    return whole | {name: median(each) for name, each in times.items()}


def our_times(bench: Bench, samples: int, export: Path) -> list[dict[str, float]]:
    """Three turns, which leave `export` written. Label Studio gets its tasks from memory, so our files are cached."""
    workspace, back, turns = bench.copy(samples), bench.scratch / "back.errata", []
    for _ in range(3):
        shutil.rmtree(export, ignore_errors=True)
        costs = {"export": bench.run("export", workspace, export, "--format", "label_studio")}
        for key, source in {"import": bench.source(samples), "import_tasks": export}.items():
            warm(source)
            costs[key] = bench.run("import", back, source)
            back.unlink()
        turns.append({key: 1000 * cost.seconds for key, cost in costs.items()})
    return turns


def our_times_over_http(bench: Bench, samples: int) -> dict[str, float]:
    with served(bench, bench.copy(samples)) as owner:
        client = Client(Client(owner).invite("reviewer"))
        ids = client.call("ids", {})
        opening, saving, _ = zip(
            *(client.correct(ids[turn * samples // ROUNDS]) for turn in range(ROUNDS)), strict=True
        )
    return {"open_over_http": median(opening), "save_over_http": median(saving)}


def measure(bench: Bench) -> Iterator[Figure]:
    samples, export = bench.large // 10, bench.scratch / "export"
    # The machine's speed drifts while Label Studio works, so ours are timed on both sides of that.
    turns = our_times(bench, samples, export)
    with label_studio(bench.scratch) as server:
        theirs = their_times(server, export)
    turns += our_times(bench, samples, export)
    shutil.rmtree(export)
    [ours] = bench.ask_core("calls", bench.copy(samples))
    ours |= {key: median(turn[key] for turn in turns) for key in turns[0]}
    ours |= our_times_over_http(bench, samples)
    theirs |= {"open_over_http": theirs["open_sample"], "save_over_http": theirs["save"]}
    for work, key, least in [
        ("import of the same tasks.json", "import_tasks", 10),
        ("import, ours of the v5 folder with its verdicts", "import", None),
        ("export", "export", 10),
        ("open a sample", "open_sample", 20),
        ("save an edit", "save", 20),
        ("filter", "filter", 20),
        ("open a sample, ours over HTTP too", "open_over_http", 10),
        ("save an edit, ours over HTTP too", "save_over_http", 10),
    ]:
        work = f"Label Studio {version('label-studio')} against Errata at {samples:,}: {work}"
        yield Figure(work, theirs[key], ours[key], "ms", at_least=least)
