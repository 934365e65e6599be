"""Pages that people were given and may still have open, so that no save of theirs is refused."""

from sqlalchemy import ColumnElement, bindparam, delete, func, insert, select
from sqlalchemy.orm import Session

from annotator.store.models import Assignment, Kind
from annotator.store.models.assignments import Handout

_KINDS = (
    select(table.kind).filter_by(page_id=bindparam("page"), user_id=bindparam("user")).scalar_subquery()
    for table in (Assignment, Handout)
)
_GIVEN_AS = select(func.coalesce(*_KINDS))


def note(session: Session, page_id: int, user_id: int) -> None:
    if session.get(Handout, (page_id, user_id)) is None:
        session.add(Handout(page_id=page_id, user_id=user_id))


def withdraw(session: Session, chosen: ColumnElement[bool]) -> None:
    """End the assignments that meet a condition."""
    ended = select(Assignment.page_id, Assignment.user_id, Assignment.kind).where(chosen)
    same = ended.where(Assignment.page_id == Handout.page_id, Assignment.user_id == Handout.user_id)
    session.execute(delete(Handout).where(same.exists()))
    session.execute(insert(Handout).from_select(["page_id", "user_id", "kind"], ended))
    session.execute(delete(Assignment).where(chosen))


def given_as(session: Session, page_id: int, user_id: int) -> Kind | None:
    """The kind of annotation that a person's first save of a page begins, if it was ever given to them."""
    kind: Kind | None = session.scalar(_GIVEN_AS, {"page": page_id, "user": user_id})
    return kind
