"""Named releases."""

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign.exchange import releases
from annotator.web import data
from annotator.web.context import here, reader, workspace
from annotator.web.language import t

views = Blueprint("releases", __name__, url_prefix="/projects/<int:project_id>/releases")


@views.get("")
def index() -> ResponseReturnValue:
    found = releases.listing(reader(), here().project.id)
    return render_template("releases.html", releases=found, **data.form_values())


@views.post("")
def create() -> ResponseReturnValue:
    summary = releases.make(workspace(), here().project.id, request.form["name"], data.wishes())
    flash(t("Made the release “{name}”.", name=request.form["name"].strip()), "good")
    data.warn(summary)
    return redirect(url_for("releases.index"))


@views.get("/download")
def download() -> ResponseReturnValue:
    return as_file(releases.named(reader(), here().project.id, request.args.get("name", "")))


@views.post("/delete")
def remove() -> ResponseReturnValue:
    with workspace().write() as session:
        releases.remove(session, here().project.id, request.form["name"])
    flash(t("Deleted the release “{name}”.", name=request.form["name"].strip()), "good")
    return redirect(url_for("releases.index"))


def as_file(release: releases.Listed) -> Response:
    with data.scratch_file() as packed:
        releases.write_zip(reader(), release, packed)
        return data.download(packed, release.name)
