"""Handing pages out."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

views = Blueprint("plan", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/plan")
def index() -> ResponseReturnValue:
    return render_template("base.html")
