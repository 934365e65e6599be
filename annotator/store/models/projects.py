"""Projects, their members and their parsers."""

from datetime import datetime
from typing import Literal

from sqlalchemy import (
    JSON,
    ForeignKey,
    String,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from annotator.discourse.schema import Schema
from annotator.store.models.accounts import User
from annotator.store.models.base import Base, Packed, now

Role = Literal["lead", "adjudicator", "annotator"]


class Project(Base):
    __tablename__ = "projects"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    schema: Mapped[Schema] = mapped_column(Packed(Schema))
    shows_suggestions: Mapped[bool] = mapped_column(default=True)
    suggests_everywhere: Mapped[bool] = mapped_column(default=False)
    """On overlap pages and test pages too."""
    guideline: Mapped[str] = mapped_column(default="", deferred=True)
    """In Markdown."""
    is_demo: Mapped[bool] = mapped_column(default=False)
    learns: Mapped[bool] = mapped_column(default=True)
    trained_at: Mapped[int] = mapped_column(default=0)
    """How many pages had been submitted when it last trained."""
    parser_id: Mapped[int | None]
    """The trained parser that makes its suggestions, or None for the bundled one."""
    uncertain_first: Mapped[bool] = mapped_column(default=False)


class Membership(Base):
    __tablename__ = "memberships"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    role: Mapped[Role] = mapped_column(String)

    user: Mapped[User] = relationship(lazy="joined")


class TrainedParser(Base):
    """A parser that learned from a project's pages. Its scores are on the pages held out at the time."""

    __tablename__ = "parsers"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(default=now)
    weights_key: Mapped[str] = mapped_column(ForeignKey("blobs.key"))
    page_ids: Mapped[list[int]] = mapped_column(JSON)
    """The pages that it learned."""
    held_out: Mapped[int]
    uas: Mapped[float]
    las: Mapped[float]
    bundled_las: Mapped[float]
    rival_las: Mapped[float]
    """That of the parser that was in use."""
    file_name: Mapped[str | None]
    """Of one that a lead brought as a file. Nothing was held out for it, so it has no scores."""
