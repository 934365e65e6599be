"""Putting other data in a database's place: a backup's, or the SQLite file's in PostgreSQL.

Both refuse while a server or worker runs, since those remember rows by their ids.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec
from sqlalchemy import Connection

from annotator.campaign.outages import blaming
from annotator.campaign.recovery import places
from annotator.campaign.workspace import DATABASE_FILE, MOVED_FILE, database_of
from annotator.discourse.errors import InputError, naming
from annotator.store import copying, dumps, files, versions
from annotator.store.database import Database
from annotator.store.engines import name_of
from annotator.store.models import Base


class Contents(msgspec.Struct):
    projects: int
    pages: int
    saves: int


class Placed(msgspec.Struct):
    contents: Contents
    database: str
    kept: Path | None = None
    """What was replaced, if there was anything."""


def restore(folder: Path, backup: Path) -> Placed:
    place = database_of(folder)
    with ExitStack() as cleanup:
        with blaming(backup):
            if not backup.is_file():
                raise InputError(
                    "it is a folder; give a backup's file" if backup.is_dir() else "no such file"
                )
            if isinstance(place, Path) and place.exists() and backup.samefile(place):
                raise InputError("that is the database itself")
            with files.connect(backup, "ro") as given:
                made, contents = cleanup.enter_context(_prepared(given, folder))
        with blaming(place):
            kept = _swap(place, made) if isinstance(place, Path) else _load(place, made, folder)
    if isinstance(place, Path):
        (folder / MOVED_FILE).unlink(missing_ok=True)
    return Placed(contents, name_of(place), kept)


def move(folder: Path, url: str) -> Placed:
    """Copy the folder's SQLite file into an unused PostgreSQL database: all of it, or nothing."""
    file, name = folder / DATABASE_FILE, name_of(url)
    with ExitStack() as cleanup:
        with blaming(url), dumps.transaction(url) as connection:
            _refuse_used(connection)
        with blaming(file):
            if not file.exists():
                raise InputError("there is no data here to move")
            if (folder / MOVED_FILE).exists():
                raise InputError(f"it has been moved already; to move it again, delete {MOVED_FILE}")
            live = cleanup.enter_context(files.alone_with(file))
            made, contents = cleanup.enter_context(_prepared(live, folder))
        with blaming(url), dumps.alone_with(url) as connection:
            _refuse_used(connection)
            dumps.replace(connection, made)
        with places.unfinished(folder, 0) as note:
            note.write_text(name, encoding="utf-8")
            places.settle(note, folder / MOVED_FILE)
    return Placed(contents, name)


def _refuse_used(connection: Connection) -> None:
    if not dumps.is_unused(connection):
        raise InputError("it is not empty. Make a new database with `createdb`, and give its URL")


@contextmanager
def _prepared(given: sqlite3.Connection, folder: Path) -> Iterator[tuple[Path, Contents]]:
    """A copy in the data folder, checked and migrated."""
    versions.refuse_newer(files.version_of(given))
    files.check(given)
    places.make_folder(folder)
    with places.unfinished(folder, files.size_of(given)) as made:
        files.copy(given, made)
        with closing(Database(made)) as database, database.engine.connect() as connection:
            copying.check_has(copying.tables_of(connection), Base.metadata.sorted_tables)
        with files.connect(made) as copy:
            tables = ("projects", "pages", "revisions")
            contents = Contents(
                *(copy.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in tables)
            )
        yield made, contents


def _swap(live: Path, made: Path) -> Path | None:
    """The old file is renamed and not read, so it is kept even if it is damaged."""
    log, kept = files.log_of(live), places.dated(live.parent, "replaced")
    kept_log, is_there = files.log_of(kept), live.exists()
    _give_to_owner(made, live if is_there else live.parent)
    if log.exists():
        # SQLite may discard the log of a damaged file as soon as it is opened.
        shutil.copy(log, kept_log)
    with ExitStack() as lock:
        try:
            with suppress(sqlite3.DatabaseError):
                connection = lock.enter_context(files.alone_with(live))
                # This takes the log in, and makes a process that is waiting for the old file fail.
                connection.execute("PRAGMA journal_mode=DELETE")
                if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                    kept_log.unlink(missing_ok=True)
        except InputError:
            kept_log.unlink(missing_ok=True)
            raise
        if os.name != "posix":
            lock.close()  # Windows renames no open file.
        if is_there:
            try:
                kept.hardlink_to(live)
            except OSError:
                live.rename(kept)
        for ending in ("-wal", "-shm", "-journal"):
            files.beside(live, ending).unlink(missing_ok=True)
        places.settle(made, live)
    return kept if is_there else kept_log if kept_log.exists() else None


def _give_to_owner(made: Path, model: Path) -> None:
    """Root may restore for the user whose server it is."""
    if os.name == "posix" and os.geteuid() == 0:
        os.chown(made, model.stat().st_uid, model.stat().st_gid)


def _load(url: str, made: Path, folder: Path) -> Path | None:
    kept = None
    with dumps.alone_with(url) as connection:
        if not dumps.is_unused(connection):
            with places.unfinished(folder, dumps.size_of(connection)) as copy:
                dumps.copy(connection, copy)
                with naming(folder):
                    places.settle(copy, kept := places.dated(folder, "replaced"))
        dumps.replace(connection, made)
    return kept
