"""Going through one's queue."""

from typing import Any

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import pages, queue
from annotator.web.context import here, reader, workspace
from annotator.web.language import t

views = Blueprint("queue", __name__, url_prefix="/projects/<int:project_id>")

_WAYS_TO_LEAVE = ("submitted", "skipped")


@views.get("/next")
def next_page() -> ResponseReturnValue:
    after = request.args.get("after", 0, type=int) % 2**31
    left: dict[str, Any] = {how: after for how in _WAYS_TO_LEAVE if how in request.args}
    if page_id := queue.next_page(reader(), here().project, here().user.id, after):
        return redirect(url_for("editor.show", page_id=page_id, **left))
    flash(t("There is no other page for you to label."), "good")
    return redirect(url_for("pages.index", **left))


@views.post("/pages/<int:page_id>/reopen")
def reopen() -> ResponseReturnValue:
    with workspace().write() as session:
        queue.reopen(session, here().page.id, here().user.id)
    return redirect(url_for("editor.show"))


def just_left() -> dict[str, str] | None:
    """The page that the address says was just submitted or skipped, and where to take that back."""
    for how in _WAYS_TO_LEAVE:
        page_id = request.args.get(how, 0, type=int) % 2**31
        if page_id and (page := pages.get(reader(), here().project.id, page_id)):
            return {"how": how, "title": page.title, "reopen": url_for("queue.reopen", page_id=page.id)}
    return None
