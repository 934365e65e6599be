"""Drawing the splits."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign.splitting import split_review, splits
from annotator.discourse.errors import InputError
from annotator.formats.dataset import SPLITS
from annotator.web import fields
from annotator.web.context import here, reader, workspace
from annotator.web.counts import say_renamed
from annotator.web.language import t, tn

views = Blueprint("splits", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/splits")
def index() -> ResponseReturnValue:
    review = split_review.review(reader(), here().project.id)
    return render_template("splits.html", review=review, plan=review.plan or splits.Plan())


@views.post("/splits")
def draw() -> ResponseReturnValue:
    if not all(request.form.get(split) for split in SPLITS):
        raise InputError("Give a size for each split. It may be 0.")
    ticked = {name: name in request.form for name in ("keeps_sources", "keeps_duplicates")}
    plan = fields.read(splits.Plan, request.form, **ticked)
    moved = splits.draw(workspace(), here().project.id, plan, again="again" in request.form)
    if moved.pages:
        flash(tn(moved.pages, "1 page has a new split.", "{n} pages have a new split."), "good")
    else:
        flash(t("No page has moved. Pages that are added later will follow these settings."), "good")
    say_renamed(moved.renamed)
    return redirect(url_for(".index"))
