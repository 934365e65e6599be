"""Drawing the splits."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("splits", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/splits")
def index() -> ResponseReturnValue:
    return render_template("base.html")
