"""What each person still holds, and handing it on to others."""

from collections import Counter
from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import func, select, union
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.pages import of_project
from annotator.campaign.queues import assignments, checks, holdings
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Assignment, Page, Skip, User


class Holder(Struct):
    user_id: int
    name: str
    has_left: bool
    pages: int
    unfinished: int
    skipped: int
    """Of the unfinished ones."""


class Moved(Struct):
    pages: int
    stuck: int
    """Those that stayed, as everyone who was to get them has them already."""


def holders(session: Session, project_id: int) -> list[Holder]:
    submitted = (
        (Annotation.page_id == Assignment.page_id)
        & (Annotation.author_id == Assignment.user_id)
        & (Annotation.kind == "work")
        & Annotation.submitted.is_not(None)
    )
    skipped = (Skip.page_id == Assignment.page_id) & (Skip.user_id == Assignment.user_id)
    rows = session.execute(
        select(User.id, User.name, func.count(), func.count(Annotation.id), func.count(Skip.page_id))
        .select_from(Assignment)
        .join(User)
        .join(Page, Page.id == Assignment.page_id)
        .outerjoin(Annotation, submitted)
        .outerjoin(Skip, skipped)
        .where(of_project(project_id), Assignment.kind == "work")
        .group_by(User.id)
        .order_by(User.name_key)
    )
    members = {user.id for user, _ in projects.members(session, project_id)}
    return [
        Holder(user_id, name, user_id not in members, pages, pages - done, skips)
        for user_id, name, pages, done, skips in rows
    ]


def stranded(session: Session, project_id: int) -> int:
    """How many unfinished pages are with people who have left the project."""
    members = {user.id for user, _ in projects.members(session, project_id)}
    others = set(session.scalars(select(Assignment.user_id).distinct())) - members
    return sum(holdings.unsubmitted(session, project_id, user_id, "work") for user_id in others)


def reassign(
    session: Session, project_id: int, user_id: int, heirs: Collection[int], *, only_skipped: bool = False
) -> Moved:
    """Share a person's unfinished pages among others, or with no heir unassign them. Their work stays."""
    assignments.check_members(session, project_id, heirs)
    if user_id in heirs:
        raise InputError("Choose someone other than the person who has the pages.")
    theirs = select(Assignment.page_id, Assignment.position).filter_by(user_id=user_id, kind="work")
    theirs = theirs.join(Page).where(of_project(project_id), Page.id.not_in(holdings.submitted_by(user_id)))
    if only_skipped:
        theirs = theirs.where(Page.id.in_(holdings.skipped_by(user_id)))
    positions = dict(session.execute(theirs.order_by(Assignment.position, Page.id)).all())
    if not positions:
        raise InputError("That person has no such pages to hand on.")
    has = {heir: _pages_of(session, heir) for heir in sorted(set(heirs))}
    able = {page: [heir for heir in has if page not in has[heir]] for page in positions}
    load, places = Counter[int](), []
    # Pages with the fewest takers go first, so that the others can even out the loads.
    for page in sorted(filter(able.get, able), key=lambda page: len(able[page])):
        heir = min(able[page], key=load.__getitem__)
        load[heir] += 1
        places.append((page, heir, positions[page]))
    moved = [page for page, _, _ in places] if heirs else list(positions)
    assignments.unassign(session, project_id, moved, user_id)
    assignments.place(session, project_id, places)
    if not only_skipped:
        checks.withdraw(session, project_id, user_id)
    return Moved(len(moved), len(positions) - len(moved))


def _pages_of(session: Session, user_id: int) -> set[int]:
    """Those on which they could not give a further, independent labelling, or have declined to."""
    not_as_work = select(Annotation.page_id).filter_by(author_id=user_id).where(Annotation.kind != "work")
    held = (pages(user_id) for pages in (holdings.assigned_to, holdings.submitted_by, holdings.skipped_by))
    return set(session.scalars(union(*held, not_as_work)))
