"""Splits, handing pages out and on, and progress."""

from flask import Blueprint
from msgspec import Struct

from annotator.campaign.overview import progress
from annotator.campaign.overview.filters import Number
from annotator.campaign.queues import planning, queue, reassigning, stock
from annotator.campaign.splitting import split_review, splits
from annotator.web.calls import PAGE, PROJECT, Shape, call
from annotator.web.context import here, reader, workspace
from annotator.web.queue import hand_next

views = Blueprint("assigning", __name__)


class Assignments(Struct):
    stock: stock.Stock
    holders: list[reassigning.Holder]


class Reassignment(Shape, frozen=True):
    person: Number
    to: list[Number]
    """With nobody, the pages are unassigned."""
    only_skipped: bool = False


class _Again(Struct):
    again: bool = False
    """Also move the pages that have a split."""


class After(Shape, frozen=True):
    after: Number | None = None
    """The page that you are leaving."""


class Next(Struct):
    page: int | None
    """Null if none is left for you."""


@views.get(f"{PROJECT}/splits")
@call
def review_splits() -> split_review.Review:
    """Review the splits."""
    return split_review.review(reader(), here().project.id)


@views.post(f"{PROJECT}/splits")
@call
def draw_splits(how: _Again, body: splits.Plan) -> splits.Moved:
    """Give a split to each page that has none. Pages that are added later follow the same plan."""
    return splits.draw(workspace(), here().project.id, body, again=how.again)


@views.get(f"{PROJECT}/assignments")
@call
def index() -> Assignments:
    """See what is handed out, and what is left."""
    project_id = here().project.id
    return Assignments(stock.take(reader(), project_id), reassigning.holders(reader(), project_id))


@views.post(f"{PROJECT}/assignments/preview")
@call
def preview(body: planning.Plan) -> planning.Draw:
    """See what a plan would hand out. It changes nothing."""
    return planning.draw(reader(), here().project.id, body)


@views.post(f"{PROJECT}/assignments")
@call
def hand_out(body: planning.Plan) -> planning.Draw:
    """Hand out a batch of pages."""
    drawn = planning.draw(reader(), here().project.id, body)
    with workspace().write() as session:
        planning.hand_out(session, here().project.id, drawn)
    return drawn


@views.post(f"{PROJECT}/assignments/reassign")
@call
def reassign(body: Reassignment) -> reassigning.Moved:
    """Share someone's unfinished pages among others. Their work stays."""
    with workspace().write() as session:
        return reassigning.reassign(
            session, here().project.id, body.person, body.to, only_skipped=body.only_skipped
        )


@views.get(f"{PROJECT}/progress")
@call
def read_progress() -> progress.Progress:
    """See how far the project and each person have got."""
    return progress.of_project(reader(), here().project.id)


@views.post(f"{PROJECT}/next")
@call
def next_page(body: After) -> Next:
    """Take the next page of your own queue. If you must practise, there is none until you begin a round."""
    return Next(hand_next(body.after or 0))


@views.post(f"{PAGE}/reopen")
@call
def reopen() -> None:
    """Take back your skip of a page, or your latest submit."""
    with workspace().write() as session:
        queue.reopen(session, here().page.id, here().user.id)
