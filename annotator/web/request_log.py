"""A line of the log for each request that fails or is slow, and at the level `debug` for all."""

import logging
from time import monotonic
from urllib.parse import quote

from flask import Flask, Response, g, request

from annotator.web.context import here

_SLOW_SECONDS = 2
_log = logging.getLogger(__name__)


def init_app(app: Flask) -> None:
    app.before_request(_begin)
    app.after_request(_end)


def _begin() -> None:
    g.began = monotonic()


def _end(response: Response) -> Response:
    """The query is left out, since it may hold a secret."""
    seconds = monotonic() - g.get("began", monotonic())
    is_slow = seconds > _SLOW_SECONDS
    level = logging.ERROR if response.status_code >= 500 else logging.WARNING if is_slow else logging.DEBUG
    if _log.isEnabledFor(level):
        user = getattr(here(), "user", None)
        asked = f"{request.method} {quote(request.path)} by {f'user {user.id}' if user else 'a visitor'}"
        _log.log(level, "%s: %d in %.0f ms", asked, response.status_code, 1000 * seconds)
    return response
