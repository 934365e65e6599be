"""Named releases."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("releases", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/releases")
def index() -> ResponseReturnValue:
    return render_template("base.html")
