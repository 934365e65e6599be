"""Practice and gold checks."""

from flask import Blueprint, abort
from msgspec import Struct

from annotator.campaign.overview.filters import Number
from annotator.campaign.queues import checks, coaching, marking, practice
from annotator.web.api.adjudication import Comparison, comparison
from annotator.web.api.paging import Paged, Paging, paged
from annotator.web.api.people import member
from annotator.web.calls import PAGE, PROJECT, Shape, call
from annotator.web.context import here, reader, workspace

views = Blueprint("practice", __name__)


class Standard(Struct):
    pages: list[int]
    """Those of the first round of practice."""
    pass_mark: float
    check_every: int
    gold_pages: int


class Practice(Shape, frozen=True):
    """With neither `pages` nor `count`, practice is off."""

    pages: tuple[Number, ...] = ()
    count: Number | None = None
    """Draw this many gold pages in place of `pages`."""
    pass_mark: float = checks.USUAL_PASS_MARK
    """Overall LAS against gold, in percent."""


class Checks(Shape, frozen=True):
    every: int
    """One page in this many is a check. 0 turns them off."""


class ChecksWaiting(Struct):
    waiting: int


class Score(Struct):
    page_id: int
    score: float | None


class Trainee(Struct):
    user_id: int
    name: str
    stage: practice.Stage
    round: int
    practice_score: float | None
    practice: list[Score]
    check_score: float | None
    checks: list[Score]
    checks_waiting: int


@views.get(f"{PROJECT}/practice")
@call
def read() -> Standard:
    """Read what annotators must pass."""
    project_id = here().project.id
    standard = checks.standard_of(reader(), project_id)
    chosen = [page.id for page in coaching.gold_pages(reader(), project_id) if page.is_chosen]
    return Standard(
        chosen, standard.pass_mark, standard.check_every, coaching.gold_count(reader(), project_id)
    )


@views.put(f"{PROJECT}/practice")
@call
def change(body: Practice) -> None:
    """Choose the gold pages on which annotators practise before other work."""
    project_id = here().project.id
    page_ids = body.pages if body.count is None else coaching.draw(reader(), project_id, body.count)
    with workspace().write() as session:
        coaching.set_practice(session, project_id, page_ids, body.pass_mark)


@views.put(f"{PROJECT}/practice/checks")
@call
def change_checks(body: Checks) -> ChecksWaiting:
    """Mix gold pages into the queues, unannounced."""
    with workspace().write() as session:
        return ChecksWaiting(checks.set_frequency(session, here().project.id, body.every))


@views.get(f"{PROJECT}/practice/results")
@call
def results(paging: Paging) -> Paged[Trainee]:
    """List each annotator's scores in practice and checks."""
    return paged(paging, list(map(_trainee, coaching.results(reader(), here().project.id))))


@views.post(f"{PROJECT}/practice/round")
@call
def begin_round() -> None:
    """Begin your own practice, or another round after a failed one."""
    with workspace().write() as session:
        practice.begin_round(session, here().project.id, here().user.id)


@views.post(f"{PROJECT}/people/<int:user_id>/pass")
@call
def let_pass(user_id: int) -> None:
    """Let an annotator go on without passing practice."""
    user = member(user_id)
    with workspace().write() as session:
        coaching.let_pass(session, here().project.id, user.id)


@views.get(f"{PAGE}/marked/<int:user_id>")
@call
def marked(user_id: int) -> Comparison:
    """Compare someone's practice page or check, first, with its gold."""
    author = member(user_id)
    found = marking.of_page(reader(), here().project.id, author.id, here().page.id, "practice", "check")
    return comparison(found.tree, found.gold) if found else abort(404)


def _trainee(result: coaching.Result) -> Trainee:
    status = result.practice
    practised, checked = ([Score(p.page_id, p.score) for p in done] for done in (status.done, result.checks))
    return Trainee(
        *(result.user_id, result.name, status.stage, status.round, status.score, practised),
        *(result.check_score, checked, result.checks_waiting),
    )
