"""Comparing the submissions of a page, and settling its gold."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import feedback, gold, submissions
from annotator.discourse.scores import tally
from annotator.report.differences import side_by_side
from annotator.report.figures import figures
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.language import t

views = Blueprint("adjudication", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/pages/<int:page_id>/submissions")
def compare() -> ResponseReturnValue:
    """One submission, or two side by side: those of the authors that are asked for, else the first two."""
    found = submissions.of_page(reader(), here().page)
    work = [submission for submission in found if submission.kind == "work"]
    wanted = request.args.getlist("author", type=int)
    shown = ([submission for submission in work if submission.author.id in wanted] or work)[:2]
    trees = [submission.tree for submission in shown]
    settled = next((submission.tree for submission in found if submission.kind == "gold"), None)
    return render_template(
        "compare.html",
        work=work,
        has_gold=settled is not None,
        shown=shown,
        is_gold=[settled is not None and submissions.same(settled, tree) for tree in trees],
        rows=side_by_side(trees[0], trees[-1]) if trees else [],
        figures=figures([tally(*trees)], 1) if len(trees) == 2 else None,
    )


@views.post("/pages/<int:page_id>/gold")
def make_gold() -> ResponseReturnValue:
    with workspace().write() as session:
        gold.make_gold(session, here().page, form_id("author"), here().user.id)
    flash(t("That labelling is now this page's gold, and is the one that an export holds."), "good")
    return redirect(url_for(".compare"))


@views.post("/pages/<int:page_id>/gold/remove")
def remove_gold() -> ResponseReturnValue:
    with workspace().write() as session:
        gold.remove_gold(session, here().page)
    return redirect(url_for(".compare"))


@views.post("/pages/<int:page_id>/return")
def give_back() -> ResponseReturnValue:
    with workspace().write() as session:
        feedback.give_back(session, here().page.id, form_id("author"))
    flash(t("It is their draft again, and counts when they next submit it."), "good")
    return redirect(url_for(".compare"))


@views.get("/adjudication")
def index() -> ResponseReturnValue:
    return render_template("base.html")


@views.get("/pages/<int:page_id>/view")
def view() -> ResponseReturnValue:
    """`?author=` is a user's id or "gold", and `&block=` the id of the block to show."""
    return redirect(url_for(".compare"))
