"""Opening an archive, which may be anything, and loading it as a new project."""

import hashlib
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import msgspec
from sqlalchemy import Table

from annotator.campaign import outages
from annotator.campaign.exchange.archives import soundness, tables
from annotator.campaign.exchange.archives.storing import Loaded, Row, store
from annotator.campaign.workspace import Workspace
from annotator.capture.limits import MEGABYTE
from annotator.capture.zips import ZIP_FAULTS
from annotator.discourse.errors import InputError

LARGEST_ROW = 300 * MEGABYTE
MOST_INFLATED = 200
"""A zip that unpacks to more than this many times its size is a trap."""
_LOT_ROWS, _LOT_BYTES = 500, 4 * MEGABYTE


def is_archive(file: Path | IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return tables.HEADER in archive.NameToInfo
    except (OSError, *ZIP_FAULTS):
        return False


def load(workspace: Workspace, file: IO[bytes], name: str | None = None) -> Loaded:
    """Make a new project, unless this very archive has made one. A refusal leaves nothing behind."""
    digest = hashlib.sha256()
    while piece := file.read(MEGABYTE):
        digest.update(piece)
    size = file.tell()
    if not is_archive(file):
        raise InputError("This is not a project's archive, or it is cut short.")
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_INFLATED * size + LARGEST_ROW:
                raise InputError("The archive unpacks to over {n} times its size.", n=MOST_INFLATED)
            present = _tables_in(archive)
            lots = ((table, lot) for table in present for lot in _lots(archive, table))
            return store(workspace, digest.hexdigest(), lots, name)
    except (OSError, *ZIP_FAULTS) as error:
        if outages.behind(error):
            raise
        raise InputError("The archive is damaged ({detail}).", detail=str(error)[:80]) from error


def _tables_in(archive: zipfile.ZipFile) -> list[Table]:
    with archive.open(tables.HEADER) as file:
        try:
            header = msgspec.json.decode(file.read(MEGABYTE), type=tables.Header)
        except msgspec.DecodeError:
            header = None
    if header is None or header.format != tables.FORMAT or "projects" not in header.tables:
        raise InputError("This is not a project's archive, or it is cut short.")
    if header.version > tables.VERSION or set(header.tables) - {table.name for table in tables.archived()}:
        raise _newer()
    if missing := [name for name in header.tables if f"{name}.jsonl" not in archive.NameToInfo]:
        raise InputError("The archive lacks {file}.", file=f"{missing[0]}.jsonl")
    return [table for table in tables.archived() if table.name in header.tables]


def _lots(archive: zipfile.ZipFile, table: Table) -> Iterator[list[Row]]:
    """A table's rows, checked, and few enough at a time for a short transaction."""
    decoder, name = msgspec.json.Decoder(tables.row_type(table)), f"{table.name}.jsonl"
    lot, size = list[Row](), 0
    with archive.open(name) as file:
        for number, line in enumerate(iter(lambda: file.readline(LARGEST_ROW), b""), 1):
            try:
                lot.append(_row(decoder, line))
            except msgspec.DecodeError as error:
                if "unknown field" in str(error):
                    raise _newer() from error
                raise InputError(
                    "The archive is damaged at line {n} of {file} ({detail}).",
                    n=number,
                    file=name,
                    detail=error,
                ) from error
            if (size := size + len(line)) > _LOT_BYTES or len(lot) >= _LOT_ROWS:
                yield lot
                lot, size = [], 0
    if lot:
        yield lot


def _row(decoder: msgspec.json.Decoder[msgspec.Struct], line: bytes) -> Row:
    if soundness.is_too_intricate(line):
        raise msgspec.ValidationError("Too many values")
    row = msgspec.structs.asdict(decoder.decode(line))
    if column := soundness.unfit_column(row):
        raise msgspec.ValidationError(f"Impossible value - at `$.{column}`")
    return row


def _newer() -> InputError:
    return InputError("The archive was made by a newer version of webdp. Upgrade webdp to import it.")
