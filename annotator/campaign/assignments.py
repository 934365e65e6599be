"""Who is to label which page."""

from collections.abc import Collection

from sqlalchemy import delete
from sqlalchemy.orm import Session

from annotator.store.models import Assignment, Kind


def assign(session: Session, project_id: int, page_ids: Collection[int], user_id: int) -> int:
    """Put pages in a member's queue, beside whoever has them already. Returns how many were new to it."""
    new = [page_id for page_id in page_ids if not session.get(Assignment, (page_id, user_id))]
    session.add_all(Assignment(page_id=page_id, user_id=user_id) for page_id in new)
    return len(new)


def unassign(session: Session, project_id: int, page_ids: Collection[int], user_id: int | None) -> None:
    """Take pages out of a person's queue, or out of everyone's. Their work stays."""
    chosen = delete(Assignment).where(Assignment.page_id.in_(page_ids))
    session.execute(chosen if user_id is None else chosen.filter_by(user_id=user_id))


def kind_for(session: Session, page_id: int, user_id: int) -> Kind:
    """What a person's first save of a page begins."""
    assignment = session.get(Assignment, (page_id, user_id))
    return assignment.kind if assignment else "work"
