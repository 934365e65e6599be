"""The queue of differences, the editor for a page's gold, and viewing and comparing its submissions."""

from string import ascii_uppercase
from typing import Any, cast, get_args

import msgspec
from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import pages
from annotator.campaign.adjudicating import disputes, gold, sides
from annotator.campaign.labelling import feedback, submissions
from annotator.discourse.scores import tally
from annotator.report.differences import side_by_side
from annotator.report.figures import figures
from annotator.web import gold as calls
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.editor import page_editor
from annotator.web.language import t

views = Blueprint("adjudication", __name__)
views.register_blueprint(calls.views)

_PROJECT = "/projects/<int:project_id>"
_PAGE = f"{_PROJECT}/pages/<int:page_id>"
_HIDES_NAMES = "hides_names"


@views.get(f"{_PROJECT}/adjudication")
def index() -> ResponseReturnValue:
    state = request.args.get("state", "open")
    if state not in get_args(disputes.State):
        abort(404)
    number = request.args.get("page", 1, type=int)
    listing = disputes.listing(reader(), here().project, here().user.id, cast(disputes.State, state), number)
    return render_template("adjudication.html", listing=listing, state=state, hides_names=_hides_names())


@views.post(f"{_PROJECT}/adjudication/names")
def hide_names() -> ResponseReturnValue:
    session[_HIDES_NAMES] = request.form.get("hide") == "1"
    return redirect(url_for(".index"))


@views.get(f"{_PROJECT}/adjudication/next")
def next_page() -> ResponseReturnValue:
    after = request.args.get("after", 0, type=int) % 2**31
    left: dict[str, Any] = {"submitted": after} if "submitted" in request.args else {}
    if page_id := disputes.next_page(reader(), here().project, here().user.id, after):
        return redirect(url_for(".settle", page_id=page_id, **left))
    if left:
        flash(t("The gold is submitted. There is no other page for you to adjudicate."), "good")
    else:
        flash(t("There is no other page for you to adjudicate."), "good")
    return redirect(url_for(".index"))


@views.get(f"{_PAGE}/adjudicate")
def settle() -> ResponseReturnValue:
    calls.look()
    work, basis, found = gold.load(reader(), here().project, here().page, here().user.id)
    before = pages.get(reader(), here().project.id, request.args.get("submitted", 0, type=int) % 2**31)
    shown = zip(found.submissions, found.merged.sides, strict=True) if found else []
    return page_editor(
        mode=t("Gold"),
        links=[(t("Compare, or return with a note"), url_for(".compare"))] if found else [],
        urls={
            "editor": url_for(".settle"),
            "work": url_for(".gold.load"),
            "revisions": url_for(".gold.history"),
            "next": url_for(".next_page", after=here().page.id),
            "pages": url_for(".index"),
        },
        gold={
            "sides": [
                {"name": None if _hides_names() else side.author.name, "blocks": blocks}
                for side, blocks in shown
            ],
            "cuts": found.merged.cuts if found else [],
            "start": found.merged.start(0) if found and basis != "new" else [],
            "basis": basis,
            "before": before and {"title": before.title, "url": url_for(".settle", page_id=before.id)},
        },
        **msgspec.structs.asdict(work),
    )


@views.get(f"{_PAGE}/view")
def view() -> ResponseReturnValue:
    """`?author=` is a user's id or "gold", `&block=` a block's id. `&scored` shows what was scored."""
    is_gold = request.args.get("author") == "gold"
    author_id = None if is_gold else request.args.get("author", 0, type=int) % 2**31
    if author_id != here().user.id:
        calls.look()
    as_scored = "scored" in request.args
    found = sides.submitted_by(reader(), here().project, here().page, author_id, as_scored=as_scored)
    author, blocks = found or abort(404)
    whose_work = t("Viewing a submission") if _hides_names() else t("Viewing {name}'s work", name=author.name)
    return page_editor(
        mode=t("Viewing the gold") if author_id is None else whose_work,
        links=[(t("Adjudicate"), url_for(".settle")), (t("Compare"), url_for(".compare"))],
        urls={"editor": url_for(".view", author=author_id or "gold", scored=as_scored or None)},
        viewing=True,
        assisted=False,
        blocks=blocks,
    )


@views.get(f"{_PAGE}/submissions")
def compare() -> ResponseReturnValue:
    """One tree, or two side by side: those that `?author=` names by id or as "gold", else the first two."""
    calls.look()
    found = sides.with_gold(reader(), here().page)
    work = sides.of_page(reader(), here().page) if _hides_names() else [s for s in found if s.kind == "work"]
    trees = {str(submission.author.id): submission for submission in work}
    names = {key: submission.author.name for key, submission in trees.items()}
    if _hides_names():
        names |= {
            key: t("Side {side}", side=letter) for key, letter in zip(trees, ascii_uppercase, strict=False)
        }
    settled = next((submission for submission in found if submission.kind == "gold"), None)
    if settled:
        trees["gold"], names["gold"] = settled, t("Gold")
    wanted = [key for key in dict.fromkeys(request.args.getlist("author")) if key in trees]
    shown = {key: trees[key].tree for key in (wanted or list(trees)[: len(work) or 1])[:2]}
    pair = list(shown.values())
    return render_template(
        "compare.html",
        names=names,
        shown=shown,
        is_gold=[key for key, tree in shown.items() if settled and submissions.same(settled.tree, tree)],
        rows=side_by_side(pair[0], pair[-1]) if pair else [],
        figures=figures([tally(*pair)], 1) if len(pair) == 2 else None,
        longest_note=feedback.LONGEST_NOTE,
    )


@views.post(f"{_PAGE}/gold")
def make_gold() -> ResponseReturnValue:
    with workspace().write() as writer:
        gold.make_gold(writer, here().page, form_id("author"), here().user.id)
    flash(t("That labelling is now this page's gold, and is the one that an export holds."), "good")
    return redirect(url_for(".compare"))


@views.post(f"{_PAGE}/gold/remove")
def remove_gold() -> ResponseReturnValue:
    with workspace().write() as writer:
        gold.remove_gold(writer, here().page)
    return redirect(url_for(".compare"))


@views.post(f"{_PAGE}/return")
def give_back() -> ResponseReturnValue:
    with workspace().write() as writer:
        sides.give_back(writer, here().page, form_id("author"), request.form.get("note", ""))
    flash(t("It is their draft again, and counts when they next submit it."), "good")
    return redirect(url_for(".compare"))


def _hides_names() -> bool:
    return bool(session.get(_HIDES_NAMES))
