"""Who may use which route. A route that is not in the table is closed to all."""

import hmac
from enum import Enum, auto

from flask import Flask, abort, current_app, g, request, session
from flask_login import LoginManager, UserMixin, current_user, login_user

from annotator.campaign import User, pages, people, projects
from annotator.campaign.queues import queue
from annotator.web.context import here, reader
from annotator.web.language import t

_LARGEST_ID = 2**31


class Who(Enum):
    ANYONE = auto()
    SIGNED_IN = auto()
    MEMBER = auto()
    ADJUDICATOR = auto()
    LEAD = auto()
    OWNER = auto()


PERMISSIONS = {
    "static": Who.ANYONE,
    "editor_script": Who.ANYONE,
    "health.check": Who.ANYONE,
    "language.choose": Who.ANYONE,
    "language.strings": Who.SIGNED_IN,
    "accounts.sign_in": Who.ANYONE,
    "accounts.join": Who.ANYONE,
    "accounts.sign_out": Who.SIGNED_IN,
    "accounts.password": Who.SIGNED_IN,
    "accounts.who": Who.SIGNED_IN,
    "accounts.leave_demo": Who.LEAD,
    "projects": Who.LEAD,
    "projects.home": Who.SIGNED_IN,
    "projects.create": Who.OWNER,
    "guideline": Who.LEAD,
    "guideline.read": Who.MEMBER,
    "pages": Who.LEAD,
    "pages.index": Who.MEMBER,
    "queue.next_page": Who.MEMBER,
    "queue.reopen": Who.MEMBER,
    "queue.feedback": Who.MEMBER,
    "queue.retry": Who.MEMBER,
    "plan": Who.LEAD,
    "practice": Who.LEAD,
    "splits": Who.LEAD,
    "progress": Who.LEAD,
    "editor.show": Who.MEMBER,
    "editor.snapshot": Who.MEMBER,
    "editor.asset": Who.MEMBER,
    "editor.tour": Who.MEMBER,
    "editor.tour_snapshot": Who.MEMBER,
    "work.load": Who.MEMBER,
    "work.save": Who.MEMBER,
    "work.suggest": Who.MEMBER,
    "work.history": Who.MEMBER,
    "work.revision": Who.MEMBER,
    "work.skip": Who.MEMBER,
    "work.ahead": Who.MEMBER,
    "work.prefer": Who.SIGNED_IN,
    "search.index": Who.MEMBER,
    "agreement": Who.LEAD,
    "statistics": Who.LEAD,
    "adjudication": Who.ADJUDICATOR,
    "parsers": Who.LEAD,
    "data": Who.LEAD,
    "data.load_archive": Who.OWNER,
    "releases": Who.LEAD,
}
"""By endpoint, or else by blueprint. Whatever an annotator may use is named singly."""


_ROLES: dict[Who | None, tuple[str, ...]] = {
    Who.MEMBER: ("lead", "adjudicator", "annotator"),
    Who.ADJUDICATOR: ("lead", "adjudicator"),
    Who.LEAD: ("lead",),
}


class _SignedIn(UserMixin):  # type: ignore[misc]
    def __init__(self, user: User) -> None:
        self.user = user
        self.id = user.sign_in_key


def init_app(app: Flask) -> None:
    manager = LoginManager(app, add_context_processor=False)
    manager.session_protection = None
    manager.user_loader(lambda key: (user := people.by_sign_in_key(reader(), key)) and _SignedIn(user))
    app.before_request(_check)


def sign_in(user: User) -> None:
    # A new CSRF token keeps an editor that was left open from saving under the next person's name.
    session.clear()
    session.permanent = True
    login_user(_SignedIn(user))


def is_owner() -> bool:
    return bool(current_user.is_authenticated and current_user.user.is_owner)


def who_may_use(endpoint: str) -> Who | None:
    return PERMISSIONS.get(endpoint) or PERMISSIONS.get(endpoint.partition(".")[0])


def is_open(endpoint: str) -> bool:
    """Whether the member who is asking may use one of their project's routes."""
    return here().role in _ROLES.get(who_may_use(endpoint), ())


def ticket() -> str:
    """Proof that this person had this page open, so that they can save even if it was taken from them."""
    opened = f"{here().user.id}:{here().page.id}"
    return hmac.digest(current_app.config["SECRET_KEY"].encode(), opened.encode(), "sha256").hex()[:32]


def _check() -> None:
    if request.routing_exception:
        raise request.routing_exception
    who = who_may_use(request.endpoint or "") or abort(403)
    if who is Who.ANYONE:
        return
    if not current_user.is_authenticated:
        abort(401, t("You are signed out."))
    context = here()
    context.user = current_user.user
    if who is Who.OWNER and not context.user.is_owner:
        abort(403, t("Only the owner of this installation can do that."))
    if who in _ROLES:
        _enter_project()
    if who is Who.LEAD and context.role != "lead":
        abort(403, t("Only a lead of this project can do that."))
    if who is Who.ADJUDICATOR and context.role == "annotator":
        abort(403, t("Only a lead or an adjudicator of this project can do that."))


def _enter_project() -> None:
    """To someone who is not a member, a project and its pages do not exist."""
    context = here()
    if max(g.ids.values()) >= _LARGEST_ID:
        abort(404)
    context.role = projects.role_of(reader(), g.ids["project_id"], context.user) or abort(404)
    context.project = projects.get(reader(), g.ids["project_id"]) or abort(404)
    if "page_id" in g.ids:
        context.page = pages.get(reader(), context.project.id, g.ids["page_id"]) or abort(404)
        has_ticket = request.endpoint == "work.save" and hmac.compare_digest(
            request.args.get("ticket", "").encode(), ticket().encode()
        )
        is_limited = context.role == "annotator" and not has_ticket
        if is_limited and not queue.may_open(reader(), context.project, context.page, context.user.id):
            abort(404)
