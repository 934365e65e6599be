"""What a view knows about its request: the workspace, who is asking, and the project and page in its URL."""

import re
from dataclasses import dataclass
from typing import Any

from flask import Flask, current_app, g, request, url_for

from annotator.campaign import Page, Project, Role, Session, User, Workspace


@dataclass(init=False)
class Context:
    """`access` sets each field before a view that may use it runs."""

    user: User
    project: Project
    role: Role
    page: Page


def init_app(app: Flask, opened: Workspace) -> None:
    app.extensions["workspace"] = opened
    app.context_processor(lambda: {"here": here()})

    @app.url_value_preprocessor
    def take_ids(_: str | None, values: dict[str, Any] | None) -> None:
        g.ids = {name: values.pop(name) for name in ("project_id", "page_id") if values and name in values}

    @app.url_defaults
    def fill_ids(endpoint: str, values: dict[str, Any]) -> None:
        for name, value in g.get("ids", {}).items():
            if app.url_map.is_endpoint_expecting(endpoint, name):
                values.setdefault(name, value)

    @app.teardown_request
    def close_session(_: BaseException | None) -> None:
        if session := g.pop("session", None):
            session.close()


def workspace() -> Workspace:
    opened: Workspace = current_app.extensions["workspace"]
    return opened


def reader() -> Session:
    """The request's session for reading. Changes go through `workspace().write()`."""
    if "session" not in g:
        g.session = workspace().read()
    session: Session = g.session
    return session


def here() -> Context:
    context: Context = g.setdefault("here", Context())
    return context


def form_id(field: str) -> int:
    """A row's id from a form, or 0, which no row has."""
    number = request.form.get(field, 0, type=int)
    return number if 0 < number < 2**31 else 0


def next_path() -> str:
    """Where the address says to go on to: only ever a path on this site."""
    path = request.args.get("next", "")
    return path if re.fullmatch(r"/(?![/\\])[!-~]*", path) else url_for("projects.home")


def link_to(token: str) -> str:
    """A link to send to someone else."""
    origin = current_app.config["PUBLIC_ORIGIN"] or request.host_url.rstrip("/")
    return f"{origin}{url_for('accounts.join', token=token)}"
