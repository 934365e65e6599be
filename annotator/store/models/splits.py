"""How a project's pages are drawn into splits."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.store.models.base import Base


class SplitPlan(Base):
    """What the lead asked for at the latest draw. Pages that are added later follow it."""

    __tablename__ = "split_plans"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    train: Mapped[float]
    """Only the ratio of this, `dev` and `test` matters."""
    dev: Mapped[float]
    test: Mapped[float]
    seed: Mapped[int]
    keeps_sources: Mapped[bool]
    keeps_duplicates: Mapped[bool]


class Signature(Base):
    """The MinHash of a page's text. It is made when it is first needed, and can be made again."""

    __tablename__ = "signatures"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)
    hashes: Mapped[bytes]
