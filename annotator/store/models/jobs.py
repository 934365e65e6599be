"""Work for the background."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import (
    JSON,
    ForeignKey,
    String,
)
from sqlalchemy.orm import Mapped, mapped_column

from annotator.store.models.base import Base, now

JobState = Literal["queued", "running", "done", "skipped", "noted", "failed", "cancelled"]


class Job(Base):
    __tablename__ = "jobs"
    # A worker must never take a new job for the cleared one that had its id.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    kind: Mapped[str]
    batch: Mapped[str] = mapped_column(index=True)
    """The same for all that was asked for at once, and all that it led to."""
    label: Mapped[str]
    options: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    upload_key: Mapped[str | None] = mapped_column(ForeignKey("blobs.key"), index=True)
    state: Mapped[JobState] = mapped_column(String, default="queued", index=True)
    message: Mapped[str] = mapped_column(default="")
    attempts: Mapped[int] = mapped_column(default=0)
    leased_until: Mapped[datetime | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
