"""What reports and search keep of each submission, and of each page that has none."""

from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from msgspec import msgpack
from sqlalchemy import (
    ColumnElement,
    Select,
    SQLColumnExpression,
    bindparam,
    delete,
    event,
    exists,
    insert,
    select,
)
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.exchange.labellings import DAMAGE
from annotator.campaign.workspace import Workspace
from annotator.discourse.blocks import standalone, unlabelled
from annotator.report import finding
from annotator.report.outlines import Outline, outline_of
from annotator.store.models import Annotation, Page, Revision
from annotator.store.models.derived import OfTree, Sieve, StoredOutline

_AT_ONCE = 200
_KEY = ("page_id", "annotation_id", "number")
_Row = dict[str, Any]

decode = msgpack.Decoder(Outline).decode


def add(session: Session, revision: Revision) -> None:
    """Called with each new submission. Those of a transaction are stored together, as it commits."""
    if "submitted" not in session.info:
        event.listen(session, "before_commit", _store_submitted)
    session.info.setdefault("submitted", []).append(revision)


def is_of(table: type[OfTree], number: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    """Joins a derived table to one of each annotation's revisions."""
    return (
        (table.page_id == Annotation.page_id)
        & (table.annotation_id == Annotation.id)
        & (table.number == number)
    )


def outline(session: Session, stored: bytes | None, annotation_id: int, number: int) -> Outline | None:
    """One that is lacking or damaged is made from its revision. None if that is damaged too."""
    with suppress(*DAMAGE):
        if stored:
            return decode(stored)
    with suppress(*DAMAGE):
        tree = session.scalar(select(Revision.tree).filter_by(annotation_id=annotation_id, number=number))
        return outline_of(tree or [])
    return None


def catch_up(workspace: Workspace) -> None:
    """Store what is lacking for submissions that came from an archive or an earlier version."""
    for number in (Annotation.submitted, Annotation.blind):
        lacking = select(Annotation.page_id, Annotation.id, number).where(
            number.is_not(None), ~exists().where(is_of(Sieve, number))
        )
        with workspace.read() as session:
            keys: Sequence[Any] = session.execute(lacking).all()
        for start in range(0, len(keys), _AT_ONCE):
            with workspace.read() as session:
                made = ((key, outline(session, None, *key[1:])) for key in keys[start : start + _AT_ONCE])
                rows = [_row(key, each) for key, each in made if each]
            if rows:
                with workspace.write() as session:
                    _store(session, rows)


def catch_up_pages(workspace: Workspace, seconds: float, project_id: int | None = None) -> int:
    """Make pages that nobody has submitted searchable, for about so long. Returns how many are left."""
    with workspace.read() as session:
        waiting = session.scalars(_unread_pages(project_id)).all()
        rows, deadline = list[_Row](), monotonic() + seconds
        for page_id in waiting:
            rows.append(_row((page_id, 0, 0), _start_of(session, page_id)))
            if len(rows) >= _AT_ONCE or monotonic() > deadline:
                break
    if rows:
        with workspace.write() as session:
            _store(session, rows)
    return len(waiting) - len(rows)


def _start_of(session: Session, page_id: int) -> Outline:
    try:
        page = session.get_one(Page, page_id)
        return outline_of(standalone(unlabelled(page.start), pages.layout_of(session, page)))
    except DAMAGE:
        return outline_of([])


def _unread_pages(project_id: int | None) -> Select[int]:
    submitted = select(Annotation.page_id).where(
        Annotation.submitted.is_not(None), Annotation.kind.in_(("work", "gold"))
    )
    read = exists().where(Sieve.page_id == Page.id, Sieve.annotation_id == 0)
    unread = select(Page.id).where(Page.id.not_in(submitted), ~read)
    return unread if project_id is None else unread.filter_by(project_id=project_id)


def _store_submitted(session: Session) -> None:
    session.flush()
    revisions, session.info["submitted"] = session.info["submitted"], []
    rows = [
        _row((each.annotation.page_id, each.annotation_id, each.number), outline_of(each.tree or []))
        for each in revisions
        if each in session
    ]
    if rows:
        _store(session, rows)


def _row(key: Sequence[int], made: Outline) -> _Row:
    values = {
        "outline": msgpack.encode(made),
        "shapes": finding.shapes(made),
        "signature": finding.signature(made),
    }
    return dict(zip(_KEY, key, strict=True)) | values


def _store(session: Session, rows: list[_Row]) -> None:
    """Two requests may catch up at once, so a row takes the place of any that has its key."""
    connection = session.connection()
    for table in (StoredOutline, Sieve):
        connection.execute(delete(table).filter_by(**{name: bindparam(name) for name in _KEY}), rows)
        connection.execute(insert(table), rows)
