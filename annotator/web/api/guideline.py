"""The guideline and the labels."""

from flask import Blueprint
from msgspec import Struct

from annotator.campaign import labels, projects
from annotator.discourse.schema import Relation, Schema
from annotator.web.calls import PROJECT, Shape, call
from annotator.web.context import here, reader, workspace

views = Blueprint("guideline", __name__, url_prefix=PROJECT)


class Guideline(Shape, frozen=True):
    markdown: str


class NewLabel(Shape, frozen=True):
    side: labels.Side
    label: Relation


class _Named(Struct):
    name: str
    """The label's present name."""


class _Removal(_Named):
    into: str | None = None
    """The label that takes its edges. With none, each submission that uses it becomes a draft again."""


class LabelUse(Struct):
    edges: int
    pages: int


class LabelRemoved(Struct):
    returned: int
    """Submissions that are drafts again."""


@views.get("/guideline")
@call
def read() -> Guideline:
    """Read the guideline."""
    return Guideline(here().project.guideline)


@views.put("/guideline")
@call
def write(body: Guideline) -> None:
    """Replace the guideline."""
    with workspace().write() as session:
        projects.set_guideline(session, here().project.id, body.markdown)


@views.get("/labels")
@call
def schema() -> Schema:
    """List the labels."""
    return here().project.schema


@views.get("/labels/use")
@call
def use(label: _Named) -> LabelUse:
    """Count a label's uses in drafts and submissions."""
    labels.side_of(here().project.schema, label.name)
    return LabelUse(*labels.use_of(reader(), here().project, label.name))


@views.post("/labels")
@call
def add_label(body: NewLabel) -> None:
    """Add a label. Its `key` is Digit0 to Digit9, or Key and one of QWERTYIO; its `colour` is #rrggbb."""
    labels.add(workspace(), here().project.id, body.side, body.label)


@views.put("/labels")
@call
def change_label(label: _Named, body: Relation) -> None:
    """Change a label. If its name changes, its edges follow."""
    labels.change(workspace(), here().project.id, label.name, body)


@views.delete("/labels")
@call
def remove_label(label: _Removal) -> LabelRemoved:
    """Remove a label."""
    return LabelRemoved(labels.remove(workspace(), here().project.id, label.name, label.into))
