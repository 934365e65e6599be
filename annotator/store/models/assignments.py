"""Who is to label which page."""

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import Mapped, mapped_column

from annotator.store.models.annotations import Kind
from annotator.store.models.base import Base


class Assignment(Base):
    __tablename__ = "assignments"

    page_id: Mapped[int] = mapped_column(ForeignKey("pages.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    kind: Mapped[Kind] = mapped_column(String, default="work")
    """That of the annotation that it leads to."""
