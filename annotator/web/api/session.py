"""Who is asking."""

from flask import Blueprint
from flask_wtf.csrf import generate_csrf
from msgspec import Struct

from annotator.web.calls import call
from annotator.web.context import here

views = Blueprint("session", __name__)


class Account(Struct):
    id: int
    name: str


class Caller(Struct):
    user: Account
    csrf: str
    """With a cookie, send it as `X-CSRFToken` in each call that changes something. A token needs none."""


@views.get("/api/session")
@call
def read() -> Caller:
    """See whose token or cookie this is."""
    return Caller(Account(here().user.id, here().user.name), generate_csrf())
