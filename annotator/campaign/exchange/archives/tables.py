"""Which rows are a project's, and what shape they have in an archive. Both follow from the models."""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_type_hints

import msgspec
from sqlalchemy import Column, ColumnElement, Table, or_, select

from annotator.store.models import Base, derived

FORMAT, VERSION = "webdp-archive", 1
"""A new table, or a new column with a default, needs no new version. Any other change does."""
HEADER = "archive.json"

LEFT_OUT = {"guesses", "jobs", "links", "settings", "sign_outs", "signatures", "tokens"} | {
    mapper.class_.__tablename__
    for mapper in Base.registry.mappers
    if mapper.class_.__module__ == derived.__name__
}
"""The installation's own, and what can be made again."""
SHARED = {"users": ("id", "name"), "blobs": ("key", "data")}
"""Tables of which a project has the rows that it refers to, and the only columns that leave."""
LOOSE_IDS = {
    "projects": {"parser_id": "parsers"},
    "pages": {"ranked_by": "parsers"},
    "parsers": {"page_ids": "pages"},
}
"""Columns that hold ids, or lists of them, without being foreign keys, and the tables that they refer to."""


class Header(msgspec.Struct):
    format: str
    version: int
    tables: list[str] = []


def archived() -> list[Table]:
    """Each comes after those that it refers to."""
    owned = [table for table in projects_own() if table.name not in LEFT_OUT]
    return [*(Base.metadata.tables[name] for name in SHARED), *owned]


def projects_own() -> list[Table]:
    """The tables whose every row belongs to one project."""
    found = [Base.metadata.tables["projects"]]
    for table in Base.metadata.sorted_tables:
        if table not in found and any(key.column.table in found for key in table.foreign_keys):
            found.append(table)
    return found


def in_project(table: Table, project_id: int) -> ColumnElement[bool]:
    if table.name == "projects":
        return table.c.id == project_id
    if table.name in SHARED:
        return or_(*(key.column.in_(rows) for key, rows in _references(table, project_id)))
    keys = [key for key in table.foreign_keys if key.column.table in projects_own()]
    key = min(
        keys, key=lambda key: (key.parent.nullable, projects_own().index(key.column.table), key.parent.name)
    )
    return key.parent.in_(select(key.column).where(in_project(key.column.table, project_id)))


def columns_of(table: Table) -> list[Column[Any]]:
    return [column for column in table.columns if column.name in SHARED.get(table.name, (column.name,))]


def origin_of(column: Column[Any]) -> Column[Any]:
    """The column whose values a foreign key holds in the end."""
    key = next(iter(column.foreign_keys), None)
    return origin_of(key.column) if key else column


@cache
def row_type(table: Table) -> type[msgspec.Struct]:
    """It checks each value's type, and gives a column that an older archive lacks its default."""
    mapper = next(mapper for mapper in Base.registry.mappers if mapper.local_table is table)
    hints = get_type_hints(mapper.class_)
    fields = [
        (str(column.name), get_args(hints[mapper.get_property_by_column(column).key])[0], _default(column))
        for column in columns_of(table)
    ]
    return msgspec.defstruct(str(table.name), fields, kw_only=True, forbid_unknown_fields=True)


def _default(column: Column[Any]) -> Any:
    default: Any = column.default
    if default is not None and default.is_callable:
        return msgspec.field(default_factory=lambda: default.arg(None))
    return default.arg if default is not None else None if column.nullable else msgspec.NODEFAULT


def _references(shared: Table, project_id: int) -> Iterator[tuple[Any, Any]]:
    for table in archived():
        for key in table.foreign_keys:
            if key.column.table is shared:
                yield key, select(key.parent).where(in_project(table, project_id))
