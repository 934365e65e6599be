"""What reports and search keep of submissions. All of it can be made again."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.store.models.base import Base


class OfTree:
    """A submitted revision's key. For the blocks that a page starts with, the last two are 0."""

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True)
    annotation_id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)


class StoredOutline(OfTree, Base):
    __tablename__ = "outlines"

    outline: Mapped[bytes]


class Sieve(OfTree, Base):
    """What a search reads of every outline. It has a table of its own so that there is little to read."""

    __tablename__ = "sieves"

    shapes: Mapped[str]
    signature: Mapped[bytes]


class Parse(OfTree, Base):
    """A parser's tree for a submission's blocks."""

    __tablename__ = "parses"

    parser: Mapped[str] = mapped_column(primary_key=True, sort_order=1)
    """The hash of its weights."""
    outline: Mapped[bytes | None]
    """None if it was trained on the page."""
