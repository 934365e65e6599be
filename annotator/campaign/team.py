"""What a lead does to the other people of a project."""

from sqlalchemy.orm import Session

from annotator.campaign import names, people, projects
from annotator.discourse.errors import InputError
from annotator.store.models import Role, User


def invite(
    session: Session, project_id: int, lead: User, name: str, role: Role | None
) -> tuple[User, str | None]:
    """Add someone, or change their role. One who has no password gets a link, if the lead may have it."""
    user = projects.enrol(session, project_id, _other(lead, name), role)
    return user, None if user.password_hash else password_link(session, project_id, lead, user)


def password_link(session: Session, project_id: int, lead: User, user: User) -> str | None:
    """Its token, or None if it would open more than the lead can open already."""
    if user.id == lead.id:
        raise InputError("Change your own password on your account's screen.")
    may = projects.role_of(session, project_id, user) and projects.may_reset(session, lead, user)
    return people.new_link(session, user) if may else None


def dismiss(session: Session, project_id: int, lead: User, name: str) -> User:
    user = people.named(session, _other(lead, name))
    projects.dismiss(session, project_id, user)
    return user


def _other(lead: User, name: str) -> str:
    if names.key(name) == lead.name_key:
        raise InputError("You cannot change your own role.")
    return name
