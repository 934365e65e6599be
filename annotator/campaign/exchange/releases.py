"""Named releases: exports that are made once, and kept byte for byte."""

import hashlib
import zipfile
import zlib
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import msgspec
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.campaign.exchange import exporting, release_files
from annotator.campaign.exchange.exporting import Wishes
from annotator.campaign.exchange.standing import Summary
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.formats import folders
from annotator.store.models import now
from annotator.store.models.releases import Release, ReleasePart

_PART_BYTES = 2**20


class Listed(msgspec.Struct):
    id: int
    name: str
    created_at: datetime
    format: str
    documents: int
    with_pages: bool
    sha256: str
    """Of its zip."""
    size: int


def listing(session: Session, project_id: int) -> list[Listed]:
    """The latest first."""
    size = select(func.sum(func.length(ReleasePart.data))).where(ReleasePart.release_id == Release.id)
    columns = [getattr(Release, name) for name in Listed.__struct_fields__[:-1]]
    query = select(*columns, func.coalesce(size.scalar_subquery(), 0).label("size")).filter_by(
        project_id=project_id
    )
    rows = session.execute(query.where(Release.name_key.is_not(None)).order_by(Release.id.desc()))
    return [msgspec.convert(row, Listed, from_attributes=True) for row in rows]


def named(session: Session, project_id: int, name: str) -> Listed:
    if release := _find(session, project_id, name):
        return release
    raise InputError("There is no release called “{name}”.", name=name)


def make(workspace: Workspace, project_id: int, name: str, wishes: Wishes) -> Summary:
    """It is of the project as it stood at one moment, and people go on working meanwhile."""
    name, moment = names.tidy(name), now()
    with TemporaryFile() as packed:
        with workspace.read() as session, exporting.zipped(packed) as folder:
            _check_free(session, project_id, name)
            summary = release_files.write(session, project_id, folder, name, moment, wishes)
        packed.seek(0)
        release = Release(
            project_id=project_id,
            name=name,
            created_at=moment,
            format=wishes.format,
            documents=summary.documents,
            with_pages=wishes.with_pages,
            sha256=hashlib.file_digest(packed, "sha256").hexdigest(),
        )
        packed.seek(0)
        _store(workspace, release, packed)
    return summary


def write_zip(session: Session, release: Listed, out: IO[bytes]) -> None:
    parts = select(ReleasePart.data).filter_by(release_id=release.id).order_by(ReleasePart.number)
    digest = hashlib.sha256()
    for part in session.scalars(parts.execution_options(yield_per=1)):
        digest.update(part)
        out.write(part)
    if digest.hexdigest() != release.sha256:
        raise _damaged(release)


def export(session: Session, release: Listed, folder: Path) -> None:
    with folders.replacing(folder) as staged, TemporaryFile() as packed:
        write_zip(session, release, packed)
        try:
            with zipfile.ZipFile(packed) as archive:
                archive.extractall(staged)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise _damaged(release) from error


def remove(session: Session, project_id: int, name: str) -> None:
    """For good, as when a release turns out to hold what must not be kept."""
    _delete(session, named(session, project_id, name).id)


def _store(workspace: Workspace, release: Release, packed: IO[bytes]) -> None:
    with workspace.write() as session:
        session.add(release)
    try:
        for number, data in enumerate(iter(partial(packed.read, _PART_BYTES), b"")):
            with workspace.write() as session:
                session.add(ReleasePart(release_id=release.id, number=number, data=data))
        with workspace.write() as session:
            _check_free(session, release.project_id, release.name)
            session.get_one(Release, release.id).name_key = names.key(release.name)
    except BaseException:
        with workspace.write() as session:
            _delete(session, release.id)
        raise


def _delete(session: Session, release_id: int) -> None:
    session.execute(delete(ReleasePart).filter_by(release_id=release_id))
    session.execute(delete(Release).filter_by(id=release_id))


def _find(session: Session, project_id: int, name: str) -> Listed | None:
    return next((one for one in listing(session, project_id) if names.key(one.name) == names.key(name)), None)


def _check_free(session: Session, project_id: int, name: str) -> None:
    if _find(session, project_id, name):
        raise InputError(
            "There is already a release called “{name}”, and a release never changes.", name=name
        )


def _damaged(release: Listed) -> InputError:
    return InputError("The release “{name}” is damaged. Restore it from a backup.", name=release.name)
