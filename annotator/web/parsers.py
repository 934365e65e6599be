"""The project's parsers: their scores, and which is in use."""

import io

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import model_files, parsers
from annotator.campaign.background import jobs, schedule
from annotator.campaign.labelling import suggestions
from annotator.report.curves import chart
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.language import t, translated

views = Blueprint("parsers", __name__, url_prefix="/projects/<int:project_id>/parser")


@views.get("")
def index() -> ResponseReturnValue:
    project = here().project
    scored, fault = parsers.own_history(reader(), project.id), suggestions.fault_of(reader(), project)
    own = [(len(trained.page_ids), trained.las) for trained in scored]
    bundled = [(len(trained.page_ids), trained.bundled_las) for trained in scored]
    return render_template(
        "parsers.html",
        history=parsers.history(reader(), project.id),
        fault=fault and translated(fault.wording).format(**fault.values),
        imported=suggestions.imported_count(reader(), project.id),
        curve=chart([own, bundled]) if scored else None,
        job=jobs.latest(reader(), project.id, "train"),
        submitted=schedule.submitted_count(reader(), project.id),
        next_at=schedule.next_training_at(project),
    )


@views.post("/train")
def train() -> ResponseReturnValue:
    with workspace().write() as session:
        schedule.request(session, here().project.id, "train")
    return redirect(url_for(".index"))


@views.post("/use")
def use() -> ResponseReturnValue:
    with workspace().write() as session:
        parsers.use(session, here().project.id, form_id("parser"))
    return redirect(url_for(".index"))


@views.post("/upload")
def upload() -> ResponseReturnValue:
    files = [(file.filename, file.read()) for file in request.files.getlist("files") if file.filename]
    flash(t("Parser {n} is in use.", n=model_files.add(workspace(), here().project.id, files)), "good")
    return redirect(url_for(".index"))


@views.post("/discard")
def discard() -> ResponseReturnValue:
    with workspace().write() as session:
        suggestions.forget_imported(session, here().project.id)
    return redirect(url_for(".index"))


@views.post("/settings")
def configure() -> ResponseReturnValue:
    with workspace().write() as session:
        parsers.configure(
            session,
            here().project.id,
            learns="learns" in request.form,
            uncertain_first="uncertain_first" in request.form,
        )
    flash(t("The settings are saved."), "good")
    return redirect(url_for(".index"))


@views.get("/<int(max=2147483647):number>.model")
def download(number: int) -> ResponseReturnValue:
    weights = parsers.weights_of(reader(), here().project.id, number) or abort(404)
    return send_file(
        io.BytesIO(weights), as_attachment=True, download_name=f"parser-{number}.model", max_age=0
    )
