"""Writing an archive."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import msgspec
from sqlalchemy import LargeBinary, Table, select, type_coerce
from sqlalchemy.orm import Session

from annotator.campaign.exchange.archives import tables
from annotator.campaign.exchange.labellings import DAMAGE
from annotator.capture.sources import file_name
from annotator.discourse.wording import numbered
from annotator.formats.folders import zip_member
from annotator.store.models import Annotation, Page, Project
from annotator.store.models.base import Packed

_NOTICE = """\
NOT FOR PUBLISHING

This is a whole project of the WebDP annotator: its saved pages, and its people's names, drafts and notes.
It has no passwords or sign-in links. `webdp import FILE` makes a new project of it.
"""


def file_in(session: Session, project_id: int, folder: Path) -> Path:
    """A name for the project's archive that no file in the folder has."""
    stems = numbered(f"{file_name(session.get_one(Project, project_id).name)}-archive")
    return next(path for stem in stems if not (path := folder / f"{stem}.zip").exists())


def write(session: Session, project_id: int, out: IO[bytes]) -> list[str]:
    """Returns the names of the pages whose stored blocks could not all be read. Those go in empty."""
    damaged: list[str] = []
    header = tables.Header(tables.FORMAT, tables.VERSION, [str(table.name) for table in tables.archived()])
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr(zip_member(tables.HEADER), msgspec.json.encode(header))
        archive.writestr(zip_member("README.txt"), _NOTICE)
        for table in tables.archived():
            with archive.open(zip_member(f"{table.name}.jsonl"), "w", force_zip64=True) as file:
                for row in _rows(session, table, project_id, damaged):
                    file.write(msgspec.json.encode(row) + b"\n")
    return list(dict.fromkeys(damaged))


def _rows(session: Session, table: Table, project_id: int, damaged: list[str]) -> Iterator[dict[str, Any]]:
    columns, dialect = tables.columns_of(table), session.get_bind().dialect
    packed = {column.name: column.type for column in columns if isinstance(column.type, Packed)}
    raw = [type_coerce(c, LargeBinary).label(c.name) if c.name in packed else c for c in columns]
    query = select(*raw).where(tables.in_project(table, project_id)).order_by(*table.primary_key)
    for found in session.execute(
        query.execution_options(yield_per=1 if "data" in table.c else 100)
    ).mappings():
        row = {str(name): value for name, value in found.items()}
        for name, kind in packed.items():
            try:
                row[name] = kind.process_result_value(row[name], dialect)
            except DAMAGE:
                row[name] = []
                owner = select(Page.name).join(Annotation).where(Annotation.id == row.get("annotation_id"))
                damaged.append(row.get("name") or session.scalar(owner) or str(table.name))
        yield row
