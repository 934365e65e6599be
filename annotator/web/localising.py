"""Brings the language to templates and scripts, and lets a person change it."""

import hashlib
from collections.abc import Sequence
from functools import cache

import msgspec
from flask import Blueprint, Flask, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup, escape

from annotator.report.figures import shown
from annotator.web import language, static_files
from annotator.web.context import next_path
from annotator.web.language import COOKIE, ENGLISH, LANGUAGES, t
from annotator.web.retelling import retold

views = Blueprint("language", __name__)

_MOST_LISTED = 20


def init_app(app: Flask) -> None:
    app.jinja_env.globals.update(
        t=_t_in_html, tn=_tn_in_html, language=language.current, languages=LANGUAGES, strings_url=_strings_url
    )
    app.jinja_env.filters.update(retold=retold, score=_score, listed=_listed)


@views.get("/language")
def choose() -> ResponseReturnValue:
    """The choice is the browser's and not the account's, so that it holds on the sign-in page too."""
    response = redirect(next_path())
    if (chosen := request.args.get("to", "")) in LANGUAGES:
        secure = current_app.config["SESSION_COOKIE_SECURE"]
        response.set_cookie(
            COOKIE, chosen, static_files.LIFETIME, secure=secure, httponly=True, samesite="Lax"
        )
    return response


@views.get("/strings/<name>.js")
def strings(name: str) -> ResponseReturnValue:
    script, _ = _script(name) if name in LANGUAGES else abort(404)
    kept = f"private, max-age={static_files.LIFETIME.total_seconds():.0f}, immutable"
    return Response(script, mimetype="text/javascript", headers={"Cache-Control": kept})


def _strings_url() -> str | None:
    """It changes with the catalogue, so browsers never ask twice. English needs none."""
    name = language.current()
    return None if name == ENGLISH else url_for("language.strings", name=name, v=_script(name)[1])


@cache
def _script(name: str) -> tuple[bytes, str]:
    """What static/editor/strings.js reads, and its digest."""
    script = b"globalThis.translations = %b;" % msgspec.json.encode(language.translations(name).for_scripts)
    return script, hashlib.sha256(script).hexdigest()[:10]


def _t_in_html(text: str, /, **values: object) -> Markup:
    """The text and its values are escaped. Markup gets in only as a value that a macro has made."""
    return escape(language.translated(text)).format(**values)


def _tn_in_html(n: int, one: str, many: str, /, **values: object) -> Markup:
    return escape(language.for_count(n, one, many)).format(n=f"{n:,}", **values)


def _score(score: float | None) -> str:
    return t("not available") if score is None else shown(score)


def _listed(names: Sequence[str]) -> str:
    first, rest = t(", ").join(names[:_MOST_LISTED]), len(names) - _MOST_LISTED
    return t("{names} and {n} more", names=first, n=rest) if rest > 0 else first
