"""The editor's page, the snapshot that it frames, and the calls that it makes."""

from typing import TypeVar

import msgspec
from flask import Blueprint, Response, abort, current_app, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from markupsafe import Markup

from annotator.campaign import pages, work
from annotator.capture.limits import MEGABYTE
from annotator.capture.snapshot import ASSET_FOLDER, CONTENT_POLICY, asset_type
from annotator.discourse.blocks import Block
from annotator.discourse.errors import InputError
from annotator.web.context import here, reader, workspace
from annotator.web.errors import json_error, json_response

views = Blueprint("editor", __name__)

_PAGE = "/projects/<int:project_id>/pages/<int:page_id>"
_SAVE_BYTES = 30 * MEGABYTE
_FROZEN_HEADERS = {
    "Content-Security-Policy": f"sandbox allow-same-origin; frame-ancestors 'self'; {CONTENT_POLICY}",
    "Cache-Control": "private, max-age=3600",
}
Body = TypeVar("Body")


class _Blocks(msgspec.Struct):
    blocks: list[Block]


@views.get(_PAGE)
def show() -> ResponseReturnValue:
    user, project, page = here().user, here().project, here().page
    layout = pages.layout_of(reader(), page)
    given = {
        "page": {"id": page.id, "name": page.name, "title": page.title, "url": page.url},
        "project": {"name": project.name},
        "user": {"id": user.id, "name": user.name},
        "key": f"{current_app.config['INSTALLATION']}:{user.id}:{page.id}",
        "csrf": generate_csrf(),
        "urls": {
            "work": url_for(".load"),
            "suggestions": url_for(".suggest"),
            "snapshot": layout and url_for(".snapshot"),
            "next": url_for("pages.next_page", after=page.id),
            "pages": url_for("pages.index"),
            "session": url_for("accounts.who"),
            "sign_in": url_for("accounts.sign_in", next=url_for(".show")),
        },
        "schema": project.schema,
        "stream": layout.stream if layout else "",
        "runs": [(run.start, run.end, run.node) for run in layout.runs] if layout else [],
        "width": layout.width if layout else 0,
        "assisted": project.shows_suggestions,
        **msgspec.structs.asdict(work.load(reader(), project, page, user.id)),
    }
    # Within a <script> element, only "<" can end the text.
    text = Markup(msgspec.json.encode(given).decode().replace("<", "\\u003c"))
    return render_template("editor.html", title=page.title, work_json=text)


@views.get(f"{_PAGE}/snapshot/")
def snapshot() -> ResponseReturnValue:
    return Response(pages.html_of(reader(), here().page) or abort(404), headers=_FROZEN_HEADERS)


@views.get(f"{_PAGE}/snapshot/{ASSET_FOLDER}/<name>")
def asset(name: str) -> ResponseReturnValue:
    body = pages.asset(reader(), here().page, name) or abort(404)
    return Response(body, headers=_FROZEN_HEADERS, mimetype=asset_type(name))


@views.get(f"/api{_PAGE}/work")
def load() -> ResponseReturnValue:
    return json_response(work.load(reader(), here().project, here().page, here().user.id))


@views.put(f"/api{_PAGE}/work")
def save() -> ResponseReturnValue:
    user, project, page = here().user, here().project, here().page
    revision = work.checked(project, pages.layout_of(reader(), page), _body(work.Draft))
    # Suggestions may have been turned off since the page was opened with them.
    assisted = project.shows_suggestions or any(block.confidence is not None for block in revision.blocks)
    with workspace().write() as session:
        saved = work.save(session, page.id, user.id, revision, assisted=assisted)
    if saved.is_stale:
        return json_error(
            409, "This page was saved from somewhere else. Both versions are kept.", revision=saved.revision
        )
    return json_response({"revision": saved.revision})


@views.post(f"/api{_PAGE}/suggestions")
def suggest() -> ResponseReturnValue:
    layout = pages.layout_of(reader(), here().page)
    return json_response(_Blocks(work.suggest(here().project, layout, _body(_Blocks).blocks)))


def _body(shape: type[Body]) -> Body:
    request.max_content_length = _SAVE_BYTES
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"The request is malformed: {error}.") from error
