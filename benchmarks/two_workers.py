"""Two workers share a crawl of a generated site, one is killed, and every page must be stored exactly once.

    .ci/with-servers python benchmarks/two_workers.py

It makes and drops a database of its own on the server at WEBDP_TEST_DATABASE_URL.
"""

import argparse
import os
import re
import secrets
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import psycopg
from loopback import serving
from served import COMMAND
from sqlalchemy import func, make_url, select

from annotator.campaign import Job, Page, Workspace, projects
from annotator.campaign.background import carrier, jobs
from annotator.capture.crawl import Scope, Target
from annotator.pipeline.gathering import Wishes

_LINKS = 8


def write_site(folder: Path, count: int) -> None:
    """A tree of pages that also link to their neighbours, so that both workers find the same pages."""
    folder.mkdir()
    for number in range(count):
        linked = [*range(number * _LINKS + 1, (number + 1) * _LINKS + 1), abs(number - 1), number + 1]
        links = " ".join(f'<a href="/{each}.html">Notice {each}</a>' for each in linked if each < count)
        (folder / f"{number}.html").write_text(
            f"<!doctype html><title>Notice {number}</title><h1>Road {number} closes in May</h1>"
            f"<p>Work on road {number} starts on the third, the council said.</p>"
            f"<p>It will last {number + 2} days.</p><nav>{links}</nav>"
        )


@contextmanager
def own_database(server: str) -> Iterator[str]:
    name = f"webdp_benchmark_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield make_url(server).set(database=name).render_as_string(hide_password=False)
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def worker(folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """It has a data folder of its own, as on another machine."""
    command = [*COMMAND, "worker", "--delay", "0", "--data", str(folder)]
    with folder.with_suffix(".log").open("wb") as log, subprocess.Popen(command, stderr=log) as process:
        try:
            yield process
        finally:
            process.terminate()


def jobs_of(folder: Path, event: str) -> set[str]:
    return set(re.findall(rf"Job (\d+) \(.*?\) {event}", folder.with_suffix(".log").read_text()))


def crawl(workspace: Workspace, scratch: Path, origin: str, count: int) -> bool:
    start, folders = f"{origin}/0.html", [scratch / "killed", scratch / "survivor"]
    with workspace.write() as session:
        project_id = projects.create(session, "Crawl").id
        wishes = Wishes(Scope(depth=count, max_pages=count))
        jobs.enqueue(session, project_id, "url", start, wishes=wishes, target=Target(start))
    began = monotonic()
    with worker(folders[0]) as victim, worker(folders[1]) as survivor:
        while survivor.poll() is None:
            sleep(0.1)
            with workspace.read() as session:
                states = jobs.counts(session, project_id)
            in_hand = jobs_of(folders[0], "started") - jobs_of(folders[0], "ended")
            if states.get("done", 0) >= count // 3 and in_hand:
                victim.kill()
            if not states.keys() & {"queued", "running"}:
                break
        seconds, was_killed = monotonic() - began, victim.poll() == -9
    with workspace.read() as session:
        stored = Counter(session.scalars(select(Page.url)))
        taken_over = session.scalar(select(func.count()).where(Job.attempts > 1))
    lost = sum(f"{origin}/{number}.html" not in stored for number in range(count))
    doubled = stored.total() - len(stored)
    print(f"{carrier.check(workspace)}; {seconds:.0f} s; jobs: {states}")
    for folder in folders:
        print(f"{folder.name}: ended {len(jobs_of(folder, 'ended'))} jobs")
    print(f"Taken over after the kill: {taken_over}" if was_killed else "No worker was killed in time.")
    print(f"Stored {stored.total()} of {count} pages: {lost} lost, {doubled} twice")
    return was_killed and not lost and not doubled and states == {"done": count}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200)
    count = parser.parse_args().pages
    server, queue = (os.environ.get(f"WEBDP_TEST_{name}_URL") for name in ("DATABASE", "QUEUE"))
    if not server or not queue:
        sys.exit("It needs PostgreSQL and Redis: run it through .ci/with-servers.")
    with ExitStack() as stack:
        scratch, url = (
            Path(stack.enter_context(TemporaryDirectory())),
            stack.enter_context(own_database(server)),
        )
        os.environ.update(WEBDP_DATABASE_URL=url, WEBDP_QUEUE_URL=queue, WEBDP_LOCAL_HOSTS="127.0.0.1")
        write_site(scratch / "site", count)
        origin = stack.enter_context(serving(scratch / "site"))
        sys.exit(not crawl(stack.enter_context(Workspace(scratch / "server")), scratch, origin, count))


if __name__ == "__main__":
    main()
