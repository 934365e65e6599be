"""Gold checks: pages that have gold, mixed into a queue as if they were work."""

from random import Random

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.pages import of_project
from annotator.campaign.queues import handouts, holdings
from annotator.discourse.errors import InputError
from annotator.store.models import Assignment, Page, User
from annotator.store.models.assignments import PracticePage, Standard

RAREST = 1000
USUAL_PASS_MARK = 70.0


def standard_of(session: Session, project_id: int) -> Standard:
    """Add it to the session to keep a change."""
    stored = session.get(Standard, project_id)
    return stored or Standard(project_id=project_id, pass_mark=USUAL_PASS_MARK, check_every=0)


def set_frequency(session: Session, project_id: int, every: int) -> int:
    """Make one page in `every` a check, or none for 0. Returns how many checks are then waiting."""
    if every and not 2 <= every <= RAREST:
        raise InputError("A check can come every 2 to {n} pages.", n=RAREST)
    standard = standard_of(session, project_id)
    standard.check_every = every
    session.add(standard)
    waiting = 0
    for user, _ in projects.members(session, project_id):
        withdraw(session, project_id, user.id)
        waiting += mix_in(session, project_id, user.id)
    return waiting


def mix_in(session: Session, project_id: int, user_id: int) -> int:
    """Fit an annotator's checks to the length of their queue, while gold lasts. Returns how many are new."""
    gap = standard_of(session, project_id).check_every - 1
    if gap < 1 or projects.role_of(session, project_id, session.get_one(User, user_id)) != "annotator":
        return 0
    length = holdings.count(session, project_id, Page.id.in_(holdings.assigned_to(user_id, "work")))
    withdraw(session, project_id, user_id, beyond=length)
    latest = select(func.max(Assignment.position)).filter_by(user_id=user_id, kind="check")
    last = session.scalar(latest.join(Page).where(of_project(project_id))) or 0
    first = max(last + gap, pages_done(session, project_id, user_id) + 1)
    unseen = holdings.unseen_gold(project_id, user_id).where(
        Page.id.not_in(holdings.assigned_to(user_id)), Page.id.not_in(select(PracticePage.page_id))
    )
    pool = sorted(session.scalars(unseen))
    Random(project_id).shuffle(pool)
    new = [
        Assignment(page_id=page_id, user_id=user_id, kind="check", position=position)
        for page_id, position in zip(pool, range(first, length + 1, gap), strict=False)
    ]
    session.add_all(new)
    return len(new)


def withdraw(session: Session, project_id: int, user_id: int, beyond: int = -1) -> None:
    """Take back the checks that a person has not begun."""
    handouts.withdraw(
        session,
        (Assignment.user_id == user_id)
        & (Assignment.kind == "check")
        & (Assignment.position > beyond)
        & Assignment.page_id.in_(select(Page.id).filter_by(project_id=project_id))
        & Assignment.page_id.not_in(holdings.begun_by(user_id)),
    )


def pages_done(session: Session, project_id: int, user_id: int, also: int = 0) -> int:
    """How far a person is through their work, counting the page `also`, which they are about to leave."""
    is_done = Page.id.in_(holdings.submitted_by(user_id)) | Page.id.in_(holdings.skipped_by(user_id))
    is_work = Page.id.in_(holdings.assigned_to(user_id, "work"))
    return holdings.count(session, project_id, is_work, is_done | (Page.id == also))
