"""Going through one's queue, practice included."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import pages
from annotator.campaign.queues import handouts, marking, practice, queue
from annotator.report.differences import side_by_side
from annotator.web.context import here, reader, workspace
from annotator.web.language import t, translated

views = Blueprint("queue", __name__, url_prefix="/projects/<int:project_id>")

_WAYS_TO_LEAVE = ("submitted", "skipped")


@views.get("/next")
def next_page() -> ResponseReturnValue:
    project, user = here().project, here().user
    after = request.args.get("after", 0, type=int) % 2**31
    if after and marking.of_page(reader(), project.id, user.id, after, "practice"):
        return redirect(url_for(".feedback", page_id=after))
    left: dict[str, Any] = {how: after for how in _WAYS_TO_LEAVE if how in request.args}
    if page_id := hand_next(after):
        return redirect(url_for("editor.show", page_id=page_id, **left))
    if not practice.holds_back(reader(), project.id, user.id):
        flash(t("There is no other page for you to label."), "good")
    return redirect(url_for("pages.index", **left))


@views.post("/pages/<int:page_id>/reopen")
def reopen() -> ResponseReturnValue:
    with workspace().write() as session:
        queue.reopen(session, here().page.id, here().user.id)
    return redirect(url_for("editor.show"))


@views.get("/pages/<int:page_id>/feedback")
def feedback() -> ResponseReturnValue:
    project, user = here().project, here().user
    marked = marking.of_page(reader(), project.id, user.id, here().page.id, "practice") or abort(404)
    return show_marked(marked, status=practice.status(reader(), project.id, user.id))


@views.post("/practice/round")
def retry() -> ResponseReturnValue:
    """Begin the first round of practice, or another."""
    with workspace().write() as session:
        practice.begin_round(session, here().project.id, here().user.id)
    return redirect(url_for(".next_page"))


def hand_next(after: int) -> int | None:
    project, user = here().project, here().user
    page_id = queue.next_page(reader(), project, user.id, after)
    if page_id and queue.needs_noting(reader(), project, page_id, user.id):
        # Chosen again under the lock, or two people who ask at once would get the same page.
        with workspace().write() as session:
            if page_id := queue.next_page(session, project, user.id, after):
                handouts.note(session, page_id, user.id)
    return page_id


def show_marked(marked: marking.Marked, **particulars: object) -> str:
    schema = here().project.schema
    definitions = {
        "parent": {relation.name: translated(relation.definition) for relation in schema.parent_relations},
        "sibling": {relation.name: translated(relation.definition) for relation in schema.sibling_relations},
    }
    rows = side_by_side(marked.tree, marked.gold)
    return render_template("feedback.html", marked=marked, rows=rows, definitions=definitions, **particulars)


def just_left() -> dict[str, str] | None:
    """The page that the address says was just submitted or skipped, and where to take that back."""
    project, user = here().project, here().user
    for how in _WAYS_TO_LEAVE:
        page_id = request.args.get(how, 0, type=int) % 2**31
        page = pages.get(reader(), project.id, page_id) if page_id else None
        if page and (here().role != "annotator" or queue.may_open(reader(), project, page, user.id)):
            return {"how": how, "title": page.title, "reopen": url_for("queue.reopen", page_id=page.id)}
    return None
