"""How far each person and the project have got. Practice and gold checks are left out."""

from collections import Counter, defaultdict
from functools import partial
from typing import get_args

from msgspec import Struct
from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from annotator.campaign import pages, projects
from annotator.campaign.overview import states
from annotator.campaign.queues import holdings
from annotator.store.models import Annotation, Page, User


class Effort(Struct):
    seconds: int = 0
    """Active time in the editor, drafts included."""
    seconds_a_page: float | None = None
    """The mean over submitted pages that took any time, which imported ones did not."""
    suggested: int = 0
    """Blocks of their submissions that began as suggestions."""
    changed: int = 0


class Person(Struct):
    id: int
    name: str
    is_member: bool
    pages: dict[str, int]
    """By stage."""
    effort: Effort


class Progress(Struct):
    pages: int
    submitted: int
    """By at least one person."""
    gold: int
    unassigned: int
    people: list[Person]
    """Annotators, and whoever else has pages or work."""


def of_project(session: Session, project_id: int) -> Progress:
    in_project = pages.of_project(project_id)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for stage in get_args(states.Stage):
        rows = states.at(stage).subquery()
        by_person = select(rows.c.user_id, func.count()).group_by(rows.c.user_id)
        for user_id, count in session.execute(
            by_person.where(rows.c.page_id.in_(select(Page.id).where(in_project)))
        ):
            counts[user_id][stage] = count
    roles = {user.id: role for user, role in projects.members(session, project_id)}
    listed = counts.keys() | {user_id for user_id, role in roles.items() if role == "annotator"}
    efforts = _efforts(session, project_id)
    people = [
        Person(
            user.id,
            user.name,
            user.id in roles,
            {stage: counts[user.id][stage] for stage in get_args(states.Stage)},
            efforts.get(user.id, Effort()),
        )
        for user in session.scalars(select(User).where(User.id.in_(listed)).order_by(User.name_key))
    ]

    total = partial(holdings.count, session, project_id)
    return Progress(
        total(),
        total(Page.id.in_(states.pages_in(states.at("submitted"), of=None))),
        total(Page.id.in_(holdings.with_gold())),
        total(Page.id.not_in(states.pages_in(states.at("assigned"), of=None))),
        people,
    )


def people(session: Session, project_id: int) -> list[tuple[int, str, bool]]:
    """The id and name of each member and of each who left work behind, and whether they are a member."""
    members = {user.id for user, _ in projects.members(session, project_id)}
    has_work = (
        select(Annotation.id).join(Page).where(Annotation.author_id == User.id, Page.project_id == project_id)
    )
    users = select(User.id, User.name).where(User.id.in_(members) | has_work.exists()).order_by(User.name_key)
    return [(user_id, name, user_id in members) for user_id, name in session.execute(users)]


def _efforts(session: Session, project_id: int) -> dict[int, Effort]:
    is_submitted = Annotation.submitted.is_not(None)
    sums = states.begun().with_only_columns(
        Annotation.author_id,
        func.sum(Annotation.seconds),
        func.avg(case((is_submitted & (Annotation.seconds > 0), Annotation.seconds))),
        func.sum(case((is_submitted, Annotation.suggested), else_=0)),
        func.sum(case((is_submitted, Annotation.changed), else_=0)),
    )
    sums = sums.where(Annotation.page_id.in_(select(Page.id).where(pages.of_project(project_id))))
    return {
        user_id: Effort(seconds, mean and float(mean), suggested, changed)
        for user_id, seconds, mean, suggested, changed in session.execute(sums.group_by(Annotation.author_id))
    }
