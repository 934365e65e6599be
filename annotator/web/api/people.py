"""People, their roles and their links."""

from flask import Blueprint, abort
from msgspec import Struct

from annotator.campaign import Role, User, projects, team
from annotator.web.api.paging import Paged, Paging, paged
from annotator.web.calls import PROJECT, Shape, call
from annotator.web.context import here, link_to, reader, workspace
from annotator.web.projects import link_for

views = Blueprint("people", __name__, url_prefix=f"{PROJECT}/people")


class Member(Struct):
    id: int
    name: str
    role: Role
    is_owner: bool
    has_password: bool


class Invitation(Shape, frozen=True):
    name: str
    role: Role | None = None
    """If it is not given, a member keeps theirs, and anyone else becomes an annotator."""


class Invited(Struct):
    id: int
    name: str
    link: str | None
    """It sets their password, works once, and is not shown again."""


@views.get("")
@call
def index(paging: Paging) -> Paged[Member]:
    """List the project's people."""
    found = projects.members(reader(), here().project.id)
    return paged(paging, [Member(u.id, u.name, role, u.is_owner, bool(u.password_hash)) for u, role in found])


@views.post("")
@call
def invite(body: Invitation) -> Invited:
    """Add someone, or change their role. One who has no password yet gets a new link."""
    with workspace().write() as session:
        user, token = team.invite(session, here().project.id, here().user, body.name, body.role)
    return Invited(user.id, user.name, token and link_to(token))


@views.post("/<int:user_id>/link")
@call
def password_link(user_id: int) -> Invited:
    """Make a link with which someone else chooses a new password."""
    user = member(user_id)
    return Invited(user.id, user.name, link_for(user))


@views.delete("/<int:user_id>")
@call
def dismiss(user_id: int) -> None:
    """Remove someone from the project. Their work stays."""
    name = member(user_id).name
    with workspace().write() as session:
        team.dismiss(session, here().project.id, here().user, name)


def member(user_id: int) -> User:
    members = projects.members(reader(), here().project.id)
    return next((user for user, _ in members if user.id == user_id), None) or abort(404)
