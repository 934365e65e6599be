"""The editor's page, the snapshot that it frames, and the tour. Its calls are in `work`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, current_app, make_response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup

from annotator.campaign import pages
from annotator.campaign.labelling import tour as tour_page
from annotator.campaign.labelling import work
from annotator.campaign.queues import handouts, queue
from annotator.capture.snapshot import ASSET_FOLDER, CONTENT_POLICY, asset_type
from annotator.discourse.schema import WEBDP, Relation, Schema
from annotator.web import access, language
from annotator.web.context import here, reader
from annotator.web.language import t, translated
from annotator.web.queue import just_left

views = Blueprint("editor", __name__, url_prefix="/projects/<int:project_id>/pages/<int:page_id>")

_KEPT_AN_HOUR = "private, max-age=3600"
_FROZEN_HEADERS = {
    "Content-Security-Policy": f"sandbox allow-same-origin; frame-ancestors 'self'; {CONTENT_POLICY}",
    "Cache-Control": _KEPT_AN_HOUR,
}


@views.get("")
def show() -> ResponseReturnValue:
    user, project, page = here().user, here().project, here().page
    response = page_editor(
        skipped=queue.skip_reason(reader(), page.id, user.id),
        left=just_left(),
        is_marked=handouts.given_as(reader(), page.id, user.id) == "practice",
        **msgspec.structs.asdict(work.load(reader(), project, page, user.id)),
    )
    # The editor of the page before fetches this one ahead of time, at an address that is used once.
    if "ahead" in request.args:
        response.headers["Cache-Control"] = _KEPT_AN_HOUR
    return response


@views.get("/snapshot/")
def snapshot() -> ResponseReturnValue:
    return Response(pages.html_of(reader(), here().page) or abort(404), headers=_FROZEN_HEADERS)


@views.get(f"/snapshot/{ASSET_FOLDER}/<name>")
def asset(name: str) -> ResponseReturnValue:
    body = pages.asset(reader(), here().page, name) or abort(404)
    return Response(body, headers=_FROZEN_HEADERS, mimetype=asset_type(name))


@views.get("/tour")
def tour() -> ResponseReturnValue:
    """The page in the address is only where the tour returns to."""
    page = tour_page.page(translated)
    return _editor(
        t("The tour: a practice page"),
        # Browsers keep a snapshot, so each language's has its own address.
        url_for(".tour_snapshot", language=language.current()),
        page={"id": 0, "name": "tour", "title": page.title, "url": ""},
        schema=_explained(WEBDP),
        stream=page.stream,
        runs=page.runs,
        width=640,
        assisted=True,
        blocks=page.blocks,
        practice=True,
    )


@views.get("/tour/snapshot")
def tour_snapshot() -> ResponseReturnValue:
    return render_template("tour.html", page=tour_page.page(translated)), _FROZEN_HEADERS


def page_editor(**particulars: Any) -> Response:
    """The editor on the page in the address, at the block that `?block=` names."""
    project, page = here().project, here().page
    layout = pages.layout_of(reader(), page)
    return _editor(
        page.title,
        url_for("editor.snapshot") if layout else None,
        page={"id": page.id, "name": page.name, "title": page.title, "url": page.url},
        schema=_explained(project.schema),
        stream=layout.stream if layout else "",
        runs=[(run.start, run.end, run.node) for run in layout.runs] if layout else [],
        width=layout.width if layout else 0,
        block=request.args.get("block", 0, type=int) % 2**31,
        **particulars,
    )


def _explained(schema: Schema) -> Schema:
    """With WebDP's definitions and examples in the request's language. Names are data, and stay."""

    def explain(relation: Relation) -> Relation:
        return msgspec.structs.replace(
            relation, definition=translated(relation.definition), example=translated(relation.example)
        )

    return Schema(tuple(map(explain, schema.parent_relations)), tuple(map(explain, schema.sibling_relations)))


def _editor(
    title: str,
    snapshot_url: str | None,
    *,
    mode: str = "",
    links: Sequence[tuple[str, str]] = (),
    urls: Mapping[str, str] = {},
    **particulars: object,
) -> Response:
    """static/editor/work.js describes what the page is given.

    Unless it is one's own work, `mode` says what it is, `links` lead elsewhere and `urls` replace the usual.
    """
    user, page = here().user, here().page
    address = urls.get("editor") or url_for("editor.show")
    # Unsent saves are found by the start of their key, so the gold's cannot be the work's with an ending.
    store = f"{current_app.config['INSTALLATION']}{'/gold' if 'gold' in particulars else ''}"
    given = {
        "project": {"name": here().project.name},
        "user": {"id": user.id, "name": user.name, "keys": user.keys, "is_new": user.is_new},
        "key": f"{store}:{user.id}:{page.id}",
        "csrf": generate_csrf(),
        "urls": {
            "editor": address,
            "snapshot": snapshot_url,
            "tour": url_for("editor.tour"),
            "work": url_for("work.load", ticket=access.ticket()),
            "suggestions": url_for("work.suggest"),
            "revisions": url_for("work.history"),
            "skip": url_for("work.skip"),
            "ahead": url_for("work.ahead"),
            "preferences": url_for("work.prefer"),
            "reopen": url_for("queue.reopen"),
            "next": url_for("queue.next_page", after=page.id),
            "guideline": url_for("guideline.read"),
            "pages": url_for("pages.index"),
            "session": url_for("api.session.read"),
            "sign_in": url_for("accounts.sign_in", next=address),
            **urls,
        },
        **particulars,
    }
    # Within a <script> element, only "<" can end the text.
    text = Markup(msgspec.json.encode(given).decode().replace("<", "\\u003c"))
    shown = {"title": title, "mode": mode, "links": links, "work": given, "work_json": text}
    return make_response(render_template("editor.html", **shown))
