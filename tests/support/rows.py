"""SQLite files, read without webdp."""

import sqlite3
from collections import Counter
from contextlib import closing


def run(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def rows_of(path, like=None):
    """Every table's rows; or, of the tables and columns that `like` has."""
    found = {}
    for (table,) in run(like or path, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        if table not in ("alembic_version", "sqlite_sequence"):
            names = sorted(f"[{row[1]}]" for row in run(like or path, f"PRAGMA table_info({table})"))
            found[table] = Counter(run(path, f"SELECT {', '.join(names)} FROM {table}"))
    return found
