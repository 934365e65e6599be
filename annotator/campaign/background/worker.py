"""The background worker: it takes jobs from the queue, and keeps their leases while they run."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from time import monotonic
from typing import TYPE_CHECKING

from annotator.campaign.background import jobs, schedule
from annotator.campaign.recovery import backups
from annotator.campaign.workspace import Workspace
from annotator.capture import limits
from annotator.capture.browser import Browser
from annotator.capture.guard import Network
from annotator.discourse.errors import InputError
from annotator.pipeline.batches import Outcome
from annotator.store.models import Job

if TYPE_CHECKING:
    from annotator.campaign.background.tasks import Tasks

_POLL_SECONDS = 0.2
_SCHEDULE_SECONDS = 5
_BROWSER_IDLE_SECONDS = 30


def run(workspace: Workspace, network: Network, stop: threading.Event) -> None:
    """Work until `stop` is set. The parser is loaded at the first job, and Chromium runs only around jobs."""
    threading.Thread(target=_keep_schedule, args=(workspace, stop), daemon=True).start()
    while not stop.wait(_POLL_SECONDS):
        if _has_work(workspace):
            from annotator.campaign.background.tasks import Tasks

            with ThreadPoolExecutor(limits.TABS) as pool, ExitStack() as cleanup, Browser(network) as browser:
                _work(workspace, Tasks(workspace, browser, cleanup), pool, stop)


def _keep_schedule(workspace: Workspace, stop: threading.Event) -> None:
    from annotator.campaign.measuring import indexing

    while not stop.is_set():
        with workspace.read() as session:
            due = schedule.due(session)
        for project_id, kind in due:
            with workspace.write() as session:
                schedule.request(session, project_id, kind)
        backups.make_if_due(workspace)
        indexing.catch_up(workspace)
        indexing.catch_up_pages(workspace, seconds=1)
        stop.wait(_SCHEDULE_SECONDS)


def _has_work(workspace: Workspace) -> bool:
    with workspace.read() as session:
        return jobs.waiting(session) is not None


def _work(workspace: Workspace, tasks: "Tasks", pool: ThreadPoolExecutor, stop: threading.Event) -> None:
    running: dict[Future[None], int] = {}
    renewed = monotonic()
    while not stop.is_set() and (running or monotonic() - renewed < _BROWSER_IDLE_SECONDS):
        running = {future: job_id for future, job_id in running.items() if not future.done()}
        has_room = len(running) < limits.TABS and _has_work(workspace)
        if has_room or (running and monotonic() - renewed > jobs.LEASE.total_seconds() / 4):
            with workspace.write() as session:
                jobs.renew(session, list(running.values()))
                job = jobs.claim(session) if has_room else None
            renewed = monotonic()
            if job:
                running[pool.submit(_attempt, tasks, job, stop)] = job.id
        else:
            stop.wait(_POLL_SECONDS / 4)
    with workspace.write() as session:
        jobs.release(session, list(running.values()))


def _attempt(tasks: "Tasks", job: Job, stop: threading.Event) -> None:
    try:
        tasks.run(job)
    except InputError as error:
        tasks.finish(job, Outcome.of(error))
    except Exception:
        if not stop.is_set():
            logging.getLogger(__name__).exception("Job %s failed", job.id)
            tasks.finish(job, Outcome("failed", f"{job.label}: an unexpected error; the server's log has it"))
