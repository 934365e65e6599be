"""Connecting to PostgreSQL so that it holds, compares and orders values as SQLite does."""

from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Engine, Insert, create_engine, event
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg

from annotator.discourse.errors import InputError

# A machine that vanishes is given up in about 25 seconds, by either side, and the write lock with it.
_KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}
_CONNECTING = {"connect_timeout": 5, "tcp_user_timeout": 25_000, "application_name": "webdp", **_KEEPALIVES}
_SETTINGS = {
    "default_transaction_isolation": "read committed",
    "tcp_user_timeout": 25_000,
    "jit": "off",
    **{f"tcp_{name}": value for name, value in _KEEPALIVES.items()},
}
_TYPES = {"INTEGER": "BIGINT", "SERIAL": "BIGSERIAL", "VARCHAR": 'VARCHAR COLLATE "C"'}
# An entry of a B-tree holds 2,700 bytes at most, and a title or a URL may be longer.
_INDEXES = {
    "ix_pages_listed": "pages (project_id, is_removed, id)",
    "ix_pages_url": "pages USING hash (url)",
}


def engine_for(url: URL, lock_seconds: int) -> Engine:
    options = {name: value for name, value in _CONNECTING.items() if name not in url.query}
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        connect_args={**options, "client_encoding": "utf8"},
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=-1,
    )
    engine.dialect.ddl_compiler, engine.dialect.statement_compiler = _Tables, _Statements

    @event.listens_for(engine, "connect")
    def configure(connection: psycopg.Connection[Any], _: object) -> None:
        if connection.info.parameter_status("server_encoding") != "UTF8":
            connection.close()
            raise InputError("its encoding is not UTF8; make it with `createdb -E UTF8 -T template0`")
        connection.adapters.register_dumper(str, _Text)
        connection.adapters.register_loader("numeric", _Number)
        connection.server_cursor_factory = _Stream
        settings = {**_SETTINGS, "lock_timeout": f"{lock_seconds}s"}
        # Any other value already waits for the disk, and some wait for a standby too.
        if connection.execute("SHOW synchronous_commit").fetchone() == ("off",):
            settings["synchronous_commit"] = "on"
        connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in settings.items()))
        connection.commit()

    return engine


class _Tables(PGDDLCompiler):
    """Integers have 64 bits, and text is ordered by code point, whatever the server's locale."""

    def get_column_specification(self, column: Any, **options: Any) -> str:
        words = super().get_column_specification(column, **options).split(" ")  # type: ignore[no-untyped-call]
        return " ".join(_TYPES.get(word, word) for word in words)

    def visit_create_index(self, create: Any, **options: Any) -> str:  # type: ignore[override]
        if (name := create.element.name) in _INDEXES:
            return f"CREATE INDEX {name} ON {_INDEXES[name]}"
        return str(super().visit_create_index(create, **options))  # type: ignore[no-untyped-call]


class _Statements(PGCompiler_psycopg):
    def render_bind_cast(self, type_: Any, dbapi_type: Any, sqltext: str) -> str:
        """A number of any size can be looked for: uncast, it has the type that fits it."""
        cast = super().render_bind_cast(type_, dbapi_type, sqltext)  # type: ignore[no-untyped-call]
        return str(cast).replace("::INTEGER", "::BIGINT" if isinstance(self.statement, Insert) else "")


class _Stream(psycopg.ServerCursor[Any]):
    def __del__(self, _: Any = None, /) -> None:
        """One that is not read to its end is closed with its transaction, so there is nothing to warn of."""


class _Text(StrDumperUnknown):
    """PostgreSQL's text cannot hold NUL."""

    def dump(self, obj: str) -> Buffer | None:
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))


class _Number(Loader):
    """Sums and means, which would be Decimals."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return float(digits) if b"." in digits else int(digits)
