"""Opening a database, bringing it up to date, and sessions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table
from sqlalchemy.orm import Session

from annotator.resources import MIGRATIONS
from annotator.store import files, versions
from annotator.store.engines import open_engine, version_in
from annotator.store.models import Base
from annotator.store.turns import Turns


class Database:
    def __init__(self, place: Path | str) -> None:
        """`place` is an SQLite file, or a PostgreSQL URL."""
        self.engine = open_engine(place)
        self._writer = self.engine.execution_options(writes=True)
        self._turns = Turns(files.log_of(place) if isinstance(place, Path) else None)
        try:
            self._migrate(place)
        except Exception:
            self.close()
            raise

    def read(self) -> Session:
        return Session(self.engine, expire_on_commit=False)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, on disk when the block ends. It holds the only write lock, so keep it short."""
        with (
            self._turns.take() as begun,
            Session(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            session.connection()
            begun()
            yield session

    def close(self) -> None:
        self.engine.dispose()

    def _before_migration(self, version: str) -> None:
        """A subclass may keep a copy of the data as it is at `version`. It can read, but not write."""

    def _migrate(self, place: Path | str) -> None:
        if isinstance(place, Path):
            version = files.peek_at_version(place)
        else:
            with self.engine.connect() as connection:
                version = version_in(connection)
        if versions.is_current(version):
            return
        with self._writer.begin() as connection:
            # Another process may have done it while this one waited for the lock.
            version = version_in(connection)
            if version is None:
                _create(connection)
            elif not versions.is_current(version):
                self._before_migration(version)
                upgrade(connection)


def upgrade(connection: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)


def _create(connection: Connection) -> None:
    """The tables that the migrations would make, without the time that Alembic takes to load."""
    key = PrimaryKeyConstraint("version_num", name="alembic_version_pkc")
    stamp = Table(versions.TABLE, MetaData(), Column("version_num", String(32)), key)
    Base.metadata.create_all(connection, checkfirst=False)
    stamp.create(connection, checkfirst=True)
    connection.execute(stamp.insert().values(version_num=versions.known()[-1]))
