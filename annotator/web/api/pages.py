"""Pages: listing them, reading one, and changing many at once."""

from typing import Annotated

from flask import Blueprint, Response, make_response
from msgspec import Struct

from annotator.campaign import pages
from annotator.campaign.overview import bulk, filters, listing
from annotator.campaign.overview.filters import Filter, Number
from annotator.capture.snapshot import ASSET_FOLDER
from annotator.discourse.errors import InputError
from annotator.web import editor
from annotator.web.api.paging import Paged, Paging, part
from annotator.web.calls import PAGE, PROJECT, Shape, call
from annotator.web.context import here, reader, workspace
from annotator.web.pages import viewer

views = Blueprint("pages", __name__)


class Page(Struct):
    id: int
    name: str
    title: str
    url: str
    stream: str
    """The snapshot's visible text. A block's `ranges` count its code points."""


class Bulk(Shape, frozen=True):
    """Give either `pages` or `matching`."""

    action: bulk.Action
    pages: list[Number] | None = None
    matching: Filter | None = None
    """An empty filter matches every page."""


@views.get(f"{PROJECT}/pages")
@call
def index(asked: Filter, paging: Paging) -> Paged[listing.Row]:
    """List and filter pages. An annotator sees only their own pages and work."""
    found = filters.matching(reader(), here().project, viewer(), asked)
    return part(paging, listing.rows(reader(), viewer(), paging.cut(found)), len(found))


@views.post(f"{PROJECT}/pages/change")
@call
def change(body: Bulk) -> bulk.Done:
    """Assign, unassign, move, batch, return, remove or restore many pages."""
    if (body.pages is None) == (body.matching is None):
        raise InputError("Give either `pages` or `matching`.")
    project, asked = here().project, body.matching
    chosen = body.pages if asked is None else filters.matching(reader(), project, viewer(), asked)
    if not chosen:
        return bulk.Done(0)
    with workspace().write() as session:
        return bulk.act(session, project.id, chosen, body.action)


@views.get(PAGE)
@call
def read() -> Page:
    """Read a page and its text."""
    page = here().page
    layout = pages.layout_of(reader(), page)
    return Page(page.id, page.name, page.title, page.url, layout.stream if layout else "")


@views.get(f"{PAGE}/snapshot/")
@call
def snapshot() -> Annotated[Response, "text/html"]:
    """Download a page's snapshot."""
    return make_response(editor.snapshot())


@views.get(f"{PAGE}/snapshot/{ASSET_FOLDER}/<name>")
@call
def asset(name: str) -> Annotated[Response, "*/*"]:
    """Download a picture or font of a snapshot."""
    return make_response(editor.asset(name))
