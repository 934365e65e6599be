"""Each annotator's progress."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("progress", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/progress")
def index() -> ResponseReturnValue:
    return render_template("base.html")
