"""The tabs above a project's screens."""

from flask import Flask, request

from annotator.web import access
from annotator.web.language import t

Screens = list[tuple[str, str]]
"""Endpoints and their names."""


def init_app(app: Flask) -> None:
    for function in (sections, current_section, current_screen):
        app.add_template_global(function)


def sections() -> list[tuple[str, Screens]]:
    """Each tab's name, and those of its screens that this member may open."""
    tabs = {
        t("Pages"): [("pages.index", t("Pages"))],
        t("Organise"): [
            ("plan.index", t("Assign")),
            ("splits.index", t("Splits")),
            ("practice.index", t("Practice")),
            ("progress.index", t("Progress")),
        ],
        t("Agreement"): [("agreement.report", t("Agreement")), ("statistics.index", t("Statistics"))],
        t("Adjudicate"): [("adjudication.index", t("Adjudicate"))],
        t("Search"): [("search.index", t("Search"))],
        t("Export and import"): [("data.index", t("Export and import")), ("releases.index", t("Releases"))],
        t("Guideline"): [("guideline.read", t("Guideline"))],
        t("People"): [("projects.team", t("People"))],
        t("Settings"): [("projects.settings", t("Settings")), ("parsers.index", t("Parser"))],
    }
    return [(name, [each for each in screens if access.is_open(each[0])]) for name, screens in tabs.items()]


def current_section(tabs: list[tuple[str, Screens]]) -> Screens:
    exact = (screens for _, screens in tabs if request.endpoint in dict(screens))
    return next(exact, None) or next((screens for _, screens in tabs if current_screen(screens)), [])


def current_screen(screens: Screens) -> str | None:
    """The screen that is shown, or else the one that it belongs to."""
    kin = (endpoint for endpoint, _ in screens if endpoint.startswith(f"{request.blueprint}."))
    return request.endpoint if request.endpoint in dict(screens) else next(kin, None)
