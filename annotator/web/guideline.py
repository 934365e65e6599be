"""A project's guideline and labels."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from annotator.campaign import labels, projects
from annotator.discourse.schema import Relation
from annotator.web.context import here, reader, workspace
from annotator.web.language import t, tn, translated

views = Blueprint("guideline", __name__, url_prefix="/projects/<int:project_id>")


@views.get("/guideline")
def read() -> ResponseReturnValue:
    from markdown_it import MarkdownIt

    # This preset escapes HTML, and makes no link of a javascript: address.
    text = Markup(MarkdownIt("js-default").render(here().project.guideline))
    return render_template("guideline.html", text=text, translated=translated)


@views.route("/guideline/edit", methods=["GET", "POST"])
def edit() -> ResponseReturnValue:
    if request.method == "GET":
        return render_template("guideline_edit.html", longest=projects.LONGEST_GUIDELINE)
    with workspace().write() as session:
        projects.set_guideline(session, here().project.id, request.form["guideline"])
    return redirect(url_for(".read"))


@views.get("/labels")
def label() -> ResponseReturnValue:
    """The form for the label `?name=`, or for a new one of `?side=`."""
    schema, name = here().project.schema, request.args.get("name")
    side = _side() if name is None else labels.side_of(schema, name)
    kin = labels.of_side(schema, side)
    taken = {each.key for each in (*schema.parent_relations, *schema.sibling_relations) if each.name != name}
    keys = [key for key in labels.KEYS if key not in taken]
    new = Relation("", next(iter(keys), ""), "#666666", "", "")
    return render_template(
        "label.html",
        label=next((each for each in kin if each.name == name), new),
        side=side,
        others=[each.name for each in kin if each.name != name],
        keys=keys,
        use=labels.use_of(reader(), here().project, name) if name else None,
        longest=labels.LONGEST_TEXT,
    )


@views.post("/labels")
def save_label() -> ResponseReturnValue:
    project, name = here().project, request.args.get("name")
    given = Relation(*(request.form[field].strip() for field in Relation.__struct_fields__))
    if name is None:
        labels.add(workspace(), project.id, _side(), given)
    elif (
        given.name != name
        and "follow" not in request.form
        and (use := labels.use_of(reader(), project, name)).edges
    ):
        return render_template("label_renaming.html", name=name, given=given, use=use)
    else:
        labels.change(workspace(), project.id, name, given)
    flash(t("The label “{name}” is saved.", name=given.name), "good")
    return redirect(url_for(".read"))


@views.post("/labels/remove")
def remove_label() -> ResponseReturnValue:
    name = request.form["name"]
    returned = labels.remove(workspace(), here().project.id, name, request.form["into"] or None)
    flash(t("The label “{name}” is removed.", name=name), "good")
    if returned:
        flash(tn(returned, "1 submission is a draft again.", "{n} submissions are drafts again."), "warn")
    return redirect(url_for(".read"))


def _side() -> labels.Side:
    return "sibling" if request.args.get("side") == "sibling" else "parent"
