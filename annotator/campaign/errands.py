"""Asking the worker to add pages or to import labels, and seeing how it gets on."""

from collections.abc import Sequence
from datetime import UTC, datetime
from io import BytesIO
from typing import Literal

from msgspec import Struct
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.campaign.background import jobs, uploads
from annotator.campaign.exchange import archives
from annotator.campaign.workspace import Workspace
from annotator.capture.crawl import Target
from annotator.discourse.errors import InputError
from annotator.pipeline.gathering import Wishes
from annotator.store.models import Job, JobState

Files = Sequence[tuple[str, bytes]]


class Which(Struct, frozen=True):
    batch: str = ""
    """The jobs of one request, and those that they led to."""
    state: Literal[JobState, "unfinished"] | None = None
    """Unfinished jobs are queued or running."""


class Errand(Struct):
    """A job of the worker."""

    id: int
    kind: str
    batch: str
    label: str
    state: JobState
    message: str
    """What came of it."""
    created_at: datetime


def add_pages(
    workspace: Workspace, project_id: int, urls: Sequence[str], files: Files, wishes: Wishes
) -> str:
    """Returns the batch of the jobs."""
    if not urls and not files:
        raise InputError("Give at least one URL, or choose a saved page.")
    batch, upload = jobs.new_batch(), uploads.pack(files) if files else None
    with workspace.write() as session:
        for url in urls:
            jobs.enqueue(session, project_id, "url", url, batch=batch, wishes=wishes, target=Target(url))
        if upload:
            jobs.enqueue(session, project_id, "upload", *upload, batch=batch, wishes=wishes)
    return batch


def import_labels(workspace: Workspace, project_id: int, files: Files, author: str | None) -> str:
    """With no author, they are suggestions. Returns the batch of the job."""
    author = None if author is None else names.tidy(author)
    if not files:
        raise InputError("Choose a zip of a dataset, or some of its .tsv files.")
    if archives.is_archive(BytesIO(files[0][1])):
        raise InputError("This is a whole project's archive. The owner can import it as a new project.")
    batch, (label, packed) = jobs.new_batch(), uploads.pack(files)
    with workspace.write() as session:
        jobs.enqueue(session, project_id, "import", label, packed, batch=batch, author=author)
    return batch


def listing(
    session: Session, project_id: int, which: Which, start: int, most: int
) -> tuple[list[Errand], int]:
    """Some of the jobs, the oldest first, and how many there are."""
    found = select(Job).filter_by(project_id=project_id)
    if which.batch:
        found = found.filter_by(batch=which.batch)
    if which.state:
        states = ("queued", "running") if which.state == "unfinished" else (which.state,)
        found = found.where(Job.state.in_(states))
    shown = [
        Errand(j.id, j.kind, j.batch, j.label, j.state, j.message, j.created_at.replace(tzinfo=UTC))
        for j in session.scalars(found.order_by(Job.id).offset(start).limit(most))
    ]
    return shown, session.scalars(found.with_only_columns(func.count(Job.id))).one()
