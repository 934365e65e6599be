"""What differs between SQLite and PostgreSQL: connecting, taking the one write lock, and the clock."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from time import monotonic, sleep

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select, text
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

from annotator.discourse.errors import InputError
from annotator.store import files, versions
from annotator.store.models import now

_WRITE_LOCK, _CHORES_LOCK = 0x77656264, 0x77656265


def open_engine(place: Path | str) -> Engine:
    """For an SQLite file, or a PostgreSQL URL. With the option `writes`, a transaction has the write lock."""
    return _sqlite(place) if isinstance(place, Path) else _postgresql(place)


def name_of(place: Path | str) -> str:
    """For messages. It has no password."""
    return str(place if isinstance(place, Path) else _url_of(place).set(drivername="postgresql", query={}))


def version_in(connection: Connection) -> str | None:
    """The last migration that the database has had, or None if it is new."""
    has_tables = connection.dialect.has_table(connection, versions.TABLE)
    return connection.scalar(text(versions.QUERY)) if has_tables else None


def shared_time(session: Session) -> datetime:
    """The time that all machines agree on, whatever their own clocks say."""
    if session.get_bind().dialect.name == "sqlite":
        return now()
    time: datetime = session.scalars(select(func.timezone("UTC", func.clock_timestamp()))).one()
    return time


@contextmanager
def chores_turn(engine: Engine) -> Iterator[bool]:
    """Whether this process alone is at the scheduled work. One that dies loses its turn at once."""
    if engine.dialect.name == "sqlite":
        yield True
        return
    with engine.connect() as connection:
        yield bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_CHORES_LOCK))))


def _sqlite(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": files.BUSY_SECONDS}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # Python's sqlite3 would begin transactions itself, and only at the first write.
        connection.isolation_level = None
        _start_log(connection)
        for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        """A writer takes the lock at once: a reader that turns into one cannot wait for it, and fails."""
        connection.exec_driver_sql("BEGIN IMMEDIATE" if _writes(connection) else "BEGIN")

    return engine


def _start_log(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this takes in a new file."""
    deadline = monotonic() + files.BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or monotonic() > deadline:
                raise
            sleep(0.01)


def _url_of(address: str) -> URL:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    # An @ further on is the rest of a password, which messages would show.
    if not url or url.get_backend_name() not in ("postgresql", "postgres") or "@" in (url.host or ""):
        raise InputError(
            "A database's URL is like postgresql://user:password@host/name, with %40 for a password's @."
        )
    return url


def _postgresql(address: str) -> Engine:
    url = _url_of(address)
    try:
        from annotator.store import postgresql
    except ImportError as error:
        raise InputError(
            "PostgreSQL's driver is not installed; run: pip install 'webdp-annotator[cluster]'"
        ) from error
    engine = postgresql.engine_for(url, files.BUSY_SECONDS)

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
