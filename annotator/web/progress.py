"""Each annotator's progress."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from annotator.campaign.overview import progress
from annotator.web.context import here, reader
from annotator.web.language import t

views = Blueprint("progress", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/progress")
def index() -> ResponseReturnValue:
    return render_template("progress.html", progress=progress.of_project(reader(), here().project.id))


@views.app_template_filter()
def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return t("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)
    if minutes:
        return t("{minutes} min {seconds} s", minutes=minutes, seconds=seconds)
    return t("{seconds} s", seconds=seconds)
