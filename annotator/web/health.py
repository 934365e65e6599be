"""Whether the server can do its work, for a monitor."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Blueprint, Flask, Response

from annotator.campaign import health
from annotator.web.context import workspace
from annotator.web.errors import json_response

_PATH = "/health"
views = Blueprint("health", __name__)


def init_app(app: Flask) -> None:
    """A monitor may call by any name or address. The answer holds no secret and no link."""
    checked = app.wsgi_app

    def any_host(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("PATH_INFO") == _PATH:
            environ["HTTP_HOST"] = "localhost"
        return checked(environ, start_response)

    app.wsgi_app = any_host  # type: ignore[method-assign]


@views.get(_PATH)
def check() -> Response:
    state = health.check(workspace())
    return json_response(state, 503 if state.status == "down" else 200)
