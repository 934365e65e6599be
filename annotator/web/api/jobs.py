"""Adding pages, and the jobs that do it."""

from typing import Annotated, Literal

from flask import Blueprint
from msgspec import Meta, Struct

from annotator.campaign import errands
from annotator.campaign.background import jobs
from annotator.capture.crawl import Scope
from annotator.capture.urls import sites_in, urls_in
from annotator.pipeline.gathering import Wishes
from annotator.web.api.paging import Paged, Paging, part
from annotator.web.calls import PROJECT, Shape, call
from annotator.web.context import here, reader, workspace

views = Blueprint("jobs", __name__, url_prefix=PROJECT)

_Text = Annotated[str, Meta(max_length=8000)]


class _Keeping(Shape, frozen=True, kw_only=True):
    keep_notices: bool = False
    """Keep pages that look like an error, sign-in or verification screen."""


class Urls(_Keeping, frozen=True):
    urls: Annotated[list[_Text], Meta(min_length=1, max_length=10_000)]
    depth: Annotated[int, Meta(ge=0, le=100)] = 0
    """How many links to follow from each."""
    max_pages: Annotated[int, Meta(ge=1, le=1_000_000)] = Scope().max_pages
    sites: tuple[_Text, ...] = ()
    """Other sites that a crawl may enter."""
    pattern: _Text = ""
    """Text that a crawled URL must hold, in which `*` stands for anything."""


class Queued(Struct):
    batch: str
    """List the jobs of this batch to see what came of it."""


class JobsChange(Shape, frozen=True):
    action: Literal["cancel", "retry", "clear"]


@views.post("/pages")
@call
def add_urls(body: Urls) -> Queued:
    """Capture or crawl URLs, in the background."""
    urls = dict.fromkeys(url for typed in body.urls for url in urls_in(typed) or typed.split()[:1])
    scope = Scope(body.depth, body.max_pages, sites_in(" ".join(body.sites)), body.pattern.strip())
    wishes = Wishes(scope, body.keep_notices)
    return Queued(errands.add_pages(workspace(), here().project.id, list(urls), [], wishes))


@views.post("/pages/upload")
@call
def upload(keeping: _Keeping, files: errands.Files) -> Queued:
    """Add saved pages, in the background: HTML, MHTML or zips."""
    wishes = Wishes(Scope(), keeping.keep_notices)
    return Queued(errands.add_pages(workspace(), here().project.id, [], files, wishes))


@views.get("/jobs")
@call
def index(which: errands.Which, paging: Paging) -> Paged[errands.Errand]:
    """List jobs, the oldest first."""
    return part(paging, *errands.listing(reader(), here().project.id, which, paging.start, paging.limit))


@views.post("/jobs/change")
@call
def change(body: JobsChange) -> None:
    """Cancel the unfinished jobs that add pages, retry the failed and cancelled, or clear the ended."""
    with workspace().write() as session:
        getattr(jobs, body.action)(session, here().project.id)
