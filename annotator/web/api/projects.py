"""Projects and their settings."""

from flask import Blueprint
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict, replace

from annotator.campaign import Project, Role, parsers, projects
from annotator.web.api.paging import Paged, Paging, paged
from annotator.web.calls import PROJECT, Shape, call
from annotator.web.context import here, reader, workspace

views = Blueprint("projects", __name__)


class Membership(Struct):
    """A project that you can open."""

    id: int
    name: str
    role: Role | None


class Settings(Struct):
    id: int
    name: str
    shows_suggestions: bool
    suggests_everywhere: bool
    """Also on overlap, dev and test pages, from which figures come."""
    learns: bool
    """The parser is trained again as pages are submitted."""
    uncertain_first: bool
    """Queues begin with the pages that the parser is least sure of."""


class NewProject(Shape, frozen=True):
    name: str


class SettingsChange(Shape, frozen=True):
    """What is left out stays as it is."""

    name: str | UnsetType = UNSET
    shows_suggestions: bool | UnsetType = UNSET
    suggests_everywhere: bool | UnsetType = UNSET
    learns: bool | UnsetType = UNSET
    uncertain_first: bool | UnsetType = UNSET


@views.get("/api/projects")
@call
def index(paging: Paging) -> Paged[Membership]:
    """List your projects."""
    user = here().user
    mine = projects.open_to(reader(), user)
    return paged(paging, [Membership(p.id, p.name, projects.role_of(reader(), p.id, user)) for p in mine])


@views.post("/api/projects")
@call
def create(body: NewProject) -> Settings:
    """Make a project."""
    with workspace().write() as session:
        return _settings(projects.create(session, body.name))


@views.get(PROJECT)
@call
def settings() -> Settings:
    """Read a project's settings."""
    return _settings(here().project)


@views.patch(PROJECT)
@call
def change(body: SettingsChange) -> Settings:
    """Change some of a project's settings."""
    given = {name: value for name, value in asdict(body).items() if value is not UNSET}
    with workspace().write() as session:
        project = projects.get(session, here().project.id) or here().project
        new = replace(_settings(project), **given)
        projects.change(
            session,
            project.id,
            name=new.name,
            shows_suggestions=new.shows_suggestions,
            suggests_everywhere=new.suggests_everywhere,
        )
        parsers.configure(session, project.id, learns=new.learns, uncertain_first=new.uncertain_first)
        return _settings(project)


def _settings(project: Project) -> Settings:
    return Settings(*(getattr(project, name) for name in Settings.__struct_fields__))
