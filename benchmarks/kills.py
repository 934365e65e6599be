"""Kill the server at random moments while people save, and check that no acknowledged save is lost.

    python benchmarks/kills.py --kills 100 --clients 8

A save that got no answer is sent again after the restart, as the editor does, and must be stored once.
"""

import argparse
import json
import os
import random
import signal
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from large_project import make
from served import PROJECT, Server, running

from annotator.campaign.workspace import DATABASE_FILE

_PAGE = f"/api/projects/{PROJECT}/pages/1"
_LIFE_SECONDS = (0.05, 1.5)


class Client:
    """One annotator. Their nth save has n in each block's note, and must become revision n."""

    def __init__(self, server: Server, name: str) -> None:
        self.name, self.acknowledged, self.headers = name, 0, dict[str, str]()
        self.server = server
        self.call("GET", server.link_for(name).removeprefix(server.origin))
        self.headers["X-CSRFToken"] = self.call("GET", "/api/session")["csrf"]
        self.blocks = self.call("GET", f"{_PAGE}/work")["blocks"]

    def call(self, method: str, path: str, body: object = None) -> Any:
        with closing(HTTPConnection(self.server.origin.removeprefix("http://"), timeout=60)) as connection:
            connection.request(method, path, json.dumps(body) if body else None, self.headers)
            response = connection.getresponse()
            answer = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{method} {path}: {response.status} {answer[:200]!r}")
        if cookie := response.getheader("Set-Cookie"):
            self.headers["Cookie"] = cookie.partition(";")[0]
        return json.loads(answer) if response.status == 200 else None

    def version(self, number: int) -> list[dict[str, Any]]:
        return [block | {"note": f"{self.name} {number}"} for block in self.blocks]

    def save_until_cut_off(self) -> None:
        with suppress(OSError, HTTPException, json.JSONDecodeError):
            while True:
                number = self.acknowledged + 1
                save = {"base": number - 1 or None, "token": str(number), "blocks": self.version(number)}
                if self.call("PUT", f"{_PAGE}/work", save)["revision"] != number:
                    raise RuntimeError(f"{self.name}'s save {number} became another revision")
                self.acknowledged = number

    def lost(self) -> int:
        """How many acknowledged saves are missing, or differ from what was sent."""
        stored = {each["number"] for each in self.call("GET", f"{_PAGE}/revisions")["revisions"]}
        return sum(
            number > max(stored, default=0)
            or self.call("GET", f"{_PAGE}/revisions/{number}")["blocks"] != self.version(number)
            for number in range(1, self.acknowledged + 1)
        )


def faults_in(data: Path) -> list[Any]:
    with closing(sqlite3.connect(data / DATABASE_FILE)) as database:
        broken = [row for row in database.execute("PRAGMA integrity_check") if row != ("ok",)]
        return broken + database.execute("PRAGMA foreign_key_check").fetchall()


def run(data: Path, kills: int, clients: int, seed: int) -> bool:
    chance, team = random.Random(seed), list[Client]()
    make(data, pages=2, seed=seed)
    for _ in range(kills):
        with ThreadPoolExecutor(clients) as pool, running(data) as server:
            team = team or [Client(server, f"Annotator {number}") for number in range(clients)]
            for client in team:
                client.server = server
            saving = [pool.submit(client.save_until_cut_off) for client in team]
            time.sleep(chance.uniform(*_LIFE_SECONDS))
            os.kill(server.pid, signal.SIGKILL)
            for each in saving:
                each.result()
    with running(data) as server:
        for client in team:
            client.server = server
        lost = sum(client.lost() for client in team)
    acknowledged, faults = sum(client.acknowledged for client in team), faults_in(data)
    print(f"{kills} kills, {clients} clients: {acknowledged:,} saves acknowledged, {lost} lost or altered")
    print(f"Integrity and foreign keys: {faults or 'ok'}")
    return acknowledged > 0 and not lost and not faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    with TemporaryDirectory() as scratch:
        sys.exit(not run(Path(scratch, "data"), **vars(parser.parse_args())))
