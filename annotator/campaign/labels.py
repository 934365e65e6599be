"""Changing a project's labels. No revision is rewritten: the schema remembers each former name."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select, type_coerce, update
from sqlalchemy.orm import Session

from annotator.campaign import names
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import renames
from annotator.discourse.schema import Relation, Schema
from annotator.formats.tables import key
from annotator.store.models import Annotation, Page, Project, Revision
from annotator.store.models.base import Packed

Side = Literal["parent", "sibling"]

KEYS = (*(f"Digit{digit}" for digit in "1234567890"), *(f"Key{letter}" for letter in "QWERTYIO"))
"""Those that the editor has no other use for."""
MOST_LABELS = 40
LONGEST_TEXT = 1000


class Use(NamedTuple):
    edges: int
    pages: int


class _Edges(Struct):
    parent_relation: str | None = None
    sibling_relation: str | None = None


def side_of(schema: Schema, name: str) -> Side:
    for side in ("parent", "sibling"):
        if any(label.name == name for label in of_side(schema, side)):
            return side
    raise InputError("There is no label called “{name}”.", name=name)


def of_side(schema: Schema, side: Side) -> tuple[Relation, ...]:
    return schema.parent_relations if side == "parent" else schema.sibling_relations


def use_of(session: Session, project: Project, name: str) -> Use:
    """In drafts and submissions, under this name or a former one."""
    edges: dict[int, int] = {}
    pages = set()
    for annotation_id, page_id, _, count in _uses(session, project.id, _spellings(project.schema, name)):
        edges[annotation_id] = max(count, edges.get(annotation_id, 0))
        pages.add(page_id)
    return Use(sum(edges.values()), len(pages))


def add(workspace: Workspace, project_id: int, side: Side, label: Relation) -> None:
    _check_former(workspace, project_id, label.name, None)
    with workspace.write() as session:
        project = session.get_one(Project, project_id)
        schema, label = project.schema, _checked(project.schema, label, None)
        if len(of_side(schema, side)) >= MOST_LABELS:
            raise InputError("A project has at most {n} labels of each kind.", n=MOST_LABELS)
        project.schema = _with(schema, side, (*of_side(schema, side), label))


def change(workspace: Workspace, project_id: int, name: str, label: Relation) -> None:
    """If the name changes, its edges follow."""
    _check_former(workspace, project_id, label.name, name)
    with workspace.write() as session:
        project = session.get_one(Project, project_id)
        schema, side = project.schema, side_of(project.schema, name)
        label = _checked(schema, label, name)
        kept = tuple(label if old.name == name else old for old in of_side(schema, side))
        project.schema = _with(_retired(schema, name, label.name), side, kept)


def remove(workspace: Workspace, project_id: int, name: str, into: str | None) -> int:
    """Its edges go to the label `into`. With none, each submission that has one becomes a draft again.

    Returns how many did.
    """
    with workspace.write() as session:
        project = session.get_one(Project, project_id)
        schema, side = project.schema, side_of(project.schema, name)
        kept = tuple(label for label in of_side(schema, side) if label.name != name)
        if not kept:
            raise InputError("“{name}” is the last label of its kind. Add another first.", name=name)
        if into is not None and into not in [label.name for label in kept]:
            raise InputError("The edges of “{name}” can only go to another label of its kind.", name=name)
        project.schema = _with(_retired(schema, name, into), side, kept)
    if into:
        return 0
    # No new submission can have the label now, so the slow search needs no lock.
    with workspace.read() as session:
        found = [(at, number) for at, _, number, _ in _uses(session, project_id, _spellings(schema, name))]
    with workspace.write() as session:
        note = f"The label “{name}” was removed. Please give its edges another."
        submission = update(Annotation).values(submitted=None, return_note=note).returning(Annotation.id)
        return sum(
            session.scalar(submission.filter_by(id=at, submitted=number)) is not None for at, number in found
        )


def _uses(session: Session, project_id: int, wanted: set[str]) -> Iterator[tuple[int, int, int, int]]:
    """The annotation, page, revision number and count of edges, for each revision that stands and has any."""
    stands = Revision.number.in_((Annotation.current, Annotation.submitted, Annotation.blind))
    edges = type_coerce(Revision.blocks, Packed(list[_Edges]))
    query = select(Annotation.id, Annotation.page_id, Revision.number, edges).select_from(Annotation)
    query = query.join(Page).join(Revision).where(Page.project_id == project_id, stands)
    for annotation_id, page_id, number, blocks in session.execute(query.execution_options(yield_per=500)):
        if count := sum(b.parent_relation in wanted or b.sibling_relation in wanted for b in blocks):
            yield annotation_id, page_id, number, count


def _spellings(schema: Schema, name: str) -> set[str]:
    return {name, *(old for old, new in schema.former if new == name)}


def _check_former(workspace: Workspace, project_id: int, wanted: str, name: str | None) -> None:
    """A former name that stored edges still carry would take them from the label that they belong to."""
    wanted = names.tidy(wanted)
    with workspace.read() as session:
        heir = renames(session.get_one(Project, project_id).schema).get(wanted, name)
        if heir != name and any(_uses(session, project_id, {wanted})):
            raise InputError("“{name}” is a former name of “{heir}”. Choose another.", name=wanted, heir=heir)


def _checked(schema: Schema, label: Relation, replacing: str | None) -> Relation:
    label = replace(label, name=names.tidy(label.name), colour=label.colour.lower())
    if not _is_readable(label.name):
        raise InputError(
            "A dataset would not read “{name}” as a label. Choose another name.", name=label.name
        )
    if label.key not in ("", *KEYS):
        raise InputError("The editor needs that key for something else.")
    if not re.fullmatch("#[0-9a-f]{6}", label.colour):
        raise InputError("A colour is written like #0072b2.")
    if max(len(label.definition), len(label.example)) > LONGEST_TEXT:
        raise InputError("A definition or an example has at most {n} characters.", n=LONGEST_TEXT)
    for other in (*schema.parent_relations, *schema.sibling_relations):
        if other.name != replacing and key(other.name) == key(label.name):
            raise InputError("There is already a label called “{name}”.", name=other.name)
        if other.name != replacing and label.key and other.key == label.key:
            raise InputError("“{name}” has that key already.", name=other.name)
    return label


def _is_readable(name: str) -> bool:
    return key(name) not in ("", "na", "nan", "none", "null", "combine", "topickey", "topictransition")


def _retired(schema: Schema, name: str, heir: str | None) -> Schema:
    earlier = ((old, heir if new == name else new) for old, new in schema.former)
    return replace(schema, former=(*earlier, (name, heir)))


def _with(schema: Schema, side: Side, labels: tuple[Relation, ...]) -> Schema:
    present = {label.name for label in labels}
    former = tuple((old, new) for old, new in schema.former if old not in present)
    return replace(schema, former=former, **{f"{side}_relations": labels})
