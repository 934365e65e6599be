"""Editing a page's gold. These calls answer as those for your own work do."""

from flask import Blueprint, abort

from annotator.campaign.adjudicating import blindness, gold
from annotator.campaign.labelling import feedback, revisions, work
from annotator.web.calls import PAGE, call
from annotator.web.context import here, reader, workspace
from annotator.web.work import Blocks, History, Stored, answer_to

views = Blueprint("gold", __name__, url_prefix=f"{PAGE}/gold")


def look() -> None:
    """Comes before showing others' work on the page. It refuses, or notes the end of one's own blind work."""
    if blindness.check(reader(), here().page.id, here().user.id):
        with workspace().write() as session:
            feedback.note(session, here().page.id, here().user.id)


@views.get("")
@call
def load() -> work.Work:
    """Load the latest that anyone saved of the gold, or else its start."""
    look()
    return gold.load(reader(), here().project, here().page, here().user.id).work


@views.put("")
@call
def save(body: work.Draft) -> Stored:
    """Save or submit the gold."""
    revision = gold.checked(reader(), here().project, here().page, body)
    with workspace().write() as session:
        saved = gold.save(session, here().page, here().user.id, revision, body.seconds)
    return answer_to(saved)


@views.get("/revisions")
@call
def history() -> History:
    """List your revisions of the gold, the latest first."""
    return History(revisions.listing(reader(), here().page.id, here().user.id, "gold"))


@views.get("/revisions/<int:number>")
@call
def revision(number: int) -> Blocks:
    """Read one of your revisions of the gold."""
    blocks = revisions.blocks_of(reader(), here().page.id, here().user.id, number, "gold")
    return abort(404) if blocks is None else Blocks(blocks)
