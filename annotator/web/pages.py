"""A project's pages: the list, adding to it, and the jobs that do the adding."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import jobs, pages, progress, queue, uploads
from annotator.capture.crawl import Scope, Target
from annotator.capture.urls import sites_in, urls_in
from annotator.discourse.errors import InputError
from annotator.pipeline.gathering import Wishes
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.language import t
from annotator.web.queue import just_left

views = Blueprint("pages", __name__, url_prefix="/projects/<int:project_id>")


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
        panel=queue.panel(reader(), here().project, here().user.id),
        screen=screen,
        size=size,
        scope=Scope(),
        removed=removed,
        **_jobs(),
    )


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


def _jobs() -> dict[str, object]:
    if here().role != "lead":
        return {}
    return {
        "jobs": jobs.recent(reader(), here().project.id),
        "counts": jobs.counts(reader(), here().project.id),
    }
