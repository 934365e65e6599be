"""The Flask application."""

from datetime import timedelta
from functools import cache, partial
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response
from flask_wtf import CSRFProtect
from werkzeug.routing import Rule

from annotator.campaign import Workspace
from annotator.capture.limits import MEGABYTE
from annotator.resources import STATIC
from annotator.web import access, context, errors, health, localising, navigation, request_log, static_files

_SCREENS = (
    "accounts",
    "projects",
    "guideline",
    "pages",
    "queue",
    "plan",
    "practice",
    "splits",
    "progress",
    "editor",
    "work",
    "agreement",
    "statistics",
    "search",
    "adjudication",
    "data",
    "releases",
    "parsers",
    "localising",
    "health",
    "outages",
    "api",
)
"""The modules of this package that have a blueprint, `views`."""
UPLOAD_BYTES = 500 * MEGABYTE
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'self'"
)


class _LazyRule(Rule):
    """Compiling the function that builds each route's URL would be a tenth of the time to start."""

    def _compile_builder(self, append_unknown: bool = True) -> Any:
        compiled = cache(partial(super()._compile_builder, append_unknown))
        return lambda rule, /, **values: compiled()(rule, **values)


def create_app(workspace: Workspace, public_url: str = "") -> Flask:
    """`public_url` is the address that people use, where that is not this machine's loopback."""
    public = urlsplit(public_url)
    app = Flask(__name__, static_folder=STATIC, static_url_path=static_files.url_path())
    app.url_rule_class = _LazyRule
    installation = workspace.secret("installation")[:12]
    app.config.update(
        INSTALLATION=installation,
        SECRET_KEY=workspace.secret("secret key"),
        # Cookies ignore ports, so two servers on one host would sign each other's users out.
        SESSION_COOKIE_NAME=f"webdp-{installation}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=public.scheme == "https",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
        SEND_FILE_MAX_AGE_DEFAULT=static_files.LIFETIME,
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,
        TRUSTED_HOSTS=["127.0.0.1", "localhost", *filter(None, [public.hostname])],
        MAX_CONTENT_LENGTH=UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=10 * MEGABYTE,
        MAX_FORM_PARTS=20_000,
        PUBLIC_ORIGIN=f"{public.scheme}://{public.netloc}" if public_url else "",
    )
    context.init_app(app, workspace)
    request_log.init_app(app)
    health.init_app(app)
    access.init_app(app)
    # After the check of access, so that someone who is signed out is told so, and not that a token is stale.
    CSRFProtect(app)
    errors.init_app(app)
    for name in _SCREENS:
        app.register_blueprint(import_module(f"{__package__}.{name}").views)
    localising.init_app(app)
    navigation.init_app(app)
    app.add_url_rule(f"{static_files.url_path()}/editor/all.js", view_func=static_files.editor_script)
    app.after_request(_add_headers)
    return app


def _add_headers(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", _POLICY)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    return response
