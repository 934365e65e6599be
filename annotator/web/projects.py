"""The list of projects, and a project's people and settings."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import Role, Session, User, people, projects
from annotator.discourse.errors import InputError
from annotator.web.context import here, link_to, reader, workspace

views = Blueprint("projects", __name__)


@views.get("/")
def home() -> ResponseReturnValue:
    mine = projects.open_to(reader(), here().user)
    if len(mine) == 1 and "all" not in request.args:
        return redirect(url_for("pages.index", project_id=mine[0].id))
    return render_template("projects.html", projects=mine)


@views.post("/projects")
def create() -> ResponseReturnValue:
    with workspace().write() as session:
        project = projects.create(session, request.form["name"])
    return redirect(url_for("pages.index", project_id=project.id))


@views.route("/projects/<int:project_id>/settings", methods=["GET", "POST"])
def settings() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("settings.html")
    with workspace().write() as session:
        shows = "suggestions" in request.form
        projects.change(session, here().project.id, name=request.form["name"], shows_suggestions=shows)
    flash("The settings are saved.", "good")
    return redirect(url_for(".settings"))


@views.route("/projects/<int:project_id>/people", methods=["GET", "POST"])
def team() -> ResponseReturnValue:
    if request.method == "GET":
        return _team_page(reader())
    role: Role = "lead" if request.form.get("role") == "lead" else "annotator"
    with workspace().write() as session:
        user = projects.enrol(session, here().project.id, request.form["name"], role)
        if user.id == here().user.id:
            raise InputError("You cannot change your own role.")
        if user.password_hash is None and projects.may_reset(session, here().user, user):
            return _team_page(session, user)
    flash(f"{user.name} is now {'a lead' if role == 'lead' else 'an annotator'} here.", "good")
    return redirect(url_for(".team"))


@views.post("/projects/<int:project_id>/people/link")
def password_link() -> ResponseReturnValue:
    with workspace().write() as session:
        user = people.named(session, request.form["name"])
        if not projects.role_of(session, here().project.id, user) or not projects.may_reset(
            session, here().user, user
        ):
            abort(
                403, f"{user.name} works in projects that you do not lead, so ask the owner for their link."
            )
        return _team_page(session, user)


def _team_page(session: Session, invited: User | None = None) -> str:
    """A link is shown once, as only its hash is kept."""
    link = invited and link_to(people.new_link(session, invited))
    members = projects.members(session, here().project.id)
    return render_template("people.html", members=members, invited=invited, link=link, days=people.LINK_DAYS)
