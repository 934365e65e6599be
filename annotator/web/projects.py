"""The list of projects, and a project's people and settings."""

from typing import get_args

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask import session as cookie
from flask.typing import ResponseReturnValue

from annotator.campaign import Role, User, people, projects
from annotator.campaign import team as teams
from annotator.web.context import here, link_to, reader, workspace
from annotator.web.language import t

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
        where = request.form.get("suggestions", "off")
        projects.change(
            session,
            here().project.id,
            name=request.form["name"],
            shows_suggestions=where != "off",
            suggests_everywhere=where == "everywhere",
        )
    flash(t("The settings are saved."), "good")
    return redirect(url_for(".settings"))


@views.route("/projects/<int:project_id>/people", methods=["GET", "POST"])
def team() -> ResponseReturnValue:
    if request.method == "GET":
        members = projects.members(reader(), here().project.id)
        invited, link = cookie.pop("invitation", (None, None))
        return render_template(
            "people.html", members=members, invited=invited, link=link, days=people.LINK_DAYS
        )
    role: Role = next((role for role in get_args(Role) if role == request.form.get("role")), "annotator")
    with workspace().write() as session:
        user, token = teams.invite(session, here().project.id, here().user, request.form["name"], role)
    if token:
        return _show_link(user, link_to(token))
    if role == "lead":
        flash(t("{name} is now a lead here.", name=user.name), "good")
    elif role == "adjudicator":
        flash(t("{name} is now an adjudicator here.", name=user.name), "good")
    else:
        flash(t("{name} is now an annotator here.", name=user.name), "good")
    return redirect(url_for(".team"))


@views.post("/projects/<int:project_id>/people/link")
def password_link() -> ResponseReturnValue:
    user = people.named(reader(), request.form["name"])
    return _show_link(user, link_for(user))


@views.post("/projects/<int:project_id>/people/remove")
def dismiss() -> ResponseReturnValue:
    with workspace().write() as session:
        user = teams.dismiss(session, here().project.id, here().user, request.form["name"])
    flash(t("{name} can no longer open this project. Their work stays.", name=user.name), "good")
    return redirect(url_for(".team"))


def link_for(user: User) -> str:
    with workspace().write() as session:
        token = teams.password_link(session, here().project.id, here().user, user)
    if token is None:
        abort(
            403,
            t(
                "{name} works in projects that you do not lead, so ask the owner for their link.",
                name=user.name,
            ),
        )
    return link_to(token)


def _show_link(user: User, link: str) -> ResponseReturnValue:
    """A link is shown once, as only its hash is kept."""
    cookie["invitation"] = user.name, link
    return redirect(url_for(".team"))
