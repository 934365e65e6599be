"""The tables. A change here needs a migration in migrations/versions."""

import zlib
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec
from sqlalchemy import (
    JSON,
    Dialect,
    ForeignKey,
    LargeBinary,
    MetaData,
    String,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from annotator.discourse.blocks import Block
from annotator.discourse.schema import Schema

Role = Literal["lead", "annotator"]
Kind = Literal["work", "gold"]
JobState = Literal["queued", "running", "done", "skipped", "noted", "failed", "cancelled"]


def now() -> datetime:
    """Times are stored in UTC, with no zone."""
    return datetime.now(UTC).replace(tzinfo=None)


class Packed(TypeDecorator[Any]):
    """A msgspec value, stored as compressed JSON."""

    impl = LargeBinary
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else zlib.compress(msgspec.json.encode(value), 1)

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return None if value is None else msgspec.json.decode(zlib.decompress(value), type=self.shape)


class Base(DeclarativeBase):
    # SQLite can alter only constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )


class Setting(Base):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class Blob(Base):
    """A snapshot, layout, asset or upload, compressed and stored once."""

    __tablename__ = "blobs"

    key: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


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


class Project(Base):
    __tablename__ = "projects"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    schema: Mapped[Schema] = mapped_column(Packed(Schema))
    shows_suggestions: Mapped[bool] = mapped_column(default=True)
    is_demo: Mapped[bool] = mapped_column(default=False)
    learns: Mapped[bool] = mapped_column(default=True)
    trained_at: Mapped[int] = mapped_column(default=0)
    """How many pages had been submitted when it last trained."""
    parser_id: Mapped[int | None]
    """The trained parser that makes its suggestions, or None for the bundled one."""
    uncertain_first: Mapped[bool] = mapped_column(default=False)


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


class Membership(Base):
    __tablename__ = "memberships"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    role: Mapped[Role] = mapped_column(String)

    user: Mapped[User] = relationship(lazy="joined")


class Page(Base):
    __tablename__ = "pages"
    __table_args__ = (UniqueConstraint("project_id", "name_key", "split"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    name: Mapped[str]
    """The stem of its file in a dataset."""
    name_key: Mapped[str]
    split: Mapped[str | None]
    title: Mapped[str]
    url: Mapped[str] = mapped_column(default="", index=True)
    source: Mapped[str] = mapped_column(default="")
    """The account on a shared host, else the domain."""
    was_live: Mapped[bool] = mapped_column(default=False)
    """It was fetched from its URL. A saved file only states one."""
    is_removed: Mapped[bool] = mapped_column(default=False)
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


class Annotation(Base):
    """One person's blocks and edges for one page."""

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
    """The number of the revision that is scored and exported."""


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
