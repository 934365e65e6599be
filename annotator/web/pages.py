"""A project's pages: the list, adding to it, and the jobs that do the adding."""

import msgspec
from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import errands
from annotator.campaign.background import jobs
from annotator.campaign.overview import bulk, filters, listing, progress
from annotator.campaign.overview.filters import Filter, Viewer
from annotator.campaign.queues import queue
from annotator.capture.crawl import Scope
from annotator.capture.urls import sites_in, urls_in
from annotator.discourse.errors import InputError
from annotator.pipeline.gathering import Wishes
from annotator.web import fields
from annotator.web.context import here, reader, workspace
from annotator.web.counts import say_renamed
from annotator.web.language import t, tn
from annotator.web.queue import just_left

views = Blueprint("pages", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/")
def index() -> ResponseReturnValue:
    project, who, asked = here().project, viewer(), _asked()
    screen, undo = (request.args.get(name, 0, type=int) for name in ("screen", "undo"))
    is_lead, undo = who.role == "lead", undo % 2**31
    return render_template(
        "pages.html",
        left=just_left(),
        panel=queue.panel(reader(), project, who.user_id),
        listing=listing.listing(reader(), project, who, asked, screen),
        size=listing.PAGES_A_SCREEN,
        asked=asked,
        query=msgspec.to_builtins(asked),
        people=progress.people(reader(), project.id) if who.sees_all else [],
        batches=listing.batches(reader(), project.id) if who.sees_all else [],
        removed=listing.removed_count(reader(), project.id) if is_lead else 0,
        undo=undo,
        undoable=listing.removed_count(reader(), project.id, undo) if is_lead and undo else 0,
        scope=Scope(),
        **_jobs(),
    )


@views.post("/pages")
def add() -> ResponseReturnValue:
    typed = request.form.get("urls", "")
    urls = urls_in(typed) or typed.split()[:1]
    scope = Scope(
        request.form.get("depth", 0, type=int),
        request.form.get("max_pages", Scope().max_pages, type=int),
        sites_in(request.form.get("sites", "")),
        request.form.get("pattern", "").strip(),
    )
    wishes = Wishes(scope, "keep_notices" in request.form)
    errands.add_pages(workspace(), here().project.id, urls, fields.files(), wishes)
    return redirect(url_for(".index"))


@views.post("/pages/change")
def change() -> ResponseReturnValue:
    """Act on the ticked pages, or on all that match the address's filter."""
    if "matching" in request.form:
        chosen = filters.matching(reader(), here().project, viewer(), _asked())
    else:
        chosen = request.form.getlist("page", type=int)
    return _act(chosen, fields.read(bulk.Action, request.form))


@views.post("/pages/<int:page_id>/remove")
def remove() -> ResponseReturnValue:
    return _act([here().page.id], bulk.Action("remove"))


@views.post("/pages/restore")
def restore() -> ResponseReturnValue:
    """The page whose own button was pressed, else the ticked ones, else all those of a removal."""
    chosen = request.form.getlist("only" if "only" in request.form else "page", type=int)
    if not chosen:
        removal = fields.read(Filter, request.form, state="removed")
        chosen = filters.matching(reader(), here().project, viewer(), removal) if removal.removal else []
    if not chosen:
        raise InputError("Those pages have been restored already.")
    return _act(chosen, bulk.Action("restore"))


@views.get("/activity")
def activity() -> ResponseReturnValue:
    """The part of the list that the browser fetches again while jobs run."""
    return render_template("_activity.html", **_jobs())


@views.post("/activity/<any(cancel, retry, clear):action>")
def change_jobs(action: str) -> ResponseReturnValue:
    with workspace().write() as session:
        {"cancel": jobs.cancel, "retry": jobs.retry, "clear": jobs.clear}[action](session, here().project.id)
    return redirect(url_for(".index"))


def viewer() -> Viewer:
    return Viewer(here().user.id, here().role)


def _asked() -> Filter:
    return viewer().allowed(fields.read(Filter, request.args))


def _act(page_ids: list[int], action: bulk.Action) -> ResponseReturnValue:
    back = msgspec.to_builtins(_asked()) | {"screen": request.args.get("screen", type=int) or None}
    with workspace().write() as session:
        done = bulk.act(session, here().project.id, page_ids, action)
    n = done.count
    said = {
        "assign": tn(n, "1 page is newly assigned.", "{n} pages are newly assigned."),
        "unassign": tn(
            n,
            "1 page is unassigned. Any work on it stays.",
            "{n} pages are unassigned. Any work on them stays.",
        ),
        "split": tn(n, "1 page has a new split.", "{n} pages have a new split."),
        "batch": tn(n, "The batch of 1 page is set.", "The batch of {n} pages is set."),
        "return": tn(
            n, "1 submission is its author's draft again.", "{n} submissions are their authors' drafts again."
        ),
        "restore": tn(
            n, "1 page is restored, with its labels.", "{n} pages are restored, with their labels."
        ),
    }
    if not n:
        flash(t("There was nothing to change on those pages."), "warn")
    elif action.kind in said:
        flash(said[action.kind], "good")
    say_renamed(done.renamed)
    return redirect(url_for(".index", **back, undo=done.removal))


def _jobs() -> dict[str, object]:
    if here().role != "lead":
        return {}
    return {
        "jobs": jobs.recent(reader(), here().project.id),
        "counts": jobs.counts(reader(), here().project.id),
    }
