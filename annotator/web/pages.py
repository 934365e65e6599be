"""A project's pages: the list, adding to it, and the jobs that do the adding."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import jobs, pages, progress, uploads
from annotator.capture.crawl import Scope, Target
from annotator.capture.urls import sites_in, urls_in
from annotator.discourse.errors import InputError
from annotator.pipeline.gathering import Wishes
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.language import t

views = Blueprint("pages", __name__, url_prefix="/projects/<int:project_id>")

_WAYS_TO_LEAVE = ("submitted", "skipped")


@views.get("/")
def index() -> ResponseReturnValue:
    screen = min(max(request.args.get("screen", 0, type=int), 0), 10**6)
    listing = progress.listing(
        reader(), here().project.id, here().user.id, screen, everyones=here().role == "lead"
    )
    removed = pages.removed(reader(), here().project.id) if here().role == "lead" else []
    size = progress.PAGES_A_SCREEN
    return render_template(
        "pages.html",
        left=just_left(),
        listing=listing,
        screen=screen,
        size=size,
        scope=Scope(),
        removed=removed,
        **_jobs(),
    )


@views.get("/next")
def next_page() -> ResponseReturnValue:
    after = request.args.get("after", 0, type=int) % 2**31
    left: dict[str, Any] = {how: after for how in _WAYS_TO_LEAVE if how in request.args}
    if page_id := progress.next_page(reader(), here().project, here().user.id, after):
        return redirect(url_for("editor.show", page_id=page_id, **left))
    flash(t("There is no other page for you to label."), "good")
    return redirect(url_for(".index", **left))


@views.post("/pages/<int:page_id>/reopen")
def reopen() -> ResponseReturnValue:
    with workspace().write() as session:
        progress.reopen(session, here().page.id, here().user.id)
    return redirect(url_for("editor.show"))


@views.post("/pages")
def add() -> ResponseReturnValue:
    typed = request.form.get("urls", "")
    urls = urls_in(typed) or typed.split()[:1]
    files = [(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]
    if not urls and not files:
        raise InputError(t("Give at least one URL, or choose a saved page."))
    scope = Scope(
        request.form.get("depth", 0, type=int),
        request.form.get("max_pages", Scope().max_pages, type=int),
        sites_in(request.form.get("sites", "")),
        request.form.get("pattern", "").strip(),
    )
    wishes, batch, project_id = (
        Wishes(scope, "keep_notices" in request.form),
        jobs.new_batch(),
        here().project.id,
    )
    upload = uploads.pack(files) if files else None
    with workspace().write() as session:
        for url in urls:
            jobs.enqueue(session, project_id, "url", url, batch=batch, wishes=wishes, target=Target(url))
        if upload:
            jobs.enqueue(session, project_id, "upload", *upload, batch=batch, wishes=wishes)
    return redirect(url_for(".index"))


@views.post("/pages/<int:page_id>/remove")
def remove() -> ResponseReturnValue:
    with workspace().write() as session:
        pages.remove(session, here().page.id)
    done = t(
        "“{name}” is removed. You can restore it, with its labels, below the list.", name=here().page.name
    )
    flash(done, "good")
    return redirect(url_for(".index"))


@views.post("/pages/restore")
def restore() -> ResponseReturnValue:
    with workspace().write() as session:
        pages.restore(session, here().project.id, form_id("page"))
    return redirect(url_for(".index"))


@views.get("/activity")
def activity() -> ResponseReturnValue:
    """The part of the list that the browser fetches again while jobs run."""
    return render_template("_activity.html", **_jobs())


@views.post("/activity/<any(cancel, retry, clear):action>")
def change_jobs(action: str) -> ResponseReturnValue:
    with workspace().write() as session:
        {"cancel": jobs.cancel, "retry": jobs.retry, "clear": jobs.clear}[action](session, here().project.id)
    return redirect(url_for(".index"))


def just_left() -> dict[str, str] | None:
    """The page that the address says was just submitted or skipped, and where to take that back."""
    for how in _WAYS_TO_LEAVE:
        page_id = request.args.get(how, 0, type=int) % 2**31
        if page_id and (page := pages.get(reader(), here().project.id, page_id)):
            return {"how": how, "title": page.title, "reopen": url_for("pages.reopen", page_id=page.id)}
    return None


def _jobs() -> dict[str, object]:
    if here().role != "lead":
        return {}
    return {
        "jobs": jobs.recent(reader(), here().project.id),
        "counts": jobs.counts(reader(), here().project.id),
    }
