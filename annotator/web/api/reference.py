"""The OpenAPI document, and the page that is made from it."""

from typing import Any

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from annotator.web.errors import json_response

views = Blueprint("reference", __name__, url_prefix="/api")


@views.get("/openapi.json")
def document() -> ResponseReturnValue:
    return json_response({**_document(), "servers": [{"url": request.script_root or "/"}]})


@views.get("/")
def page() -> ResponseReturnValue:
    return render_template("api.html", api=_document())


def _document() -> dict[str, Any]:
    from annotator.web.api import openapi

    if "openapi" not in current_app.extensions:
        current_app.extensions["openapi"] = openapi.document(current_app)
    made: dict[str, Any] = current_app.extensions["openapi"]
    return made
