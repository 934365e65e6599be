"""The job queue. A job is a row; a worker holds a lease on it, and finishes it with its result."""

import logging
import secrets
from collections.abc import Collection
from datetime import timedelta
from typing import Literal

import msgspec
from sqlalchemy import ColumnElement, delete, func, select, tuple_, update
from sqlalchemy.orm import Session

from annotator.pipeline.batches import Outcome
from annotator.store import blobs
from annotator.store.engines import shared_time
from annotator.store.models import Blob, Job, JobState

Kind = Literal["url", "upload", "saved", "import", "train", "rank"]
"""An upload is opened to find its pages, and each of them is then a "saved" job."""

LEASE = timedelta(seconds=20)
_MOST_ATTEMPTS = 3
_SHOWN = 200
_OPEN: tuple[JobState, ...] = ("queued", "running")
_log = logging.getLogger(__name__)


def enqueue(
    session: Session,
    project_id: int,
    kind: Kind,
    label: str,
    upload: bytes | None = None,
    batch: str = "",
    **options: object,
) -> None:
    key = None if upload is None else blobs.put(session, upload, prefix="upload:")
    fields = {"label": label, "upload_key": key, "options": msgspec.to_builtins(options)}
    _queue(session, Job(project_id=project_id, kind=kind, batch=batch or new_batch(), **fields))


def new_batch() -> str:
    return secrets.token_hex(8)


def follow_up(session: Session, job: Job, kind: Kind, label: str, **options: object) -> None:
    """Queue something that a job led to, with the job's own options."""
    key = job.upload_key if kind == "saved" else None
    fields = {"label": label, "upload_key": key, "options": {**job.options, **msgspec.to_builtins(options)}}
    _queue(session, Job(project_id=job.project_id, kind=kind, batch=job.batch, **fields))


def remark(session: Session, job: Job, outcome: Outcome) -> None:
    """Show an outcome that needed no job of its own, once in its batch."""
    if session.scalar(select(Job.id).filter_by(batch=job.batch, message=outcome.message)) is None:
        fields = {"state": outcome.state, "message": outcome.message}
        session.add(Job(project_id=job.project_id, kind="remark", batch=job.batch, label="", **fields))


def urls_of(session: Session, batch: str) -> list[tuple[str, JobState]]:
    return [
        (url, state)
        for url, state in session.execute(select(Job.label, Job.state).filter_by(batch=batch, kind="url"))
    ]


def waiting(session: Session, job_id: int | None = None) -> Job | None:
    """The oldest job that is queued, or whose worker has died; or the given one, if it is such."""
    chosen = (select(Job) if job_id is None else select(Job).filter_by(id=job_id)).order_by(Job.id).limit(1)
    abandoned = chosen.where(Job.state == "running", Job.leased_until < shared_time(session))
    return session.scalar(abandoned) or session.scalar(chosen.where(Job.state == "queued"))


def claim(session: Session, job_id: int | None = None) -> Job | None:
    while job := waiting(session, job_id):
        if job.attempts < _MOST_ATTEMPTS:
            job.state, job.attempts = "running", job.attempts + 1
            job.leased_until = shared_time(session) + LEASE
            return job
        job.state, job.message = "failed", f"{job.label}: the worker stopped each time that it tried this"
        _log.warning("Job %s is given up: its worker stopped %s times", job.id, job.attempts)
    return None


def renew(session: Session, claimed: Collection[Job]) -> None:
    if claimed:
        session.execute(update(Job).where(_held(claimed)).values(leased_until=shared_time(session) + LEASE))


def release(session: Session, claimed: Collection[Job]) -> None:
    """Put jobs back, for a worker that is asked to stop."""
    _queue_again(session, _held(claimed), attempts=Job.attempts - 1)


def stumble(session: Session, job: Job, failure: Outcome) -> None:
    """For an error that may not come again: the job fails only if this was its last attempt."""
    if job.attempts < _MOST_ATTEMPTS:
        _queue_again(session, _held([job]))
    elif is_held(session, job):
        finish(session, job, failure)


def is_held(session: Session, job: Job) -> bool:
    """Whether a claim still stands: the job was neither cancelled nor given to another worker."""
    return session.scalar(select(Job.id).where(_held([job]))) is not None


def _held(claimed: Collection[Job]) -> ColumnElement[bool]:
    claims = [(job.id, job.attempts) for job in claimed]
    return (Job.state == "running") & tuple_(Job.id, Job.attempts).in_(claims)


def finish(session: Session, job: Job, outcome: Outcome) -> None:
    session.execute(update(Job).filter_by(id=job.id).values(state=outcome.state, message=outcome.message))
    if outcome.state != "failed" and job.upload_key:
        session.execute(update(Job).filter_by(id=job.id).values(upload_key=None))
        _drop_unused_uploads(session)


def finish_if_held(session: Session, job: Job, outcome: Outcome) -> None:
    """For an outcome that has no result to store with it."""
    if is_held(session, job):
        finish(session, job, outcome)


def forget(session: Session, job: Job) -> None:
    """For a job that has been replaced by those that it led to."""
    session.execute(delete(Job).filter_by(id=job.id))
    _drop_unused_uploads(session)


def is_open(session: Session, project_id: int, kind: Kind) -> bool:
    job = latest(session, project_id, kind)
    return job is not None and job.state in _OPEN


def latest(session: Session, project_id: int, kind: Kind) -> Job | None:
    return session.scalar(
        select(Job).filter_by(project_id=project_id, kind=kind).order_by(Job.id.desc()).limit(1)
    )


def _adding_to(project_id: int) -> ColumnElement[bool]:
    """The jobs that the list of pages shows, and that its buttons act on."""
    return (Job.project_id == project_id) & Job.kind.not_in(("train", "rank"))


def recent(session: Session, project_id: int) -> list[Job]:
    """Those that are running, then the latest batch, with failures first."""
    newest = session.scalar(select(Job.batch).where(_adding_to(project_id)).order_by(Job.id.desc()).limit(1))
    order = (
        Job.state != "running",
        Job.state == "queued",
        Job.batch != newest,
        Job.state != "failed",
        Job.id.desc(),
    )
    return list(session.scalars(select(Job).where(_adding_to(project_id)).order_by(*order).limit(_SHOWN)))


def counts(session: Session, project_id: int) -> dict[JobState, int]:
    query = select(Job.state, func.count()).where(_adding_to(project_id)).group_by(Job.state)
    return {state: number for state, number in session.execute(query)}  # noqa: C416


def cancel(session: Session, project_id: int) -> None:
    chosen = update(Job).where(_adding_to(project_id), Job.state.in_(_OPEN))
    session.execute(chosen.values(state="cancelled", message="", attempts=0))


def retry(session: Session, project_id: int) -> None:
    ended = Job.state.in_(("failed", "cancelled")) & (Job.kind != "remark")
    _queue_again(session, _adding_to(project_id) & ended, message="", attempts=0)


def clear(session: Session, project_id: int) -> None:
    """Forget the jobs that have ended."""
    session.execute(delete(Job).where(_adding_to(project_id), Job.state.not_in(_OPEN)))
    _drop_unused_uploads(session)


def _queue(session: Session, job: Job) -> None:
    session.add(job)
    session.info.setdefault("queued", []).append(job)


def _queue_again(session: Session, which: ColumnElement[bool], **values: object) -> None:
    moved = session.execute(update(Job).where(which).values(state="queued", **values).returning(Job.id))
    session.info.setdefault("queued", []).extend(sorted(moved))


def _drop_unused_uploads(session: Session) -> None:
    used = select(Job.upload_key).where(Job.upload_key.is_not(None))
    session.execute(delete(Blob).where(Blob.key.between("upload:", "upload;"), Blob.key.not_in(used)))
