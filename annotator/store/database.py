"""Opening a database, bringing it up to date, and sessions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from annotator.discourse.errors import InputError
from annotator.resources import MIGRATIONS
from annotator.store import versions
from annotator.store.engines import log_of, open_engine, version_in, version_of_file
from annotator.store.models import Base
from annotator.store.turns import Turns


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
        self._turns = Turns(log_of(place) if isinstance(place, Path) else None)
        try:
            self._migrate(place)
        except (DBAPIError, InputError) as error:
            self.close()
            raise InputError(f"{self.name}: {self.explain(error)}") from error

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

    def explain(self, error: Exception) -> str:
        """One line on why the database cannot be used, with no statement and no password."""
        cause = str(getattr(error, "orig", error)).partition("\n")[0].rpartition("failed: ")[2]
        if self.engine.dialect.name == "sqlite" or not isinstance(error, DBAPIError):
            return f"{cause}; the disk may be full" if cause == "disk I/O error" else cause
        return (
            f"{' '.join(cause.removeprefix('FATAL:').split())}; check that PostgreSQL is running, "
            "and that the URL names a database that its user owns (`createdb` makes one)"
        )

    def _before_migration(self, version: str) -> None:
        """A subclass may keep a copy of the data as it is at `version`. It can read, but not write."""

    def _migrate(self, place: Path | str) -> None:
        if isinstance(place, Path):
            version = version_of_file(place)
        else:
            with self.engine.connect() as connection:
                version = version_in(connection)
        if _is_current(version):
            return
        with self._writer.begin() as connection:
            # Another process may have done it while this one waited for the lock.
            version = version_in(connection)
            if version is None:
                _create(connection)
            elif not _is_current(version):
                self._before_migration(version)
                upgrade(connection)


def upgrade(connection: Connection, version: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, version)


def _is_current(version: str | None) -> bool:
    known = versions.known()
    if version is not None and version not in known:
        raise InputError("it was made by a newer version of webdp; upgrade webdp to open it")
    return version == known[-1]


def _create(connection: Connection) -> None:
    """The tables that the migrations would make, without the time that Alembic takes to load."""
    key = PrimaryKeyConstraint("version_num", name="alembic_version_pkc")
    stamp = Table(versions.TABLE, MetaData(), Column("version_num", String(32)), key)
    Base.metadata.create_all(connection, checkfirst=False)
    stamp.create(connection, checkfirst=True)
    connection.execute(stamp.insert().values(version_num=versions.known()[-1]))
