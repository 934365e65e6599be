"""Finding blocks by text and by structure."""

from typing import Any

import msgspec
from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign.measuring import looking, search
from annotator.report.finding import Query, pieces
from annotator.web.context import here, workspace
from annotator.web.language import t

views = Blueprint("search", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/search")
def index() -> ResponseReturnValue:
    context, results, unread = here(), None, 0
    try:
        query = msgspec.convert({name: value.strip() for name, value in request.args.items()}, Query)
    except msgspec.ValidationError:
        abort(400, t("A block is either text or a picture."))
    if query != Query():
        after = request.args.get("after", 0, type=int)
        results, unread = looking.find(
            workspace(), context.project, context.user.id, context.role, query, after
        )
    return render_template(
        "search.html",
        query=query,
        arguments=msgspec.to_builtins(query),
        results=results,
        unread=unread,
        longest=search.LONGEST_TEXT,
        pieces=pieces,
        open_at=_open_at,
    )


def _open_at(page_id: int, source: search.Source) -> str:
    place: dict[str, Any] = {"page_id": page_id, "block": source.block_id}
    if source.author is None or here().role == "annotator":
        return url_for("editor.show", **place)
    return url_for("adjudication.view", author=source.author, **place)
