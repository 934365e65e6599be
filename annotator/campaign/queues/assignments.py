"""Who is to label which page."""

from collections.abc import Collection, Mapping

from sqlalchemy import ColumnElement, delete, func, insert, select, union, update
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.pages import in_lots, of_project
from annotator.campaign.queues import checks, handouts, holdings
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Assignment, Page


def assign(session: Session, project_id: int, page_ids: Collection[int], user_id: int) -> int:
    """Put pages in a member's queue, beside whoever has them already. Returns how many were new to it."""
    check_members(session, project_id, [user_id])
    wanted = _checked(session, project_id, page_ids)
    taken = set(session.scalars(holdings.assigned_to(user_id)))
    taken |= set(session.scalars(holdings.begun_by(user_id).where(Annotation.kind != "work")))
    new = [page_id for page_id in wanted if page_id not in taken]
    append(session, project_id, {page_id: [user_id] for page_id in new})
    return len(new)


def unassign(session: Session, project_id: int, page_ids: Collection[int], user_id: int | None) -> None:
    """Take pages out of a person's queue, or out of everyone's. Their work stays."""
    wanted, losers = _checked(session, project_id, page_ids), set[int]()
    for ids in in_lots(wanted):
        chosen: ColumnElement[bool] = Assignment.page_id.in_(ids) & (Assignment.kind == "work")
        if user_id is not None:
            chosen &= Assignment.user_id == user_id
        losers.update(session.scalars(select(Assignment.user_id).where(chosen).distinct()))
        held = select(Assignment.page_id).where(chosen, Assignment.user_id == Annotation.author_id)
        # A returned page would otherwise stay in the queue.
        returned = update(Annotation).where(Annotation.return_note.is_not(None), Annotation.page_id.in_(held))
        session.execute(returned.values(return_note=None))
        handouts.withdraw(session, chosen)
    _mark_overlap(session, wanted)
    for loser in losers:
        checks.mix_in(session, project_id, loser)


def append(session: Session, project_id: int, holders: Mapping[int, Collection[int]]) -> None:
    """Add pages, in order, to the ends of their holders' queues."""
    first = (session.scalar(select(func.max(Assignment.position))) or 0) + 1
    places = [(page, user, at) for at, page in enumerate(holders, first) for user in holders[page]]
    place(session, project_id, places)


def place(session: Session, project_id: int, places: Collection[tuple[int, int, int]]) -> None:
    """Store new work, as page, user and position. It takes the place of a check on the same page."""
    if not places:
        return
    new = {(page, user) for page, user, _ in places}
    for page, user in session.execute(select(Assignment.page_id, Assignment.user_id).filter_by(kind="check")):
        if (page, user) in new:
            session.execute(delete(Assignment).filter_by(page_id=page, user_id=user))
    rows = [{"page_id": page, "user_id": user, "kind": "work", "position": at} for page, user, at in places]
    session.connection().execute(insert(Assignment), rows)
    _mark_overlap(session, {page for page, _ in new})
    for user in {user for _, user in new}:
        checks.mix_in(session, project_id, user)


def check_members(session: Session, project_id: int, user_ids: Collection[int]) -> None:
    if not set(user_ids) <= {user.id for user, _ in projects.members(session, project_id)}:
        raise InputError("Pages can be assigned only to members of this project.")


def _checked(session: Session, project_id: int, page_ids: Collection[int]) -> list[int]:
    if not set(page_ids) <= set(session.scalars(select(Page.id).where(of_project(project_id)))):
        raise InputError("Some of those pages are not in this project.")
    return sorted(set(page_ids))


def _mark_overlap(session: Session, page_ids: Collection[int]) -> None:
    """A page is overlap while two people are assigned it or have submitted it."""
    for ids in in_lots(page_ids):
        assigned = select(Assignment.page_id, Assignment.user_id).filter_by(kind="work")
        submitted = select(Annotation.page_id, Annotation.author_id).filter_by(kind="work")
        people = union(
            assigned.where(Assignment.page_id.in_(ids)),
            submitted.where(Annotation.page_id.in_(ids), Annotation.submitted.is_not(None)),
        ).subquery()
        is_shared = Page.id.in_(select(people.c.page_id).group_by(people.c.page_id).having(func.count() > 1))
        wrong = update(Page).where(Page.id.in_(ids), Page.is_overlap != is_shared)
        session.execute(wrong.values(is_overlap=~Page.is_overlap))
