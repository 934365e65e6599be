"""What the corpus holds."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("statistics", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/statistics")
def index() -> ResponseReturnValue:
    return render_template("base.html")
