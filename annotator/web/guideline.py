"""A project's guideline and labels."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("guideline", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/guideline")
def read() -> ResponseReturnValue:
    return render_template("base.html")
