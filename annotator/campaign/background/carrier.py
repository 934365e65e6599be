"""How workers hear of jobs: from the job table, or sooner by their ids, which Huey carries through Redis.

A message is only a hint, since the job's row decides who does it. So one may be lost, or come twice.
"""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

from annotator.campaign.background import jobs
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError

_TIMEOUT_SECONDS = 1
_REST_SECONDS = 10
_SWEEP_SECONDS = 2
_URL_SHAPE = "WEBDP_QUEUE_URL must be like redis://:password@host:6379/0, with the password percent-encoded."
_log = logging.getLogger(__name__)


def check(workspace: Workspace) -> str:
    """What the queue is, in a few words. Raises InputError, with how to mend it, if it cannot be used."""
    if not workspace.carrier.url:
        return "the job table"
    with workspace.carrier.queue() as queue:
        queue.queue_size()
    return f"Huey on Redis at {_place(workspace.carrier.url)}"


class Carrier:
    def __init__(self, workspace: Workspace) -> None:
        self.url = os.environ.get("WEBDP_QUEUE_URL", "")
        self._workspace = workspace
        self._storage: Any = None
        self._rests_until = self._next_sweep = 0.0
        self._is_down = self._is_behind = False

    def send(self, job_ids: Iterable[int]) -> None:
        """It never fails, as the jobs are stored already."""
        if self._is_usable():
            with self._forgiving(), self.queue() as queue:
                for job_id in job_ids:
                    queue.enqueue(b"%d" % job_id)

    def receive(self) -> int | None:
        """The id of a job that is waiting, though another worker may yet claim it first."""
        while self._is_usable() and monotonic() < self._next_sweep and (message := self._take()):
            if message.isdigit() and (job_id := self._waiting(int(message[:18]))):
                return job_id
        if self._is_usable() and not self._is_behind and monotonic() < self._next_sweep:
            return None
        # The table also has the jobs whose message was lost, and those whose lease has run out.
        job_id = self._waiting()
        self._is_behind, self._next_sweep = job_id is not None, monotonic() + _SWEEP_SECONDS
        return job_id

    @contextmanager
    def queue(self) -> Iterator[Any]:
        """Huey's storage for this installation. Any failure of Redis in the block is an InputError."""
        place = _place(self.url)
        try:
            import redis
            from huey.storage import RedisStorage  # type: ignore[import-untyped]
        except ImportError as error:
            raise InputError(
                "WEBDP_QUEUE_URL needs Huey and Redis's driver; run: pip install 'webdp-annotator[cluster]'"
            ) from error
        try:
            if self._storage is None:
                pool = redis.ConnectionPool.from_url(
                    self.url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
                )
                self._storage = RedisStorage(self._name(), blocking=False, connection_pool=pool)
            yield self._storage
        except (ValueError, TypeError) as error:
            raise InputError(_URL_SHAPE) from error
        except redis.RedisError as error:
            raise InputError(
                "Redis at {place} cannot be used ({cause}); start it, or correct WEBDP_QUEUE_URL.",
                place=place,
                cause=str(error).rstrip(".").rpartition(". ")[2],
            ) from error

    def close(self) -> None:
        if self._storage:
            self._storage.pool.disconnect()

    def _name(self) -> str:
        """Installations that share a Redis differ in it, even if one's database is a copy of the other's."""
        identity = f"{self._workspace.secret('queue')} {self._workspace.engine.url.database}"
        return f"webdp{hashlib.sha256(identity.encode()).hexdigest()[:16]}"

    def _is_usable(self) -> bool:
        return bool(self.url) and monotonic() >= self._rests_until

    def _take(self) -> bytes:
        with self._forgiving(), self.queue() as queue:
            return bytes(queue.dequeue() or b"")
        return b""

    def _waiting(self, job_id: int | None = None) -> int | None:
        with self._workspace.read() as session:
            job = jobs.waiting(session, job_id)
            return job.id if job else None

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """After a failure Redis is left alone for a while, so that nothing waits for it again and again."""
        try:
            yield
        except Exception as error:
            if not self._is_down:
                _log.warning("%s Meanwhile, workers read the job table.", error)
            self._is_down, self._rests_until = True, monotonic() + _REST_SECONDS
        else:
            if self._is_down:
                _log.info("Redis answers again")
            self._is_down = False


def _place(url: str) -> str:
    """Where Redis is, without the password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if "@" not in parts.path + parts.query + parts.fragment:
            if parts.scheme in ("redis", "rediss") and parts.hostname:
                return f"{parts.hostname}:{parts.port or 6379}"
            if parts.scheme == "unix":
                return parts.path
    raise InputError(_URL_SHAPE)
