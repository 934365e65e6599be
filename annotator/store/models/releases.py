"""What has been published."""

from datetime import datetime

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from annotator.store.models.base import Base, now


class Release(Base):
    """An export that is kept as the zip that was made of it, so that no later code can change it."""

    __tablename__ = "releases"
    __table_args__ = (UniqueConstraint("project_id", "name_key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    name: Mapped[str]
    name_key: Mapped[str | None]
    """None until all its parts are stored."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    format: Mapped[str]
    documents: Mapped[int]
    with_pages: Mapped[bool]
    sha256: Mapped[str]


class ReleasePart(Base):
    """A stretch of a release's zip, short enough to store without keeping annotators waiting."""

    __tablename__ = "release_parts"

    release_id: Mapped[int] = mapped_column(ForeignKey("releases.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    data: Mapped[bytes]
