"""Who may use which route. A route that is not in the table is closed to all."""

import hmac
import secrets
from enum import Enum, auto

from flask import Flask, abort, current_app, g, request, session
from flask_login import LoginManager, UserMixin, current_user, login_user

from annotator.campaign import User, pages, people, projects, tokens
from annotator.campaign.queues import queue
from annotator.web.context import here, reader, workspace
from annotator.web.errors import is_api
from annotator.web.language import t

LARGEST_ID = 2**31 - 1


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
    "api.reference.document": Who.ANYONE,
    "api.reference.page": Who.ANYONE,
    "api.session.read": Who.SIGNED_IN,
    "api.tokens.index": Who.SIGNED_IN,
    "api.tokens.create": Who.SIGNED_IN,
    "api.tokens.revoke": Who.SIGNED_IN,
    "api.projects": Who.LEAD,
    "api.projects.index": Who.SIGNED_IN,
    "api.projects.create": Who.OWNER,
    "api.guideline": Who.LEAD,
    "api.guideline.read": Who.MEMBER,
    "api.guideline.schema": Who.MEMBER,
    "api.people": Who.LEAD,
    "api.pages": Who.LEAD,
    "api.pages.index": Who.MEMBER,
    "api.pages.read": Who.MEMBER,
    "api.pages.snapshot": Who.MEMBER,
    "api.pages.asset": Who.MEMBER,
    "api.jobs": Who.LEAD,
    "api.assigning": Who.LEAD,
    "api.assigning.next_page": Who.MEMBER,
    "api.assigning.reopen": Who.MEMBER,
    "api.practice": Who.LEAD,
    "api.practice.begin_round": Who.MEMBER,
    "api.adjudication": Who.ADJUDICATOR,
    "api.agreement": Who.LEAD,
    "api.corpus": Who.LEAD,
    "api.corpus.search": Who.MEMBER,
    "api.parsers": Who.LEAD,
    "api.exchange": Who.LEAD,
    "api.exchange.load_archive": Who.OWNER,
    "api.releases": Who.LEAD,
}
"""By endpoint, or else by the nearest blueprint. Whatever an annotator may use is named singly."""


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
    manager.user_loader(_signed_in)
    # `_check` asks for the CSRF token itself, as a request that bears an API token needs none.
    app.config["WTF_CSRF_CHECK_DEFAULT"] = False
    app.before_request(_check)


def sign_in(user: User) -> None:
    # A new CSRF token keeps an editor that was left open from saving under the next person's name.
    session.clear()
    session.permanent = True
    session["visit"] = secrets.token_hex(16)
    login_user(_SignedIn(user))


def sign_out() -> None:
    visit = _visit(here().user)
    session.clear()
    with workspace().write() as writer:
        people.sign_out(writer, visit)


def is_owner() -> bool:
    return bool(current_user.is_authenticated and current_user.user.is_owner)


def who_may_use(endpoint: str) -> Who | None:
    return PERMISSIONS.get(endpoint) or (
        who_may_use(endpoint.rpartition(".")[0]) if "." in endpoint else None
    )


def is_open(endpoint: str) -> bool:
    """Whether the member who is asking may use one of their project's routes."""
    return here().role in _ROLES.get(who_may_use(endpoint), ())


def ticket() -> str:
    """Proof that this person had this page open, so that they can save even if it was taken from them."""
    opened = f"{here().user.id}:{here().page.id}"
    return hmac.digest(current_app.config["SECRET_KEY"].encode(), opened.encode(), "sha256").hex()[:32]


def _signed_in(key: str) -> _SignedIn | None:
    user = people.by_sign_in_key(reader(), key)
    return _SignedIn(user) if user and not people.has_signed_out(reader(), _visit(user)) else None


def _visit(user: User) -> str:
    """What tells this session from the person's others. Those that an earlier version began end together."""
    return str(session.get("visit", user.sign_in_key))


def _check() -> None:
    if request.routing_exception:
        raise request.routing_exception
    who = who_may_use(request.endpoint or "") or abort(403)
    secret = _bearer_secret()
    if who is not Who.ANYONE:
        _admit(who, _user(secret))
    # Last, so that someone who is signed out is told so, and not that their form is stale.
    if secret is None or who is Who.ANYONE:
        current_app.extensions["csrf"].protect()


def _bearer_secret() -> str | None:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" and is_api() else None


def _user(secret: str | None) -> User:
    """A request that bears a token is never judged by its cookie."""
    if secret is not None:
        bearer = tokens.bearer(workspace(), reader(), secret)
        return bearer or abort(401, t("This token is unknown, or has been revoked."))
    if not current_user.is_authenticated:
        abort(401, t("You are signed out."))
    user: User = current_user.user
    return user


def _admit(who: Who, user: User) -> None:
    context = here()
    context.user = user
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
    in_path = [*g.ids.values(), *(request.view_args or {}).values()]
    if any(isinstance(value, int) and value > LARGEST_ID for value in in_path):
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
