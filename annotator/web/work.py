"""The calls that the editor makes."""

import secrets

import msgspec
from flask import Blueprint, abort, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import pages
from annotator.campaign.labelling import preferences, revisions, suggestions, work
from annotator.campaign.queues import handouts, queue
from annotator.discourse.blocks import Block
from annotator.web.context import here, reader, workspace
from annotator.web.errors import json_error, json_response
from annotator.web.fields import body
from annotator.web.language import t
from annotator.web.queue import hand_next

views = Blueprint("work", __name__, url_prefix="/api")

_PAGE = "/projects/<int:project_id>/pages/<int:page_id>"


class _Blocks(msgspec.Struct):
    blocks: list[Block]


class _Skip(msgspec.Struct):
    reason: str


@views.get(f"{_PAGE}/work")
def load() -> ResponseReturnValue:
    return json_response(work.load(reader(), here().project, here().page, here().user.id))


@views.put(f"{_PAGE}/work")
def save() -> ResponseReturnValue:
    user, project, page = here().user, here().project, here().page
    draft = body(work.Draft)
    revision = work.checked(project, pages.layout_of(reader(), page), draft)
    # Suggestions may have been turned off since the page was opened with them.
    assisted = suggestions.are_shown_to(reader(), project, page, user.id) or any(
        block.confidence is not None for block in revision.blocks
    )
    with workspace().write() as session:
        saved = work.save(session, page.id, user.id, revision, assisted=assisted, seconds=draft.seconds)
    return answer_to(saved)


@views.post(f"{_PAGE}/suggestions")
def suggest() -> ResponseReturnValue:
    user, project, page = here().user, here().project, here().page
    blocks = suggestions.suggest(reader(), project, page, body(_Blocks).blocks, user.id)
    return json_response(_Blocks(blocks))


@views.get(f"{_PAGE}/revisions")
def history() -> ResponseReturnValue:
    return json_response({"revisions": revisions.listing(reader(), here().page.id, here().user.id)})


@views.get(f"{_PAGE}/revisions/<int(max=2147483647):number>")
def revision(number: int) -> ResponseReturnValue:
    blocks = revisions.blocks_of(reader(), here().page.id, here().user.id, number)
    return abort(404) if blocks is None else json_response(_Blocks(blocks))


@views.put(f"{_PAGE}/skip")
def skip() -> ResponseReturnValue:
    reason = body(_Skip).reason
    with workspace().write() as session:
        queue.skip(session, here().page.id, here().user.id, reason)
    return json_response({})


@views.get(f"{_PAGE}/ahead")
def ahead() -> ResponseReturnValue:
    """What to fetch now, so that the page after this one opens from the browser's cache."""
    project, page = here().project, here().page
    # Feedback comes after a practice page, and cannot be fetched before the submit.
    is_practice = handouts.given_as(reader(), page.id, here().user.id) == "practice"
    page_id = None if is_practice else hand_next(page.id)
    following = pages.get(reader(), project.id, page_id) if page_id else None
    if following is None:
        return json_response({"editor": None, "snapshot": None})
    editor = url_for("editor.show", page_id=following.id, submitted=page.id, ahead=secrets.token_hex(8))
    snapshot = following.html_key and url_for("editor.snapshot", page_id=following.id)
    return json_response({"editor": editor, "snapshot": snapshot})


@views.patch("/preferences")
def prefer() -> ResponseReturnValue:
    wanted = body(preferences.Change)
    with workspace().write() as session:
        preferences.change(session, here().user.id, wanted)
    return json_response({})


def answer_to(saved: work.Saved) -> ResponseReturnValue:
    if saved.is_stale:
        return json_error(
            409,
            t("This page was saved from somewhere else. Both versions are kept."),
            revision=saved.revision,
        )
    return json_response({"revision": saved.revision})
