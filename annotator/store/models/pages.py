"""Pages, as they were captured."""

from datetime import datetime

from sqlalchemy import (
    ForeignKey,
    Index,
    UniqueConstraint,
)
from sqlalchemy.orm import Mapped, mapped_column

from annotator.discourse.blocks import Block
from annotator.store.models.base import Base, Packed, now

_LISTED = ("split", "batch", "is_overlap", "removal", "block_count", "source", "title", "name", "url")


class Page(Base):
    __tablename__ = "pages"
    __table_args__ = (
        UniqueConstraint("project_id", "name_key", "split"),
        # Rows are long, so what lists filter and sort by is read from here.
        Index("ix_pages_listed", "project_id", "is_removed", "id", *_LISTED),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    name: Mapped[str]
    """The stem of its file in a dataset."""
    name_key: Mapped[str]
    split: Mapped[str | None]
    is_overlap: Mapped[bool] = mapped_column(default=False)
    """It was drawn to be labelled by several people."""
    batch: Mapped[str] = mapped_column(default="")
    """The name of the lot in which it was handed out."""
    title: Mapped[str]
    url: Mapped[str] = mapped_column(default="", index=True)
    source: Mapped[str] = mapped_column(default="")
    """The account on a shared host, else the domain."""
    was_live: Mapped[bool] = mapped_column(default=False)
    """It was fetched from its URL. A saved file only states one."""
    is_removed: Mapped[bool] = mapped_column(default=False)
    removal: Mapped[int | None]
    """The number of its latest removal, which the pages that were removed with it share."""
    added_at: Mapped[datetime] = mapped_column(default=now)
    fingerprint: Mapped[str] = mapped_column(index=True)
    """A hash of its main content, by which a duplicate is known."""
    block_count: Mapped[int]
    missing_pictures: Mapped[int] = mapped_column(default=0)
    html_key: Mapped[str | None] = mapped_column(ForeignKey("blobs.key"))
    """None, as is `layout_key`, for a document that was imported without its page."""
    layout_key: Mapped[str | None] = mapped_column(ForeignKey("blobs.key"))
    certainty: Mapped[float | None]
    """The mean confidence in its blocks of the parser `ranked_by`, which is 0 for the bundled one."""
    ranked_by: Mapped[int | None]
    imported_suggestions: Mapped[list[Block] | None] = mapped_column(Packed(list[Block]), deferred=True)
    """Another model's output, which annotators start from in place of `start`."""
    start: Mapped[list[Block]] = mapped_column(Packed(list[Block]), deferred=True)
    """The blocks that each annotator starts from."""


class Asset(Base):
    __tablename__ = "assets"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    blob_key: Mapped[str] = mapped_column(ForeignKey("blobs.key"))
