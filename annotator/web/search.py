"""Finding blocks by text and by structure."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("search", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/search")
def index() -> ResponseReturnValue:
    return render_template("base.html")
