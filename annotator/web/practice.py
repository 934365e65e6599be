"""Practice and gold checks, as the lead runs them."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("practice", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/practice")
def index() -> ResponseReturnValue:
    return render_template("base.html")
