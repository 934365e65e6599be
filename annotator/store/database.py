"""Opening a database, bringing it up to date, and sessions on it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import inspect, text
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from annotator.discourse.errors import InputError
from annotator.resources import MIGRATIONS
from annotator.store.engines import open_engine


class Database:
    def __init__(self, place: Path | str) -> None:
        """`place` is an SQLite file, or a PostgreSQL URL."""
        self.engine = open_engine(place)
        self.name = (
            str(place)
            if isinstance(place, Path)
            else str(self.engine.url.set(drivername="postgresql", query={}))
        )
        """For messages. It has no password."""
        self._writer = self.engine.execution_options(writes=True)
        # SQLite makes waiting writers sleep and try again, which starves some; a lock lets them queue.
        self._turn = threading.Lock()
        try:
            self._migrate()
        except (DatabaseError, InputError) as error:
            self.close()
            raise InputError(f"{self.name}: {getattr(error, 'orig', error)}") from error

    def read(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends. It holds the only write lock, so keep it short."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session

    def close(self) -> None:
        self.engine.dispose()

    def _before_migration(self, version: str) -> None:
        """A subclass may keep a copy of the data as it is at `version`."""

    def _migrate(self) -> None:
        known = sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("*.py"))
        with self.engine.connect() as connection:
            is_new = not inspect(connection).has_table("alembic_version")
            version = None if is_new else connection.scalar(text("SELECT version_num FROM alembic_version"))
        if version == known[-1]:
            return
        if version is not None and version not in known:
            raise InputError("it was made by a newer version of webdp; upgrade webdp to open it")

        if version is not None:
            self._before_migration(version)

        from alembic import command
        from alembic.config import Config

        with self._writer.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")
