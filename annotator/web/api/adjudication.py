"""Submissions, and settling their differences. Work on a page that you have yet to submit is withheld."""

from datetime import UTC, datetime

from flask import Blueprint, abort
from msgspec import Struct

from annotator.campaign.adjudicating import disputes, gold, sides
from annotator.campaign.overview.filters import Number
from annotator.discourse.blocks import Block
from annotator.discourse.scores import tally
from annotator.report.differences import Side, side_by_side
from annotator.report.figures import Figures, figures
from annotator.web.api.assigning import After, Next
from annotator.web.api.paging import Paged, Paging, paged, part
from annotator.web.calls import PAGE, PROJECT, Shape, call
from annotator.web.context import here, reader, workspace
from annotator.web.gold import look
from annotator.web.work import Blocks

views = Blueprint("adjudication", __name__)


class _InState(Struct):
    state: disputes.State = "open"


class _Whose(Struct):
    author: Number | None = None
    """With none, the gold."""
    scored: bool = False
    """The revision that agreement counts, from before any feedback."""


class _Two(Struct):
    first: Number | None = None
    """An author. With none, the gold."""
    second: Number | None = None
    """An author. With none, the gold."""


class Submission(Struct):
    author: int
    name: str
    is_gold: bool
    assisted: bool
    saved_at: datetime
    blocks: list[Block]
    """Those that are kept, each with its content."""


class Difference(Struct):
    first: Side | None
    second: Side | None
    differs: bool


class Comparison(Struct):
    figures: Figures
    rows: list[Difference]


class Pick(Shape, frozen=True):
    author: Number


class Return(Pick, frozen=True):
    note: str = ""


@views.get(f"{PROJECT}/adjudication")
@call
def index(asked: _InState, paging: Paging) -> Paged[disputes.Row]:
    """List the pages that are in a state of adjudication."""
    found = disputes.in_state(reader(), here().project, asked.state)
    return part(paging, disputes.rows(reader(), paging.cut(found), here().user.id), len(found))


@views.get(f"{PROJECT}/adjudication/next")
@call
def next_page(leaving: After) -> Next:
    """Find the next page that needs you to adjudicate it."""
    return Next(disputes.next_page(reader(), here().project, here().user.id, leaving.after or 0))


@views.get(f"{PAGE}/submissions")
@call
def submissions(paging: Paging) -> Paged[Submission]:
    """List a page's submissions and its gold."""
    look()
    found = [
        Submission(
            s.author.id, s.author.name, s.kind == "gold", s.assisted, s.saved_at.replace(tzinfo=UTC), s.tree
        )
        for s in sides.with_gold(reader(), here().page)
    ]
    return paged(paging, found)


@views.get(f"{PAGE}/submission")
@call
def submission(whose: _Whose) -> Blocks:
    """Read one submission as the editor has it, with the blocks that it leaves out."""
    if whose.author != here().user.id:
        look()
    found = sides.submitted_by(reader(), here().project, here().page, whose.author, as_scored=whose.scored)
    return Blocks(found[1]) if found else abort(404)


@views.get(f"{PAGE}/comparison")
@call
def compare(two: _Two) -> Comparison:
    """Compare two submissions, block by block."""
    look()
    trees = {
        None if s.kind == "gold" else s.author.id: s.tree for s in sides.with_gold(reader(), here().page)
    }
    if not {two.first, two.second} <= trees.keys():
        abort(404)
    return comparison(trees[two.first], trees[two.second])


@views.post(f"{PAGE}/return")
@call
def give_back(body: Return) -> None:
    """Make a submission its author's draft again, with a note."""
    with workspace().write() as session:
        sides.give_back(session, here().page, body.author, body.note)


@views.post(f"{PAGE}/gold/pick")
@call
def make_gold(body: Pick) -> None:
    """Copy a submission as the page's gold, in place of any earlier."""
    with workspace().write() as session:
        gold.make_gold(session, here().page, body.author, here().user.id)


@views.delete(f"{PAGE}/gold")
@call
def remove_gold() -> None:
    """Make the page's gold a draft again."""
    with workspace().write() as session:
        gold.remove_gold(session, here().page)


def comparison(first: list[Block], second: list[Block]) -> Comparison:
    rows = [Difference(row.first, row.second, row.differs) for row in side_by_side(first, second)]
    return Comparison(figures([tally(first, second)], 1), rows)
