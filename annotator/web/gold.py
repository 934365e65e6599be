"""The calls that the editor makes for a page's gold. They answer as those in `work` do."""

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

from annotator.campaign.adjudicating import blindness, gold
from annotator.campaign.labelling import feedback, revisions, work
from annotator.web.context import here, reader, workspace
from annotator.web.errors import json_response
from annotator.web.fields import body
from annotator.web.work import answer_to

views = Blueprint("gold", __name__, url_prefix="/api/projects/<int:project_id>/pages/<int:page_id>/gold")


def look() -> None:
    """Comes before showing others' work on the page. It refuses, or notes the end of one's own blind work."""
    if blindness.check(reader(), here().page.id, here().user.id):
        with workspace().write() as session:
            feedback.note(session, here().page.id, here().user.id)


@views.get("")
def load() -> ResponseReturnValue:
    look()
    return json_response(gold.load(reader(), here().project, here().page, here().user.id).work)


@views.put("")
def save() -> ResponseReturnValue:
    draft = body(work.Draft)
    revision = gold.checked(reader(), here().project, here().page, draft)
    with workspace().write() as session:
        saved = gold.save(session, here().page, here().user.id, revision, draft.seconds)
    return answer_to(saved)


@views.get("/revisions")
def history() -> ResponseReturnValue:
    return json_response({"revisions": revisions.listing(reader(), here().page.id, here().user.id, "gold")})


@views.get("/revisions/<int(max=2147483647):number>")
def revision(number: int) -> ResponseReturnValue:
    blocks = revisions.blocks_of(reader(), here().page.id, here().user.id, number, "gold")
    return abort(404) if blocks is None else json_response({"blocks": blocks})
