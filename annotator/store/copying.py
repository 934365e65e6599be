"""Copying every row between SQLite and PostgreSQL. Tables are reflected, so any version's will do."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    MetaData,
    String,
    Table,
    Text,
    cast,
    column,
    func,
    select,
    table,
)

from annotator.discourse.errors import InputError
from annotator.store import versions
from annotator.store.database import upgrade
from annotator.store.engines import version_in

_ROWS, _LARGE_ROWS = 200, 8


class Tally(NamedTuple):
    rows: int
    digest: int
    """Of the values, in any order of rows."""


def tables_of(connection: Connection) -> MetaData:
    found = MetaData()
    found.reflect(connection)
    return found


def copy_all(source: Connection, target: Connection) -> None:
    """Make webdp's tables in a database that has none, and fill them.

    Each table is read back and compared. Both connections must be in a transaction.
    """
    version, given = version_in(source), tables_of(source)
    if version is None:
        raise InputError(versions.NOT_OURS)
    others = set(tables_of(target).tables)
    if version in versions.known():
        upgrade(target, version)
    else:
        _make_like(given, target)
    made = [one for one in tables_of(target).sorted_tables if one.name not in others]
    check_has(given, made)
    for one in made:
        _copy(given.tables[one.name], source, one, target)


def check_has(found: MetaData, wanted: Iterable[Table]) -> None:
    for one in wanted:
        if one.name not in found.tables or set(one.c.keys()) - set(found.tables[one.name].c.keys()):
            raise InputError(f"it is damaged (it lacks the table {one.name}, or a column of it)")


def _make_like(given: MetaData, target: Connection) -> None:
    """For a newer version's tables, whose migrations are not here."""
    like = MetaData()
    for original in given.sorted_tables:
        for field in original.to_metadata(like).columns:
            field.type = Text() if isinstance(field.type, String) else field.type.as_generic()
            field.server_default = None
    like.create_all(target)


def _copy(given: Table, source: Connection, made: Table, target: Connection) -> None:
    names = made.columns.keys()
    # JSON goes as its text, so that it stays the same to the letter, and NULL does not become null.
    insert = table(made.name, *(column(c.name, None if _is_json(c) else c.type) for c in made.c)).insert()
    target.execute(made.delete())
    sent = Tally(0, 0)
    for lot in _lots(source, given, names):
        target.execute(insert, [dict(zip(names, row, strict=True)) for row in lot])
        sent = _with(sent, lot)
    arrived = Tally(0, 0)
    for lot in _lots(target, made, names):
        arrived = _with(arrived, lot)
    if arrived != sent:
        raise InputError(f"the copy of the table {made.name} differs from the original")
    if target.dialect.name == "postgresql" and (key := made.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(made.name, key.name)
        target.execute(select(func.setval(sequence, func.coalesce(func.max(key), 0) + 1, False)))


def _lots(connection: Connection, of: Table, names: list[str]) -> Iterator[list[list[Any]]]:
    fields = [cast(of.c[name], Text) if _is_json(of.c[name]) else of.c[name] for name in names]
    size = _LARGE_ROWS if "data" in names else _ROWS
    query = select(*fields).order_by(*of.primary_key).execution_options(yield_per=size)
    with connection.execute(query) as result:
        for lot in result.partitions():
            yield [[_storable(value) for value in row] for row in lot]


def _storable(value: object) -> object:
    """PostgreSQL's text cannot hold NUL."""
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value


def _is_json(field: Column[Any]) -> bool:
    return isinstance(field.type, JSON)


def _with(tally: Tally, lot: list[list[Any]]) -> Tally:
    digests = (int.from_bytes(hashlib.sha256(msgspec.msgpack.encode(row)).digest()) for row in lot)
    return Tally(tally.rows + len(lot), tally.digest + sum(digests))
