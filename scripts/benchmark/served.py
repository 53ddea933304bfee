"""A served workspace, and one person's connection to it."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from bench import Bench


@dataclass
class Link:
    """What a person needs to sign in."""

    host: str
    token: str

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"}


class Client:
    def __init__(self, link: Link) -> None:
        self.link = link
        self.connection = HTTPConnection(link.host)

    def timed(self, operation: str, request: object = None) -> tuple[float, Any]:
        """Milliseconds from the request sent to the answer's last byte, and the answer."""
        sent, started = json.dumps(request).encode(), time.perf_counter()
        self.connection.request("POST", f"/api/{operation}", sent, self.link.headers)
        reply = self.connection.getresponse()
        answer = reply.read()
        elapsed = 1000 * (time.perf_counter() - started)
        assert reply.status == 200, f"{operation}: {reply.status} {answer[:2000]!r}"
        return elapsed, json.loads(answer)

    def call(self, operation: str, request: object = None) -> Any:
        return self.timed(operation, request)[1]

    def correct(self, sample: str) -> tuple[float, float, str]:
        """Opens a sample and changes its label. Gives the time of each, and the new label."""
        opening, view = self.timed("sample", {"id": sample})
        label = f"#{view['label']}"
        saving, applied = self.timed(
            "save_label", {"sample": sample, "label": label, "seen": view["label"], "gesture": sample}
        )
        assert applied["edits"] == 1
        return opening, saving, label

    def invite(self, name: str) -> Link:
        return Link(self.link.host, self.call("invite", {"name": name, "role": "reviewer"})["token"])


@contextmanager
def served(bench: Bench, workspace: Path) -> Iterator[Link]:
    """Gives the owner's link."""
    command = [bench.errata, "serve", workspace, "--port", "0", "--json"]
    env = os.environ | {"XDG_CONFIG_HOME": str(bench.scratch / "config")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=env) as process:
        try:
            assert process.stdout
            url = json.loads(process.stdout.readline())["url"]
            yield Link(*url.removeprefix("http://").split("/#token="))
        finally:
            process.terminate()
