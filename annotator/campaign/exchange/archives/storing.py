"""Storing an archive's rows under new ids. They can refer to nothing that was here before."""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from msgspec import Struct
from sqlalchemy import Table, bindparam, delete, insert, select, update
from sqlalchemy.exc import DataError, IntegrityError
from sqlalchemy.orm import Session

from annotator.campaign import names, people
from annotator.campaign.exchange.archives import soundness, tables
from annotator.campaign.workspace import Workspace
from annotator.capture.limits import DOWNLOAD_BYTES
from annotator.discourse.errors import InputError
from annotator.discourse.wording import numbered
from annotator.formats.dataset import SPLITS
from annotator.store.models import Annotation, Base, Blob, Page, Project, Revision, Setting, User

Row = dict[str, Any]
_ROOM_FOR_A_NUMBER = 74
_MOST_INFLATED_BLOBS = 100
_ASSET_NAME = re.compile(r"[0-9a-f]{32}\.[a-z0-9]{1,8}")


class Loaded(Struct):
    project_id: int
    name: str
    is_new: bool
    renamed: dict[str, str] = {}
    """The people whose names were taken here, and what they are called instead."""


def store(
    workspace: Workspace, digest: str, lots: Iterable[tuple[Table, list[Row]]], name: str | None
) -> Loaded:
    """It takes many short transactions, and undoes them if it fails, or was killed the time before."""
    loader = _Loader(digest, name)
    with workspace.write() as session:
        if done := _marked(session, f"archive {digest}"):
            return Loaded(done.id, done.name, is_new=False)
        loader.undo(session)
    try:
        for table, rows in lots:
            rows = list(map(loader.checked_blob, rows)) if table.name == "blobs" else rows
            with workspace.write() as session:
                loader.add(session, table, rows)
        with workspace.read() as session:
            loader.check(session)
        with workspace.write() as session:
            return loader.finish(session)
    except BaseException as error:
        with workspace.write() as session:
            loader.undo(session)
        if isinstance(error, IntegrityError | DataError | OverflowError):
            raise _inconsistent(table.name) from error
        raise


class _Loader:
    def __init__(self, digest: str, name: str | None) -> None:
        self._digest, self._name, self._unfinished = digest, name, f"unfinished archive {digest}"
        self._ids: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        """By table, the new key of each row."""
        self._loose: defaultdict[tuple[Table, str], list[tuple[int, Any]]] = defaultdict(list)
        self._renamed: dict[str, str] = {}
        self._new_blobs: list[str] = []
        self._room = DOWNLOAD_BYTES
        """How much more the blobs may unpack to. They are compressed within the zip's own compression."""

    def checked_blob(self, row: Row) -> Row:
        """Its key is made afresh, or it could pose as another project's. A damaged one is kept as it is."""
        key = f"damaged:{hashlib.sha256(row['data']).hexdigest()}"
        with suppress(zlib.error):
            stream = zlib.decompressobj()
            body = stream.decompress(row["data"], DOWNLOAD_BYTES)
            if stream.unconsumed_tail:
                raise InputError("A file in the archive is over the limit of {n} MB.", n=DOWNLOAD_BYTES >> 20)
            self._room += _MOST_INFLATED_BLOBS * len(row["data"]) - len(body)
            if self._room < 0:
                raise InputError("The archive unpacks to over {n} times its size.", n=_MOST_INFLATED_BLOBS)
            key = hashlib.sha256(body).hexdigest() if stream.eof else key
        self._ids["blobs"][row["key"]] = key
        return {**row, "key": key}

    def add(self, session: Session, table: Table, rows: list[Row]) -> None:
        if table.name == "users":
            for row in rows:
                self._ids["users"][row["id"]] = self._new_user(session, names.tidy(row["name"])).id
        elif table.name == "blobs":
            by_key = {row["key"]: row for row in rows}
            for key in by_key.keys() - set(session.scalars(select(Blob.key).where(Blob.key.in_(by_key)))):
                session.execute(insert(table), by_key[key])
                self._new_blobs.append(key)
        else:
            self._add_own(session, table, rows)

    def check(self, session: Session) -> None:
        project = self._project(session)
        try:
            soundness.check_trees(session, project.id)
        except InputError as error:
            raise InputError("The archive is damaged ({detail}).", detail=str(error).rstrip(".")) from error

    def finish(self, session: Session) -> Loaded:
        project = self._project(session)
        for (table, column), values in self._loose.items():
            ids = self._ids[tables.LOOSE_IDS[table.name][column]]
            changes = [
                {
                    "row": row,
                    "new": [ids[n] for n in old if n in ids] if isinstance(old, list) else ids.get(old),
                }
                for row, old in values
            ]
            changing = update(table).where(table.c.id == bindparam("row"))
            session.execute(changing.values({column: bindparam("new")}), changes)
        for number in (Annotation.current, Annotation.submitted, Annotation.blind):
            there = select(Revision.number).filter_by(annotation_id=Annotation.id, number=number).exists()
            lost = select(Annotation.id).join(Page).filter_by(project_id=project.id)
            if session.scalar(lost.where(number.is_not(None), ~there).limit(1)):
                raise _inconsistent("revisions")
        session.execute(delete(Setting).filter_by(name=self._unfinished))
        session.merge(Setting(name=f"archive {self._digest}", value=str(project.id)))
        return Loaded(project.id, project.name, True, self._renamed)

    def undo(self, session: Session) -> None:
        if project := _marked(session, self._unfinished):
            for table in reversed(tables.projects_own()):
                session.execute(delete(table).where(tables.in_project(table, project.id)))
        session.execute(delete(Setting).filter_by(name=self._unfinished))
        for name, keys in (("users", self._ids["users"].values()), ("blobs", self._new_blobs)):
            (column,) = Base.metadata.tables[name].primary_key
            for key in keys:
                # Something else may have come to use it meanwhile.
                with suppress(IntegrityError), session.begin_nested():
                    session.execute(delete(column.table).where(column == key))

    def _project(self, session: Session) -> Project:
        if project := _marked(session, self._unfinished):
            return project
        raise _inconsistent("projects")

    def _add_own(self, session: Session, table: Table, rows: list[Row]) -> None:
        for row in rows:
            self._adapt(session, table, row)
        self._repoint(table, rows)
        if table.autoincrement_column is None:
            session.execute(insert(table), rows)
            return
        old = [row.pop("id") for row in rows]
        new = session.scalars(insert(table).returning(table.c.id, sort_by_parameter_order=True), rows).all()
        self._ids[table.name].update(zip(old, new, strict=True))
        for name in tables.LOOSE_IDS.get(table.name, ()):
            if held := [(row_id, row[name]) for row_id, row in zip(new, rows, strict=True) if row[name]]:
                self._loose[table, name] += held
        if table.name == "projects":
            if len(old) > 1 or _marked(session, self._unfinished):
                raise _inconsistent(table.name)
            session.add(Setting(name=self._unfinished, value=str(new[0])))

    def _repoint(self, table: Table, rows: list[Row]) -> None:
        for column in table.columns:
            origin = tables.origin_of(column)
            if origin is not column and origin.table.primary_key.columns.keys() == [origin.name]:
                try:
                    for row in (row for row in rows if row[column.name] is not None):
                        row[column.name] = self._ids[origin.table.name][row[column.name]]
                except KeyError:
                    raise _inconsistent(table.name) from None

    def _adapt(self, session: Session, table: Table, row: Row) -> None:
        if table.name == "projects":
            taken = set(map(names.key, session.scalars(select(Project.name))))
            if self._name and names.key(self._name) in taken:
                raise InputError("There is already a project called “{name}”.", name=self._name)
            free = (
                name
                for name in _variants(names.tidy(self._name or row["name"]))
                if names.key(name) not in taken
            )
            row.update(name=next(free), is_demo=False)
        elif table.name == "pages":
            if not row["name"] or "/" in row["name"] or row["split"] not in (None, *SPLITS):
                raise _inconsistent(table.name)
            # A removed page's key is made from its id, which another page may be given here.
            row["name_key"] = f"/archived/{row['id']}" if row["is_removed"] else names.key(row["name"])
        elif (table.name == "assets" and not _ASSET_NAME.fullmatch(row["name"])) or (
            table.name == "annotations" and row["current"] is None
        ):
            raise _inconsistent(table.name)

    def _new_user(self, session: Session, name: str) -> User:
        """Never someone who has an account here, whatever they are called. It has no password."""
        free = next(each for each in _variants(name) if not people.find(session, each))
        if free != name:
            self._renamed[name] = free
        return people.find_or_make(session, free)


def _variants(name: str) -> Iterable[str]:
    yield name
    yield from numbered(name[:_ROOM_FOR_A_NUMBER].rstrip())


def _marked(session: Session, setting: str) -> Project | None:
    found = session.get(Setting, setting)
    return session.get(Project, int(found.value)) if found else None


def _inconsistent(table: str) -> InputError:
    return InputError("The archive is damaged: {file} does not fit the rest.", file=f"{table}.jsonl")
