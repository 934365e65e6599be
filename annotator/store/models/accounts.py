"""People, and their ways in."""

from datetime import datetime

from sqlalchemy import (
    JSON,
    ForeignKey,
)
from sqlalchemy.orm import Mapped, mapped_column, relationship

from annotator.store.models.base import Base


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    """The name as it is compared."""
    password_hash: Mapped[str | None]
    sign_in_key: Mapped[str] = mapped_column(unique=True)
    """What their cookie holds. A new one signs them out everywhere."""
    is_owner: Mapped[bool] = mapped_column(default=False)
    """An owner makes projects, and leads them all."""
    keys: Mapped[dict[str, str]] = mapped_column(JSON, default=dict)
    """The editor's keys that they have changed, by command."""
    is_new: Mapped[bool] = mapped_column(default=True)
    """The editor still offers them its tour."""


class Link(Base):
    """A link that sets a user's password, makes the first owner (no user), or signs the demo's guest in."""

    __tablename__ = "links"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    signs_in: Mapped[bool] = mapped_column(default=False)
    expires_at: Mapped[datetime]

    user: Mapped[User | None] = relationship(lazy="joined")


class Guess(Base):
    """A recent try of a password that was wrong, or is still being checked."""

    __tablename__ = "guesses"

    id: Mapped[int] = mapped_column(primary_key=True)
    target: Mapped[str]
    """A hash, since people type passwords into the field for names."""
    made_at: Mapped[datetime]


class SignOut(Base):
    """A session that has ended, so that a copy of its cookie opens nothing."""

    __tablename__ = "sign_outs"

    visit: Mapped[str] = mapped_column(primary_key=True)
