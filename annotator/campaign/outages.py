"""Telling a full disk, or a database that is away, from a fault in the program."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from sqlalchemy.exc import DBAPIError, OperationalError

from annotator.discourse.errors import InputError, naming
from annotator.store.engines import name_of

Outage = Literal["full", "unwritable", "unreachable"]

ERRORS = (OperationalError, OSError)
"""What an outage may be raised as."""
MESSAGES: dict[Outage, str] = {
    "full": "The disk is full. Make room, and try again.",
    "unwritable": "The disk cannot be written to: it may be full. Check it, and try again.",
    "unreachable": "The database cannot be reached. Check that its server is running.",
}

_SQLITE: dict[int, Outage] = {sqlite3.SQLITE_FULL: "full", sqlite3.SQLITE_IOERR: "unwritable"}
_POSTGRESQL_FULL, _POSTGRESQL_FORBIDDEN = "53100", "42501"
_POSTGRESQL_AWAY = ("08", "57P", "53300")
"""The connection failed, the server is stopping or starting, or it has too many clients."""


def behind(error: BaseException) -> Outage | None:
    if isinstance(error, OSError):
        return "full" if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    cause = error.orig if isinstance(error, OperationalError) else error
    if isinstance(cause, sqlite3.Error):
        return _SQLITE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if not isinstance(error, OperationalError):
        return None
    # A server that did not answer gave no code.
    code = getattr(cause, "sqlstate", None) or "08"
    if code == _POSTGRESQL_FULL:
        return "full"
    return "unreachable" if code.startswith(_POSTGRESQL_AWAY) else None


def explain(error: Exception) -> str:
    """One line on why the database cannot be used, with no statement and no password."""
    cause, outage = getattr(error, "orig", error), behind(error)
    line = str(cause).partition("\n")[0]
    if outage == "unreachable" or getattr(cause, "sqlstate", None) == _POSTGRESQL_FORBIDDEN:
        return (
            f"{line.rpartition('failed: ')[2].removeprefix('FATAL:').strip()}; check that PostgreSQL is "
            "running, and that the URL names a database that its user owns (`createdb` makes one)"
        )
    return f"{line}. {MESSAGES[outage].removesuffix('.')}" if outage else line


@contextmanager
def blaming(place: Path | str) -> Iterator[None]:
    """Turn any failure into one line that names the file or the database."""
    with naming(name_of(place)):
        try:
            yield
        except (sqlite3.DatabaseError, DBAPIError) as error:
            raise InputError(explain(error)) from error
