"""What differs between SQLite and PostgreSQL: connecting, and taking the one write lock."""

import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from annotator.discourse.errors import InputError

_BUSY_SECONDS = 60
_WRITE_LOCK = 0x77656264


def open_engine(place: Path | str) -> Engine:
    """For an SQLite file, or a PostgreSQL URL. With the option `writes`, a transaction has the write lock."""
    return _sqlite(place) if isinstance(place, Path) else _postgresql(place)


def _sqlite(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # Python's sqlite3 would begin transactions itself, and only at the first write.
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        """A writer takes the lock at once: a reader that turns into one cannot wait for it, and fails."""
        connection.exec_driver_sql("BEGIN IMMEDIATE" if _writes(connection) else "BEGIN")

    return engine


def _postgresql(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("A database's URL is like postgresql://user:password@host/name.")
    engine = create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, max_overflow=-1)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        """As in SQLite, writers take turns, and a reader sees the data as it was when it began."""
        connection.exec_driver_sql(
            f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
            if _writes(connection)
            else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        )

    return engine


def _writes(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("writes"))
