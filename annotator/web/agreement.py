"""The agreement report, and the differences behind it."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from annotator.campaign import agreement
from annotator.web.context import here, reader

views = Blueprint("agreement", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/agreement")
def report() -> ResponseReturnValue:
    return render_template("agreement.html", report=agreement.measure(reader(), here().project.id))
