"""Telling a full disk, or a database that is away, from a fault in the program."""

import errno
import sqlite3
from typing import Literal

from sqlalchemy.exc import OperationalError

Outage = Literal["full", "unwritable", "unreachable"]

ERRORS = (OperationalError, OSError)
"""What an outage may be raised as."""
MESSAGES: dict[Outage, str] = {
    "full": "The disk is full. Make room, and try again.",
    "unwritable": "The disk cannot be written to: it may be full. Check it, and try again.",
    "unreachable": "The database cannot be reached. Check that its server is running.",
}

_SQLITE: dict[int, Outage] = {sqlite3.SQLITE_FULL: "full", sqlite3.SQLITE_IOERR: "unwritable"}
_POSTGRESQL_FULL = "53100"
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
