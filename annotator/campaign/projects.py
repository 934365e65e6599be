"""Projects, and who has which role in them."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from annotator.campaign import names, people
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.discourse.schema import WEBDP
from annotator.store.models import Job, Membership, Page, Project, Role, User

FIRST_NAME = "My project"
LONGEST_GUIDELINE = 200_000
_BY_ID = select(Project).filter_by(id=bindparam("id"))
_ROLE = select(Membership.role).filter_by(project_id=bindparam("project"), user_id=bindparam("user"))


def create(session: Session, name: str, *, is_demo: bool = False) -> Project:
    if _find(session, name):
        raise InputError("There is already a project called “{name}”.", name=name)
    project = Project(name=names.tidy(name), schema=WEBDP, is_demo=is_demo)
    session.add(project)
    session.flush()
    return project


def get(session: Session, project_id: int) -> Project | None:
    return session.scalar(_BY_ID, {"id": project_id})


def any_real(session: Session) -> bool:
    return any(not project.is_demo for project in _all(session))


def choose(session: Session, name: str | None, *, make: bool = False) -> Project:
    """The project that a command means. With no name it is the only one; the demo counts only for reading.

    `make` is for commands that add to a project: the first real one is made on demand.
    """
    projects = _all(session)
    real = [project for project in projects if not project.is_demo]
    if name is not None and (project := _find(session, name)):
        return project
    if make and not real:
        return create(session, FIRST_NAME if name is None else name)
    if name is None and len(real or projects) == 1:
        return (real or projects)[0]
    if not projects:
        raise InputError("There is no project yet: `webdp add` or `webdp import` makes the first.")
    listed = ", ".join(f"“{project.name}”" for project in projects)
    if name is None:
        raise InputError(f"There are several projects, so name one with --project: {listed}.")
    raise InputError(f"There is no project called “{name}”. The projects are {listed}.")


@contextmanager
def to_add_to(workspace: Workspace, name: str | None) -> Iterator[Project]:
    """The project that a command adds to. If it was made for that and nothing came, it is gone afterwards."""
    with workspace.write() as session:
        is_new = not any_real(session)
        project = choose(session, name, make=True)
    try:
        yield project
    finally:
        with workspace.write() as session:
            users = (
                select(table.project_id).filter_by(project_id=project.id) for table in (Page, Membership, Job)
            )
            if is_new and not project.is_demo and not any(session.scalar(query.limit(1)) for query in users):
                session.execute(delete(Project).filter_by(id=project.id))


def change(
    session: Session,
    project_id: int,
    *,
    name: str,
    shows_suggestions: bool,
    suggests_everywhere: bool = False,
) -> None:
    project = session.get_one(Project, project_id)
    if _find(session, name) not in (None, project):
        raise InputError("There is already a project called “{name}”.", name=name)
    project.name, project.shows_suggestions = names.tidy(name), shows_suggestions
    project.suggests_everywhere = suggests_everywhere


def set_guideline(session: Session, project_id: int, markdown: str) -> None:
    if len(markdown) > LONGEST_GUIDELINE:
        raise InputError("A guideline has at most {n} characters.", n=f"{LONGEST_GUIDELINE:,}")
    session.get_one(Project, project_id).guideline = markdown.replace("\r\n", "\n").replace("\0", "").strip()


def role_of(session: Session, project_id: int, user: User) -> Role | None:
    if user.is_owner:
        return "lead"
    return session.scalar(_ROLE, {"project": project_id, "user": user.id})


def open_to(session: Session, user: User) -> list[Project]:
    return [project for project in _all(session) if role_of(session, project.id, user)]


def members(session: Session, project_id: int) -> list[tuple[User, Role]]:
    roles = [(user, role_of(session, project_id, user)) for user in people.everyone(session)]
    return [(user, role) for user, role in roles if role]


def enrol(session: Session, project_id: int, name: str, role: Role | None = None) -> User:
    """Make someone a member, and a user if need be. With no role given, a member keeps theirs."""
    user = people.find_or_make(session, name)
    membership = session.get(Membership, (project_id, user.id))
    membership = membership or Membership(project_id=project_id, user_id=user.id, role="annotator")
    membership.role = role or membership.role
    session.add(membership)
    return user


def dismiss(session: Session, project_id: int, user: User) -> None:
    """Their work stays, and counts as before."""
    session.execute(delete(Membership).filter_by(project_id=project_id, user_id=user.id))


def may_reset(session: Session, lead: User, user: User) -> bool:
    """A password link hands over the account, so it must open nothing that the lead cannot open already."""
    theirs = open_to(session, user)
    return lead.is_owner or (
        not user.is_owner and all(role_of(session, p.id, lead) == "lead" for p in theirs)
    )


def _all(session: Session) -> list[Project]:
    return list(session.scalars(select(Project).order_by(Project.is_demo, Project.id)))


def _find(session: Session, name: str) -> Project | None:
    return next((project for project in _all(session) if names.key(project.name) == names.key(name)), None)
