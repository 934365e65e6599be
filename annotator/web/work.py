"""Your own work on a page. These are the calls that the editor makes."""

import secrets

import msgspec
from flask import Blueprint, abort, url_for

from annotator.campaign import pages
from annotator.campaign.labelling import preferences, revisions, suggestions, work
from annotator.campaign.queues import handouts, queue
from annotator.discourse.blocks import Block
from annotator.web.calls import PAGE, call
from annotator.web.context import here, reader, workspace
from annotator.web.errors import json_error
from annotator.web.language import t
from annotator.web.queue import hand_next

views = Blueprint("work", __name__)


class Blocks(msgspec.Struct):
    blocks: list[Block]


class Skip(msgspec.Struct):
    reason: str


class Stored(msgspec.Struct):
    revision: int | None
    """The `base` of the next save."""


class History(msgspec.Struct):
    revisions: list[revisions.Entry]


class Ahead(msgspec.Struct):
    """Paths to fetch, or null."""

    editor: str | None = None
    snapshot: str | None = None


@views.get(f"{PAGE}/work")
@call
def load() -> work.Work:
    """Load your latest revision, or else the blocks to start from."""
    return work.load(reader(), here().project, here().page, here().user.id)


@views.put(f"{PAGE}/work")
@call
def save(body: work.Draft) -> Stored:
    """Save or submit your work. A repeated `token` is stored once. An old `base` is kept, but is a 409."""
    user, project, page = here().user, here().project, here().page
    revision = work.checked(project, pages.layout_of(reader(), page), body)
    # Suggestions may have been turned off since the page was opened with them.
    assisted = suggestions.are_shown_to(reader(), project, page, user.id) or any(
        block.confidence is not None for block in revision.blocks
    )
    with workspace().write() as session:
        saved = work.save(session, page.id, user.id, revision, assisted=assisted, seconds=body.seconds)
    return answer_to(saved)


@views.post(f"{PAGE}/suggestions")
@call
def suggest(body: Blocks) -> Blocks:
    """Have whatever is unreviewed parsed again, around your decisions."""
    return Blocks(suggestions.suggest(reader(), here().project, here().page, body.blocks, here().user.id))


@views.get(f"{PAGE}/revisions")
@call
def history() -> History:
    """List your revisions of a page, the latest first."""
    return History(revisions.listing(reader(), here().page.id, here().user.id))


@views.get(f"{PAGE}/revisions/<int:number>")
@call
def revision(number: int) -> Blocks:
    """Read one of your revisions."""
    blocks = revisions.blocks_of(reader(), here().page.id, here().user.id, number)
    return abort(404) if blocks is None else Blocks(blocks)


@views.put(f"{PAGE}/skip")
@call
def skip(body: Skip) -> None:
    """Skip a page, and say why."""
    with workspace().write() as session:
        queue.skip(session, here().page.id, here().user.id, body.reason)


@views.get(f"{PAGE}/ahead")
@call
def ahead() -> Ahead:
    """Find what to fetch now, so that the page after this one opens from the browser's cache."""
    project, page = here().project, here().page
    # Feedback comes after a practice page, and cannot be fetched before the submit.
    is_practice = handouts.given_as(reader(), page.id, here().user.id) == "practice"
    page_id = None if is_practice else hand_next(page.id)
    following = pages.get(reader(), project.id, page_id) if page_id else None
    if following is None:
        return Ahead()
    editor = url_for("editor.show", page_id=following.id, submitted=page.id, ahead=secrets.token_hex(8))
    snapshot = following.html_key and url_for("editor.snapshot", page_id=following.id)
    return Ahead(editor, snapshot)


@views.patch("/api/preferences")
@call
def prefer(body: preferences.Change) -> None:
    """Change your keys in the editor, or put its tour away."""
    with workspace().write() as session:
        preferences.change(session, here().user.id, body)


def answer_to(saved: work.Saved) -> Stored:
    if saved.is_stale:
        message = t("This page was saved from somewhere else. Both versions are kept.")
        abort(json_error(409, message, revision=saved.revision))
    return Stored(saved.revision)
