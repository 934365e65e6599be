"""Setting up practice and gold checks, and their results."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import projects
from annotator.campaign.queues import checks, coaching, marking
from annotator.web import fields
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.language import t
from annotator.web.queue import show_marked

views = Blueprint("practice", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/practice")
def index() -> ResponseReturnValue:
    project_id = here().project.id
    return render_template(
        "practice.html",
        gold=coaching.gold_pages(reader(), project_id),
        gold_count=coaching.gold_count(reader(), project_id),
        standard=checks.standard_of(reader(), project_id),
        results=coaching.results(reader(), project_id),
        most=coaching.MOST_PAGES,
        rarest=checks.RAREST,
    )


@views.post("/practice")
def change() -> ResponseReturnValue:
    project_id, count = here().project.id, fields.optional_number("count", int)
    page_ids = fields.ids("pages") if count is None else coaching.draw(reader(), project_id, count)
    page_ids = [] if "off" in request.form else page_ids
    pass_mark = fields.number("pass_mark", float, checks.USUAL_PASS_MARK)
    with workspace().write() as session:
        coaching.set_practice(session, project_id, page_ids, pass_mark)
    flash(t("Annotators now practise before any other work.") if page_ids else t("Practice is off."), "good")
    return redirect(url_for(".index"))


@views.post("/practice/pass")
def let_pass() -> ResponseReturnValue:
    with workspace().write() as session:
        coaching.let_pass(session, here().project.id, form_id("user"))
    return redirect(url_for(".index"))


@views.post("/practice/checks")
def change_checks() -> ResponseReturnValue:
    every = fields.number("every", int, 0)
    with workspace().write() as session:
        waiting = checks.set_frequency(session, here().project.id, every)
    if not every:
        flash(t("Gold checks are off."), "good")
    elif waiting:
        flash(t("Gold checks mixed into the queues: {n}.", n=waiting), "good")
    else:
        flash(t("Saved, but no check is in a queue yet. That takes assigned pages, and spare gold."), "warn")
    return redirect(url_for(".index"))


@views.get("/pages/<int:page_id>/marked/<int:user_id>")
def marked(user_id: int) -> ResponseReturnValue:
    project_id = here().project.id
    authors = {user.id: user for user, _ in projects.members(reader(), project_id)}
    author = authors.get(user_id) or abort(404)
    found = marking.of_page(reader(), project_id, user_id, here().page.id, "practice", "check")
    return show_marked(found or abort(404), author=author)
