"""Many people save at once, on SQLite, while the worker captures pages and trains a parser.

    python benchmarks/many_clients.py

Each client has an account, a page and a keep-alive connection of its own. The exit status is 1 if a save
failed, or if one that was acknowledged is not in the database afterwards.
"""

import argparse
import secrets
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import msgspec
from editor_speed_tool import Client, RefusedError, markup, tree
from msgspec.structs import replace
from served import PROJECT, running, webdp
from sqlalchemy import select

from annotator.campaign import Workspace
from annotator.campaign.background import jobs, schedule, uploads
from annotator.discourse.blocks import Block
from annotator.formats import webdocs
from annotator.pipeline.gathering import Wishes
from annotator.store.models import Job, Revision

_BLOCKS, _LABELLED, _CAPTURED_AT_ONCE = 50, 40, 10


def page(seed: int) -> list[Block]:
    """Its words are its own, or it would count as a copy of another page."""
    random = Random(seed)

    def reworded(block: Block) -> Block:
        assert block.content
        words = ("".join(random.choices("aeioubdklmnrst", k=6)) for _ in block.content.text.split())
        return replace(block, content=replace(block.content, text=" ".join(words)))

    return list(map(reworded, tree(_BLOCKS)))


def make_project(folder: Path, data: Path, pages: int) -> None:
    """The clients' pages have snapshots, and come first. The others are there to be learned from."""
    for name, seeds in (("open", range(pages)), ("labelled", range(pages, pages + _LABELLED))):
        (folder / name).mkdir()
        for seed in seeds:
            file = folder / name / f"{seed}.tsv"
            file.write_bytes(webdocs.serialise(page(seed)))
            if name == "open":
                file.with_suffix(".html").write_text(f"<!doctype html>{markup(page(seed))}")
    webdp(data, "import", folder / "open", "--as", "labels", "--pages", folder / "open", "--offline")
    webdp(data, "import", folder / "labelled", "--as", "labels", "--offline")


class Annotator:
    def __init__(self, client: Client, page_id: int) -> None:
        self.client, self.path = client, f"/api/projects/{PROJECT}/pages/{page_id}/work"
        self.blocks = client.json("GET", self.path)["blocks"]
        self.acknowledged: set[tuple[str, int, str]] = set()
        self.milliseconds: list[float] = []
        self.errors: list[str] = []

    def save_at(self, times: list[float]) -> None:
        """Latency counts from when a save was due, so that falling behind shows."""
        base = None
        for due in times:
            sleep(max(0, due - monotonic()))
            token = self.blocks[0]["note"] = secrets.token_hex(8)
            body = msgspec.json.encode({"base": base, "token": token, "blocks": self.blocks, "seconds": 2})
            try:
                base = msgspec.json.decode(self.client.send("PUT", self.path, body))["revision"]
                self.acknowledged.add((token, base, token))
            except (OSError, HTTPException, RefusedError) as error:
                self.errors.append(repr(error))
            self.milliseconds.append(1000 * (monotonic() - due))


def keep_worker_busy(workspace: Workspace, stop: threading.Event) -> Counter[str]:
    """A capture and a training run are asked for again as they end. Counts the moments when each ran."""
    moments: Counter[str] = Counter()
    while not stop.wait(0.5):
        with workspace.read() as session:
            kinds = set(session.scalars(select(Job.kind).filter_by(state="running")))
            is_capturing = any(jobs.is_open(session, PROJECT, kind) for kind in ("upload", "saved"))
        moments.update(["all", *kinds])
        if not is_capturing:
            seeds = [secrets.randbits(48) for _ in range(_CAPTURED_AT_ONCE)]
            upload = uploads.pack((f"{seed}.html", markup(page(seed)).encode()) for seed in seeds)
            with workspace.write() as session:
                jobs.enqueue(session, PROJECT, "upload", *upload, batch=jobs.new_batch(), wishes=Wishes())
        if "train" not in kinds:
            with workspace.write() as session:
                schedule.request(session, PROJECT, "train")
    return moments


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clients", type=int, default=200)
    parser.add_argument("--pages", type=int, help="for the clients to share, if not one each")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--every", type=float, default=2, help="seconds between a client's saves")
    parser.add_argument("--processes", default="1")
    given = parser.parse_args()
    pages, stop = given.pages or given.clients, threading.Event()
    with TemporaryDirectory() as folder:
        data = Path(folder) / "data"
        make_project(Path(folder), data, pages)
        with Workspace(data) as workspace:
            with running(data, "--processes", given.processes) as server:
                people = [Annotator(server.client(f"p{n}"), n % pages + 1) for n in range(given.clients)]
                with ThreadPoolExecutor(len(people) + 1) as pool:
                    busy, start = pool.submit(keep_worker_busy, workspace, stop), monotonic() + 2
                    rounds = range(round(given.seconds / given.every))
                    due = [
                        [start + (r + n / len(people)) * given.every for r in rounds]
                        for n in range(len(people))
                    ]
                    try:
                        list(pool.map(Annotator.save_at, people, due))
                    finally:
                        stop.set()
            with workspace.read() as session:
                rows = session.execute(select(Revision.token, Revision.number, Revision.blocks))
                stored = {(token, number, blocks[0].note) for token, number, blocks in rows}
                ended = Counter(
                    f"{kind} {state}" for kind, state in session.execute(select(Job.kind, Job.state))
                )
    times, moments = [time for person in people for time in person.milliseconds], busy.result()
    errors = Counter(error for person in people for error in person.errors)
    lost, centiles = sum(len(person.acknowledged - stored) for person in people), quantiles(times, n=100)
    capturing, training = (moments[kind] / moments["all"] for kind in ("saved", "train"))
    print(f"{len(people)} clients, {len(times):,} saves: {errors.total()} errors, {lost} lost")
    print(f"In ms: median {centiles[49]:.0f}, 95th percentile {centiles[94]:.0f}, most {max(times):.0f}")
    print(f"Capturing {capturing:.0%} of the time, and training {training:.0%}")
    print("Jobs:", ", ".join(f"{count} {job}" for job, count in sorted(ended.items())), *errors)
    raise SystemExit(bool(errors or lost))


if __name__ == "__main__":
    main()
