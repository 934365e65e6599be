"""SQLite files as they are: nothing here migrates one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from annotator.discourse.errors import InputError
from annotator.store import versions

IN_USE = "it is in use. Stop `webdp serve` and every `webdp worker`, and try again"
BUSY_SECONDS = 60
"""How long a writer waits for the lock."""
PATIENCE_SECONDS = 2
"""How long a process that is ending may take to let go of a database."""

_OURS = {versions.TABLE, "projects", "pages", "annotations", "revisions"}
_HEADER = b"SQLite format 3\0"


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def log_of(path: Path) -> Path:
    return beside(path, "-wal")


def connect(path: Path, mode: str = "rw", timeout: float = BUSY_SECONDS) -> closing[sqlite3.Connection]:
    """It makes no file. "ro" is for one that nobody is writing to, and changes nothing of it."""
    # A reader of a file in WAL mode would leave -wal and -shm files behind.
    frozen = "&immutable=1" if mode == "ro" and not log_of(path).exists() else ""
    address = f"{path.absolute().as_uri()}?mode={mode}{frozen}"
    return closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=timeout))


@contextmanager
def alone_with(path: Path) -> Iterator[sqlite3.Connection]:
    """Refuses if anything has the database open, even idly, and keeps all else out meanwhile."""
    with connect(path, timeout=PATIENCE_SECONDS) as connection:
        try:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise InputError(IN_USE) from error
            raise
        yield connection


def copy(connection: sqlite3.Connection, empty: Path) -> None:
    """The data as it is at one moment. Writers do not wait for it. The same data gives the same bytes."""
    connection.execute("VACUUM INTO ?", [str(empty.absolute())])


def size_of(connection: sqlite3.Connection) -> int:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(connection.execute(query).fetchone()[0])


def version_of(connection: sqlite3.Connection) -> str:
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    row = tables >= _OURS and connection.execute(versions.QUERY).fetchone()
    if not row:
        raise InputError(versions.NOT_OURS)
    return str(row[0])


def peek_at_version(path: Path) -> str | None:
    """It changes no byte of the file, as an engine would by starting a log or by folding one in."""
    with suppress(sqlite3.Error), connect(path, "ro" if log_of(path).exists() else "rw") as connection:
        return next((version for (version,) in connection.execute(versions.QUERY)), None)
    return None


def check(connection: sqlite3.Connection) -> None:
    """Reads all of it."""
    (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise InputError(f"it is damaged ({verdict.splitlines()[-1]})")
    if orphan := connection.execute("PRAGMA foreign_key_check").fetchone():
        raise InputError(f"it is damaged (a row of {orphan[0]} refers to a missing row of {orphan[2]})")


def is_backup(path: Path) -> bool:
    """Whether it is ours, and no server has worked on it: that would have put it in WAL mode."""
    with path.open("rb") as file:
        start = file.read(20)
    if not start.startswith(_HEADER) or start[18:] != b"\1\1":
        return False
    try:
        with connect(path, "ro") as connection:
            version_of(connection)
    except (InputError, sqlite3.DatabaseError):
        return False
    return True
