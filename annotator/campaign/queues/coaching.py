"""The lead's side of practice and gold checks: choosing the pages and the mark, and the results."""

from collections.abc import Collection
from random import Random

from msgspec import Struct
from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.pages import of_project
from annotator.campaign.queues import checks, holdings, marking, practice
from annotator.discourse.errors import InputError
from annotator.store.models import Page, User
from annotator.store.models.assignments import PracticePage

MOST_PAGES = marking.LATEST
_LISTED = 200


class GoldPage(Struct):
    id: int
    title: str
    block_count: int
    is_chosen: bool


class Result(Struct):
    user_id: int
    name: str
    practice: practice.Status
    checks: list[marking.Marked]
    check_score: float | None
    checks_waiting: int


def gold_count(session: Session, project_id: int) -> int:
    return holdings.count(session, project_id, Page.id.in_(holdings.with_gold()))


def gold_pages(session: Session, project_id: int) -> list[GoldPage]:
    """Enough to choose from, with the chosen ones first."""
    is_chosen = Page.id.in_(select(PracticePage.page_id))
    listed = _gold(project_id).add_columns(Page.title, Page.block_count, is_chosen)
    return [GoldPage(*row) for row in session.execute(listed.order_by(~is_chosen, Page.id).limit(_LISTED))]


def draw(session: Session, project_id: int, count: int) -> list[int]:
    gold = sorted(session.scalars(_gold(project_id)))
    if not 0 < count <= min(len(gold), MOST_PAGES):
        raise InputError("Draw from 1 to {n} gold pages.", n=min(len(gold), MOST_PAGES))
    return Random(project_id).sample(gold, count)


def set_practice(session: Session, project_id: int, page_ids: Collection[int], pass_mark: float) -> None:
    """With no pages there is no practice. A round that has begun keeps its pages."""
    wanted = set(page_ids)
    if not 0 <= pass_mark <= 100:
        raise InputError("The pass mark is from 0 to 100.")
    if len(wanted) > MOST_PAGES:
        raise InputError("Practice has at most {n} pages.", n=MOST_PAGES)
    if not wanted <= set(session.scalars(_gold(project_id))):
        raise InputError("Only this project's gold pages can be used for practice.")
    in_project = select(Page.id).filter_by(project_id=project_id)
    session.execute(delete(PracticePage).where(PracticePage.page_id.in_(in_project)))
    session.add_all(PracticePage(page_id=page_id) for page_id in wanted)
    standard = checks.standard_of(session, project_id)
    standard.pass_mark = pass_mark
    session.add(standard)
    for user in _annotators(session, project_id):
        practice.judge(session, project_id, user.id)
        person = practice.trainee(session, project_id, user.id)
        labelled = session.scalars(holdings.submitted_by(user.id).filter_by(kind="work"))
        if wanted and not person.passed and not person.round and wanted <= set(labelled):
            person.passed = "exempt"
            session.add(person)


def let_pass(session: Session, project_id: int, user_id: int) -> None:
    if user_id not in (user.id for user in _annotators(session, project_id)):
        raise InputError("That person is not an annotator of this project.")
    person = practice.trainee(session, project_id, user_id)
    person.passed = person.passed or "by lead"
    session.add(person)


def results(session: Session, project_id: int) -> list[Result]:
    def result(user: User) -> Result:
        done = marking.marked(session, project_id, user.id, "check")
        waiting = holdings.unsubmitted(session, project_id, user.id, "check")
        status = practice.status(session, project_id, user.id)
        return Result(user.id, user.name, status, done, marking.score(done), waiting)

    return list(map(result, _annotators(session, project_id)))


def _gold(project_id: int) -> Select[int]:
    return select(Page.id).where(of_project(project_id), Page.id.in_(holdings.with_gold()))


def _annotators(session: Session, project_id: int) -> list[User]:
    return [user for user, role in projects.members(session, project_id) if role == "annotator"]
