"""Signing in and out, invitations and passwords."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import TooManyRequests

from annotator.campaign import User, people, projects
from annotator.discourse.errors import InputError
from annotator.web import access, throttle
from annotator.web.context import here, next_path, reader, workspace
from annotator.web.language import t

views = Blueprint("accounts", __name__)


@views.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("sign_in.html", has_owner=people.has_owner(reader()))
    try:
        user = throttle.authenticate(request.form["name"], request.form["password"])
    except TooManyRequests as refusal:
        flash(refusal.description, "bad")
        return render_template("sign_in.html", has_owner=True), 429
    if user:
        _admit(user)
        return redirect(next_path())
    flash(t("That name and password do not match."), "bad")
    return render_template("sign_in.html", has_owner=True), 401


@views.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    access.sign_out()
    return redirect(url_for(".sign_in"))


@views.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    link = people.follow(reader(), token)
    if link.user and link.signs_in:
        if not access.is_owner():
            access.sign_in(link.user)
        return redirect(next_path())
    if link.user is None:
        return _set_up()
    if request.method == "GET":
        return render_template("join.html", user=link.user)
    password_hash = people.hash_password(request.form["password"])
    with workspace().write() as session:
        people.follow(session, token)
        user = people.set_password(session, link.user.id, password_hash)
    _admit(user)
    return redirect(url_for("projects.home"))


@views.route("/projects/<int:project_id>/leave-demo", methods=["GET", "POST"])
def leave_demo() -> ResponseReturnValue:
    """The demo's guest had the link that the server printed, as the first owner would."""
    if not here().project.is_demo or people.has_owner(reader()):
        flash(t("This installation has its owner already. Sign in with your own account."))
        return redirect(url_for(".sign_in"))
    return _set_up()


@views.route("/password", methods=["GET", "POST"])
def password() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("password.html")
    if not throttle.authenticate(here().user.name, request.form["old"], is_signed_in=True):
        raise InputError(t("That is not your present password."))
    password_hash = people.hash_password(request.form["password"])
    with workspace().write() as session:
        user = people.set_password(session, here().user.id, password_hash)
    _admit(user)
    flash(t("Your password is changed."), "good")
    return redirect(url_for("projects.home"))


def _admit(user: User) -> None:
    """Sign in someone who has given their password."""
    access.sign_in(user)
    throttle.remember_browser(user)


def _set_up() -> ResponseReturnValue:
    """Make the first owner, with a project if commands have not made one already."""
    needs_project = not projects.any_real(reader())
    if request.method == "GET":
        return render_template("set_up.html", needs_project=needs_project)
    password_hash = people.hash_password(request.form["password"])
    with workspace().write() as session:
        user = people.make_owner(session, request.form["name"], password_hash)
        project = projects.create(session, request.form["project"]) if needs_project else None
    _admit(user)
    return redirect(url_for("pages.index", project_id=project.id) if project else url_for("projects.home"))
