"""The screen of one's own tokens. It is outside /api, so a token cannot make tokens."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import Session, tokens
from annotator.web.context import here, reader, workspace
from annotator.web.language import t

views = Blueprint("tokens", __name__, url_prefix="/tokens")


@views.get("")
def index() -> ResponseReturnValue:
    return _screen(reader())


@views.post("")
def create() -> ResponseReturnValue:
    """There is no redirect, so that the secret is in no cookie."""
    with workspace().write() as session:
        secret = tokens.create(session, here().user, request.form["name"])
    with workspace().read() as session:
        return _screen(session, secret)


@views.post("/revoke")
def revoke() -> ResponseReturnValue:
    with workspace().write() as session:
        tokens.revoke(session, here().user, request.form["name"])
    flash(t("The token “{name}” is revoked.", name=request.form["name"]), "good")
    return redirect(url_for(".index"))


def _screen(session: Session, secret: str = "") -> str:
    return render_template("tokens.html", tokens=tokens.listing(session, here().user), secret=secret)
