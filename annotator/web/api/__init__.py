"""The JSON API: a module for each area. The editor's calls, in `web.work` and `web.gold`, are part of it."""

from importlib import import_module

from flask import Blueprint

views = Blueprint("api", __name__)

for _area in (
    "session",
    "projects",
    "guideline",
    "people",
    "pages",
    "jobs",
    "assigning",
    "practice",
    "adjudication",
    "agreement",
    "corpus",
    "parsers",
    "exchange",
    "releases",
    "reference",
    "tokens",
):
    views.register_blueprint(import_module(f"{__name__}.{_area}").views)
