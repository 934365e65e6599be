"""What all tables share, and the two that belong to nothing else."""

import zlib
from datetime import UTC, datetime
from typing import Any

import msgspec
from sqlalchemy import (
    Dialect,
    LargeBinary,
    MetaData,
    TypeDecorator,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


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
