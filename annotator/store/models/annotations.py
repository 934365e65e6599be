"""People's work on pages."""

from datetime import datetime
from typing import Literal

from sqlalchemy import (
    ForeignKey,
    String,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from annotator.discourse.blocks import Block
from annotator.store.models.accounts import User
from annotator.store.models.base import Base, Packed, now

Kind = Literal["work", "gold", "practice", "check"]


class Annotation(Base):
    """One person's blocks and edges for one page. Besides gold, a person has at most one for a page."""

    __tablename__ = "annotations"
    __table_args__ = (UniqueConstraint("page_id", "author_id", "kind", "layer"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"))
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    kind: Mapped[Kind] = mapped_column(String, default="work")
    layer: Mapped[str] = mapped_column(default="blocks")
    assisted: Mapped[bool] = mapped_column(default=False)
    """Whether suggestions were shown at any time."""
    current: Mapped[int | None]
    """The number of the revision that the author sees."""
    submitted: Mapped[int | None]
    """The number of the revision that counts as their labelling."""
    blind: Mapped[int | None]
    """The submission that stood when they first had feedback. Agreement scores it in place of `submitted`."""
    return_note: Mapped[str | None]
    """Why it was returned, until it is submitted again."""
    seconds: Mapped[int] = mapped_column(default=0)
    """How long they were active in the editor."""
    suggested: Mapped[int] = mapped_column(default=0)
    """How many blocks of their submission began as suggestions."""
    changed: Mapped[int] = mapped_column(default=0)
    """How many of those they changed."""


class Revision(Base):
    """One save. Revisions are only ever added."""

    __tablename__ = "revisions"
    __table_args__ = (UniqueConstraint("annotation_id", "token"),)

    annotation_id: Mapped[int] = mapped_column(ForeignKey("annotations.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    based_on: Mapped[int | None]
    token: Mapped[str]
    """Chosen by the sender, so that a save that is sent twice is stored once."""
    is_stale: Mapped[bool] = mapped_column(default=False)
    """It was based on an old revision, so it was kept without becoming current."""
    supersedes: Mapped[int | None]
    """For a submission, the one that stood before it, and stands again if it is taken back."""
    remarks: Mapped[int] = mapped_column(default=0, index=True)
    """For a submission, how many of its blocks have a note or an unsure mark."""
    saved_at: Mapped[datetime] = mapped_column(default=now)
    tree: Mapped[list[Block] | None] = mapped_column(Packed(list[Block]), deferred=True)
    """For a submission, its standalone tree, so that reports need not load the page."""
    blocks: Mapped[list[Block]] = mapped_column(Packed(list[Block]), deferred=True)

    annotation: Mapped[Annotation] = relationship()


class Skip(Base):
    """A page that a person has put out of their queue. Their draft stays."""

    __tablename__ = "skips"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    reason: Mapped[str]

    user: Mapped[User] = relationship(lazy="joined")
