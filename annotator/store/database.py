"""Opening the SQLite file, bringing it up to date, and sessions on it."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from annotator.discourse.errors import InputError
from annotator.resources import MIGRATIONS

_BUSY_SECONDS = 60


class Database:
    def __init__(self, path: Path) -> None:
        self.engine = create_engine(
            URL.create("sqlite", database=str(path)), connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1
        )
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)
        self._writer = self.engine.execution_options(writes=True)
        # SQLite makes waiting writers sleep and try again, which starves some; a lock lets them queue.
        self._turn = threading.Lock()
        try:
            self._migrate()
        except (DatabaseError, InputError) as error:
            self.close()
            raise InputError(f"{path}: {getattr(error, 'orig', error)}") from error

    def read(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends. It holds the only write lock, so keep it short."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        known = sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("*.py"))
        with self.engine.connect() as connection:
            is_new = not inspect(connection).has_table("alembic_version")
            version = None if is_new else connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version == known[-1]:
            return
        if version is not None and version not in known:
            raise InputError("it was made by a newer version of webdp; upgrade webdp to open it")

        from alembic import command
        from alembic.config import Config

        with self._writer.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # Python's sqlite3 would begin transactions itself, and only at the first write.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    """A writer takes the lock at once: a reader that turns into one cannot wait for it, and fails."""
    connection.exec_driver_sql(
        "BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN"
    )
