"""A project's pages: the list, adding to it, and the jobs that do the adding."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import jobs, progress, uploads
from annotator.capture.sources import file_name, urls_in
from annotator.discourse.errors import InputError
from annotator.web.context import here, reader, workspace

views = Blueprint("pages", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/")
def index() -> ResponseReturnValue:
    screen = min(max(request.args.get("screen", 0, type=int), 0), 10**6)
    listing = progress.listing(
        reader(), here().project.id, here().user.id, screen, everyones=here().role == "lead"
    )
    size = progress.PAGES_A_SCREEN
    return render_template("pages.html", listing=listing, screen=screen, size=size, **_jobs())


@views.get("/next")
def next_page() -> ResponseReturnValue:
    after = request.args.get("after", 0, type=int) % 2**31
    if page_id := progress.next_page(reader(), here().project.id, here().user.id, after):
        return redirect(url_for("editor.show", page_id=page_id))
    flash("There is no other page for you to label.", "good")
    return redirect(url_for(".index"))


@views.post("/pages")
def add() -> ResponseReturnValue:
    urls = urls_in(request.form.get("urls", ""))
    files = [(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]
    if not urls and not files:
        raise InputError("Give at least one URL, or choose a saved page.")
    with workspace().write() as session:
        for url in urls:
            jobs.enqueue(session, here().project.id, "url", url)
        for name, body in files:
            jobs.enqueue(session, here().project.id, "file", name, uploads.pack([(file_name(name), body)]))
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
