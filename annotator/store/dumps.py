"""A whole PostgreSQL database: reading it into an SQLite file, and replacing it with one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from annotator.discourse.errors import InputError
from annotator.store import copying, files, versions
from annotator.store.engines import open_engine, version_in
from annotator.store.models import Base

_OTHERS = text(
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()"
)


@contextmanager
def transaction(place: Path | str, *, writes: bool = False) -> Iterator[Connection]:
    engine = open_engine(place)
    try:
        with engine.execution_options(writes=writes).begin() as connection:
            yield connection
    finally:
        engine.dispose()


@contextmanager
def alone_with(url: str) -> Iterator[Connection]:
    """One transaction with the write lock. Refuses if a server or a worker is connected."""
    with transaction(url, writes=True) as connection:
        _refuse_company(connection)
        yield connection


def _refuse_company(connection: Connection) -> None:
    deadline = time.monotonic() + files.PATIENCE_SECONDS
    while connection.scalar(_OTHERS):
        if time.monotonic() > deadline:
            raise InputError(files.IN_USE)
        time.sleep(0.1)
        connection.execute(text("SELECT pg_stat_clear_snapshot()"))


def size_of(connection: Connection) -> int:
    query = "SELECT coalesce(sum(pg_total_relation_size(relid)), 0) FROM pg_stat_user_tables"
    return int(connection.scalar(text(f"{query} WHERE schemaname = current_schema()")))


def is_unused(connection: Connection) -> bool:
    """It has no tables, or only those that starting webdp made, with no person and no project."""
    tables = set(inspect(connection).get_table_names())
    if not tables >= {"users", "projects", versions.TABLE}:
        return not tables
    is_used = connection.scalar(text("SELECT EXISTS (SELECT FROM users) OR EXISTS (SELECT FROM projects)"))
    return not is_used and tables <= {*Base.metadata.tables, versions.TABLE}


def copy(connection: Connection, empty: Path) -> None:
    with transaction(empty, writes=True) as target:
        copying.copy_all(connection, target)
    with files.connect(empty) as made:
        made.execute("PRAGMA journal_mode=DELETE")


def replace(connection: Connection, file: Path) -> None:
    """Drop webdp's tables, and put the file's in their place."""
    version, found = version_in(connection), copying.tables_of(connection)
    ours = {*Base.metadata.tables, versions.TABLE} if version in versions.known() else set(found.tables)
    if version is not None:
        found.drop_all(connection, [table for table in found.sorted_tables if table.name in ours])
    with transaction(file) as source:
        copying.copy_all(source, connection)
    connection.execute(text(f"ANALYZE {', '.join(copying.tables_of(connection).tables)}"))
