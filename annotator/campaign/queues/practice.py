"""Practice: rounds of gold pages that an annotator labels before any real work."""

from random import Random
from typing import Literal

from msgspec import Struct
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.pages import of_project
from annotator.campaign.queues import checks, holdings, marking
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Assignment, Page, User
from annotator.store.models.assignments import Pass, PracticePage, Trainee

Stage = Literal["waiting", "practising", "failed", "passed"]


class Status(Struct):
    stage: Stage
    passed: Pass | None
    pass_mark: float
    round: int
    pages: int
    """In the round, of which `done` are marked."""
    done: list[marking.Marked]
    score: float | None
    has_fresh_pages: bool


def chosen(project_id: int) -> Select[int]:
    """The pages of the first round."""
    gold = holdings.with_gold().where(Annotation.page_id == PracticePage.page_id).correlate(PracticePage)
    return select(PracticePage.page_id).where(holdings.is_in(project_id, PracticePage.page_id), gold.exists())


def applies_to(session: Session, project_id: int, user_id: int) -> bool:
    is_annotator = projects.role_of(session, project_id, session.get_one(User, user_id)) == "annotator"
    return is_annotator and session.scalar(chosen(project_id).limit(1)) is not None


def holds_back(session: Session, project_id: int, user_id: int) -> bool:
    return applies_to(session, project_id, user_id) and not trainee(session, project_id, user_id).passed


def trainee(session: Session, project_id: int, user_id: int) -> Trainee:
    """Add it to the session to keep a change."""
    stored = session.get(Trainee, (project_id, user_id))
    return stored or Trainee(project_id=project_id, user_id=user_id, round=0)


def status(session: Session, project_id: int, user_id: int) -> Status:
    person = trainee(session, project_id, user_id)
    pages = list(session.scalars(_round(person)))
    done = marking.marked(session, project_id, user_id, "practice", Page.id.in_(pages))
    stage: Stage = "failed" if len(done) == len(pages) else "practising"
    return Status(
        "passed" if person.passed else stage if pages else "waiting",
        person.passed,
        checks.standard_of(session, project_id).pass_mark,
        person.round,
        len(pages),
        done,
        marking.score(done),
        not person.passed and session.scalar(_fresh(person).limit(1)) is not None,
    )


def next_page(session: Session, project_id: int, user_id: int) -> int | None:
    marked = holdings.begun_by(user_id).where(Annotation.blind.is_not(None))
    to_do = _round(trainee(session, project_id, user_id)).where(Page.id.not_in(marked))
    return session.scalar(to_do.order_by(Page.id).limit(1))


def begin_round(session: Session, project_id: int, user_id: int) -> None:
    """Deal the first round, or another after a failed one. A round has only pages that are new to them."""
    judge(session, project_id, user_id)
    if not holds_back(session, project_id, user_id) or next_page(session, project_id, user_id):
        return
    person, first = trainee(session, project_id, user_id), set(session.scalars(chosen(project_id)))
    fresh = sorted(session.scalars(_fresh(person)))
    if not fresh:
        raise InputError("No gold page is left that you have not seen. Ask your lead how to go on.")
    Random(project_id).shuffle(fresh)
    person.round += 1
    session.add(person)
    for page_id in sorted(fresh, key=lambda page_id: page_id not in first)[: len(first)]:
        session.merge(Assignment(page_id=page_id, user_id=user_id, kind="practice", position=person.round))


def judge(session: Session, project_id: int, user_id: int) -> None:
    """Pass someone whose round is complete and reaches the mark. A pass is never taken away."""
    now = status(session, project_id, user_id)
    if now.stage == "failed" and (now.score or 0) >= now.pass_mark:
        trainee(session, project_id, user_id).passed = "by score"


def _round(person: Trainee) -> Select[int]:
    dealt = holdings.assigned_to(person.user_id, "practice").filter_by(position=person.round)
    usable = of_project(person.project_id) & Page.id.in_(holdings.with_gold())
    return select(Page.id).where(usable, Page.id.in_(dealt))


def _fresh(person: Trainee) -> Select[int]:
    return holdings.unseen_gold(person.project_id, person.user_id)
