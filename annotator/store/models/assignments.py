"""Who is to label which page, and the practice that comes first."""

from typing import Literal

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from annotator.store.models.annotations import Kind
from annotator.store.models.base import Base

Pass = Literal["by score", "by lead", "exempt"]


class Assignment(Base):
    __tablename__ = "assignments"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    kind: Mapped[Kind] = mapped_column(String, default="work")
    """That of the annotation that it leads to."""
    position: Mapped[int] = mapped_column(default=0)
    """For work, its order in the queue. For a check, how many pages come first. For practice, the round."""


class BatchDraw(Base):
    """The seed with which pages were handed out. Several draws may go by one batch's name."""

    __tablename__ = "batch_draws"

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"))
    batch: Mapped[str]
    seed: Mapped[int]


class Handout(Base):
    """A page that a person was given but is not assigned. They may have it open, so they can still save."""

    __tablename__ = "handouts"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    kind: Mapped[Kind] = mapped_column(String, default="work")


class Standard(Base):
    """What a project asks of its annotators."""

    __tablename__ = "standards"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    pass_mark: Mapped[float]
    """Overall LAS against gold, in percent."""
    check_every: Mapped[int]
    """One page in this many is a gold check, or none if it is 0."""


class PracticePage(Base):
    """A gold page of the first round of practice."""

    __tablename__ = "practice_pages"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)


class Trainee(Base):
    __tablename__ = "trainees"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    round: Mapped[int] = mapped_column(default=0)
    passed: Mapped[Pass | None] = mapped_column(String)
