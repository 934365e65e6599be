"""The background worker: it captures pages and imports datasets for the web app."""

import logging
import threading
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from time import monotonic

from annotator.campaign import adding, importing, jobs, uploads
from annotator.campaign.workspace import Workspace
from annotator.capture import limits, sources
from annotator.capture.browser import Browser
from annotator.capture.guard import Network
from annotator.capture.sources import Source
from annotator.capture.zips import unzip
from annotator.discourse.errors import InputError, naming
from annotator.discourse.wording import counted
from annotator.formats import dataset
from annotator.parsing.tree import Parser
from annotator.pipeline.batches import Outcome
from annotator.pipeline.pages import parse_page
from annotator.store import blobs
from annotator.store.models import Job, Project

_POLL_SECONDS = 0.2
_BROWSER_IDLE_SECONDS = 30


def run(workspace: Workspace, network: Network, stop: threading.Event) -> None:
    """Work until `stop` is set. Chromium runs only while there is work, or has just been."""
    while not stop.wait(_POLL_SECONDS):
        if _has_work(workspace):
            with ThreadPoolExecutor(limits.TABS) as pool, Browser(network) as browser:
                _work(workspace, browser, pool, stop)


def _has_work(workspace: Workspace) -> bool:
    with workspace.read() as session:
        return jobs.waiting(session) is not None


def _work(workspace: Workspace, browser: Browser, pool: ThreadPoolExecutor, stop: threading.Event) -> None:
    running: dict[int, Future[None]] = {}
    renewed = monotonic()
    while not stop.is_set() and (running or monotonic() - renewed < _BROWSER_IDLE_SECONDS):
        running = {job_id: future for job_id, future in running.items() if not future.done()}
        has_room = len(running) < limits.TABS and _has_work(workspace)
        if has_room or (running and monotonic() - renewed > jobs.LEASE.total_seconds() / 4):
            with workspace.write() as session:
                jobs.renew(session, list(running))
                job = jobs.claim(session) if has_room else None
            renewed = monotonic()
            if job:
                running[job.id] = pool.submit(_attempt, workspace, browser, job, stop)
        else:
            stop.wait(_POLL_SECONDS / 4)
    with workspace.write() as session:
        jobs.release(session, list(running))


def _attempt(workspace: Workspace, browser: Browser, job: Job, stop: threading.Event) -> None:
    try:
        with ExitStack() as stack:
            if job.upload_key is None:
                with naming(job.label):
                    source = sources.from_url(job.label)
                return _capture(workspace, browser, job, source)
            with workspace.read() as session, naming(job.label):
                folder = stack.enter_context(uploads.unpacked(blobs.get(session, job.upload_key)))
            if job.kind == "file":
                with naming(job.label):
                    source = sources.from_file(next(folder.iterdir()), job.label)
                return _capture(workspace, browser, job, source)
            outcome = _import(workspace, browser, job, folder)
    except InputError as error:
        outcome = Outcome.of(error)
    except Exception:
        if not stop.is_set():
            logging.getLogger(__name__).exception("Job %s failed", job.id)
        outcome = Outcome("failed", f"{job.label}: an unexpected error; the server's log has the details")
    with workspace.write() as session:
        if not stop.is_set() and jobs.is_held(session, job):
            jobs.finish(session, job, outcome)
    return None


def _capture(workspace: Workspace, browser: Browser, job: Job, source: Source) -> None:
    parsed = parse_page(browser, source, Parser.bundled())
    with workspace.write() as session:
        if jobs.is_held(session, job):
            jobs.finish(session, job, adding.store(session, job.project_id, parsed))


def _import(workspace: Workspace, browser: Browser, job: Job, upload: Path) -> Outcome:
    """It takes many transactions, but doing any of it again changes nothing."""
    for file in list(upload.glob("*.zip")):
        with naming(file.name):
            unzip(file, upload)
        file.unlink()
    folder = upload
    while len(inside := list(folder.iterdir())) == 1 and inside[0].is_dir():
        folder = inside[0]
    pages = next((place for place in (folder / "pages", folder) if any(place.glob("*.htm*"))), None)
    with workspace.read() as session:
        project = session.get_one(Project, job.project_id)
    states: Counter[str] = Counter()
    lines = []
    try:
        entries = dataset.entries(folder)
    except InputError as error:
        raise InputError(str(error).replace(str(folder), job.label)) from error
    for outcome in importing.import_documents(
        workspace, project, job.options["author"], entries, pages, browser
    ):
        states[outcome.state] += 1
        lines += [outcome.message.replace(f"{upload}/", "")] if outcome.message else []
        with workspace.read() as session:
            if not jobs.is_held(session, job):
                break
    summary = f"{job.label}: imported {counted(states['done'], 'document')} as {job.options['author']}"
    summary += f"; {states['skipped']} unchanged" if states["skipped"] else ""
    return Outcome("failed" if states["failed"] else "done", "\n".join([summary, *lines]))
