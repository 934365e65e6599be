"""The background worker: it takes jobs from the queue, and keeps their leases while they run."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from time import monotonic
from typing import TYPE_CHECKING

from sqlalchemy.exc import OperationalError

from annotator.campaign import outages
from annotator.campaign.background import chores, jobs
from annotator.campaign.workspace import Workspace
from annotator.capture import limits
from annotator.capture.guard import Network
from annotator.discourse.errors import InputError
from annotator.pipeline.batches import Outcome
from annotator.store.models import Job

if TYPE_CHECKING:
    from annotator.campaign.background.tasks import Tasks

_POLL_SECONDS = 0.2
_BROWSER_IDLE_SECONDS = 30
_log = logging.getLogger(__name__)


def run(workspace: Workspace, network: Network, stop: threading.Event) -> None:
    """Work until `stop` is set. The parser is loaded at the first job, and Chromium runs only around jobs."""
    threading.Thread(target=chores.keep_doing, args=(workspace, stop), daemon=True).start()
    worker = _Worker(workspace, stop)
    while not stop.wait(_POLL_SECONDS):
        if job := worker.take():
            from annotator.campaign.background.steady import SteadyBrowser
            from annotator.campaign.background.tasks import Tasks

            with (
                ThreadPoolExecutor(limits.TABS) as pool,
                ExitStack() as cleanup,
                SteadyBrowser(network) as browser,
            ):
                worker.work(job, Tasks(workspace, browser, cleanup), pool)


class _Worker:
    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self._workspace, self._stop = workspace, stop
        self._troubles = chores.Troubles()
        self._running: dict[Future[None], Job] = {}
        self._renewed = 0.0
        self._has_stumbled = False

    def take(self, *, has_room: bool = True) -> Job | None:
        """Claim a job if one waits, and renew the leases of those in hand when that is due."""
        with self._troubles.surviving("Taking jobs"):
            job_id = self._workspace.carrier.receive() if has_room else None
            if job_id or (self._running and monotonic() - self._renewed > jobs.LEASE.total_seconds() / 4):
                with self._workspace.write() as session:
                    jobs.renew(session, self._running.values())
                    job = jobs.claim(session, job_id) if job_id else None
                self._renewed = monotonic()
                return job
        return None

    def work(self, job: Job | None, tasks: "Tasks", pool: ThreadPoolExecutor) -> None:
        """Until it has been idle for a while, or an unexpected error calls for a new browser."""
        self._has_stumbled = False
        while True:
            if job:
                self._running[pool.submit(self._attempt, tasks, job)] = job
            if self._stop.wait(0 if job else _POLL_SECONDS / 4):
                break
            self._running = {future: each for future, each in self._running.items() if not future.done()}
            if not self._running and (
                self._has_stumbled or monotonic() - self._renewed > _BROWSER_IDLE_SECONDS
            ):
                return
            job = self.take(has_room=len(self._running) < limits.TABS and not self._has_stumbled)
        with self._troubles.surviving("Putting jobs back"), self._workspace.write() as session:
            jobs.release(session, self._running.values())

    def _attempt(self, tasks: "Tasks", job: Job) -> None:
        name, began = f"Job {job.id} ({job.kind}, project {job.project_id})", monotonic()
        _log.info("%s started, attempt %s", name, job.attempts)
        try:
            self._do(tasks, job, name)
            with self._workspace.read() as session:
                ended = session.get(Job, job.id)
        except OperationalError as error:
            _log.error("%s is left until its lease ends: %s", name, outages.explain(error))
            return
        state, seconds = ended.state if ended else "done", monotonic() - began
        if ended and state == "failed":
            _log.warning("%s failed after %.1f s: %r", name, seconds, ended.message)
        else:
            _log.info("%s ended after %.1f s, and is %s", name, seconds, state)

    def _do(self, tasks: "Tasks", job: Job, name: str) -> None:
        try:
            tasks.run(job)
        except InputError as error:
            tasks.finish(job, Outcome.of(error))
        except OperationalError:
            raise
        except Exception:
            if not self._stop.is_set():
                _log.exception("%s met an unexpected error", name)
                self._has_stumbled = True
                failure = Outcome("failed", f"{job.label}: an unexpected error; the server's log has it")
                with self._workspace.write() as session:
                    jobs.stumble(session, job, failure)
