"""Handing pages out, and handing them on."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.campaign import projects
from annotator.campaign.queues import planning, reassigning, stock
from annotator.web import fields
from annotator.web.context import form_id, here, reader, workspace
from annotator.web.language import t

views = Blueprint("plan", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/plan")
def index() -> ResponseReturnValue:
    project_id = here().project.id
    return render_template(
        "plan.html",
        members=projects.members(reader(), project_id),
        stock=stock.take(reader(), project_id),
        holders=reassigning.holders(reader(), project_id),
        largest_seed=planning.LARGEST_SEED,
    )


@views.get("/plan/preview")
def preview() -> ResponseReturnValue:
    """The part of the screen that the browser fetches again as the form changes."""
    drawn = planning.draw(reader(), here().project.id, _plan())
    return render_template("_draw.html", drawn=drawn, members=projects.members(reader(), here().project.id))


@views.post("/plan")
def hand_out() -> ResponseReturnValue:
    drawn = planning.draw(reader(), here().project.id, _plan())
    with workspace().write() as session:
        planning.hand_out(session, here().project.id, drawn)
    done = t(
        "Batch “{name}” is handed out with seed {seed}. Pages: {n}, of which overlap: {overlap}.",
        name=drawn.batch,
        seed=drawn.seed,
        n=len(drawn.holders),
        overlap=drawn.overlap,
    )
    flash(done, "good")
    return redirect(url_for(".index"))


@views.post("/plan/reassign")
def reassign() -> ResponseReturnValue:
    heirs, only_skipped = fields.ids("to"), request.form.get("pages") == "skipped"
    with workspace().write() as session:
        moved = reassigning.reassign(
            session, here().project.id, form_id("from"), heirs, only_skipped=only_skipped
        )
    if moved.pages:
        done = (
            t("Pages handed on: {n}.", n=moved.pages) if heirs else t("Pages unassigned: {n}.", n=moved.pages)
        )
        flash(done, "good")
    if moved.stuck:
        flash(t("Pages that stay, as everyone you chose has them already: {n}.", n=moved.stuck), "warn")
    return redirect(url_for(".index"))


def _plan() -> planning.Plan:
    is_count = request.values.get("unit") == "pages"
    return planning.Plan(
        people=fields.ids("people"),
        overlap_percent=0 if is_count else fields.number("overlap", float, 0.0),
        overlap_pages=fields.number("overlap", int, 0) if is_count else None,
        people_a_page=fields.number("people_a_page", int, 2),
        seed=fields.number("seed", int, 1),
        batch=request.values.get("batch", ""),
        size=fields.optional_number("size", int),
        relabel="relabel" in request.values,
    )
