"""A person's work on a page: opening it, and saving it."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import astuple
from sqlalchemy import bindparam, delete, func, insert, select, update
from sqlalchemy.orm import Session

from annotator.campaign.labelling import feedback, suggestions
from annotator.campaign.measuring import indexing
from annotator.campaign.queues import handouts, practice
from annotator.discourse.blocks import Block, kept, standalone, unlabelled
from annotator.discourse.layout import Layout
from annotator.discourse.relabelling import relabelled
from annotator.discourse.rules import check_complete, check_draft
from annotator.store.models import Annotation, Kind, Page, Project, Revision, Skip

# Every save runs these, and building a statement takes longer than running it.
_THEIRS = select(Annotation).filter_by(
    page_id=bindparam("page"), author_id=bindparam("author"), layer="blocks"
)
_GOLD, _OWN = _THEIRS.where(Annotation.kind == "gold"), _THEIRS.where(Annotation.kind != "gold")
_OWN_ID = _OWN.with_only_columns(Annotation.id)
_NUMBERS = select(Revision.number).where(Revision.annotation_id == Annotation.id)
_LAST_AND_SAME = (
    _NUMBERS.with_only_columns(func.max(Revision.number)).scalar_subquery(),
    _NUMBERS.filter_by(token=bindparam("token")).scalar_subquery(),
)
_TO_SAVE = (Annotation.id, Annotation.current, Annotation.seconds, Annotation.assisted, *_LAST_AND_SAME)
_GOLD_TO_SAVE, _OWN_TO_SAVE = _GOLD.with_only_columns(*_TO_SAVE), _OWN.with_only_columns(*_TO_SAVE)
_OF_A_DRAFT = ("annotation_id", "number", "based_on", "token", "is_stale", "blocks")
_ADD, _ADVANCE = insert(Revision), update(Annotation).filter_by(id=bindparam("annotation"))


class Work(Struct):
    blocks: list[Block]
    revision: int | None
    submitted: bool
    assisted: bool
    returned: str | None = None
    """The lead's note, which may be empty, if it was returned."""


class Draft(Struct, forbid_unknown_fields=True):
    """A save, as the editor sends it."""

    base: Annotated[int, Meta(gt=0, lt=2**31)] | None
    token: Annotated[str, Meta(min_length=1, max_length=100)]
    blocks: list[Block]
    submit: bool = False
    seconds: Annotated[int, Meta(ge=0, le=86_400)] = 0
    """Active time since the save before."""


class Saved(NamedTuple):
    revision: int | None
    """The current one, after the save."""
    is_stale: bool = False


def annotation_of(session: Session, page_id: int, author_id: int, kind: Kind = "work") -> Annotation | None:
    """A person's gold for a page, or else their own labelling of it, whichever kind that is."""
    return session.scalar(_GOLD if kind == "gold" else _OWN, {"page": page_id, "author": author_id})


def has_begun(session: Session, page_id: int, author_id: int) -> bool:
    return session.scalar(_OWN_ID, {"page": page_id, "author": author_id}) is not None


def load(session: Session, project: Project, page: Page, user_id: int, kind: Kind = "work") -> Work:
    """The user's latest revision, or else what they start from. It stores nothing."""
    assisted = suggestions.are_shown_to(session, project, page, user_id)
    if annotation := annotation_of(session, page.id, user_id, kind):
        blocks = session.scalars(
            select(Revision.blocks).filter_by(annotation_id=annotation.id, number=annotation.current)
        ).one()
        return Work(
            relabelled(blocks, project.schema),
            annotation.current,
            annotation.current == annotation.submitted,
            assisted,
            annotation.return_note,
        )
    start = suggestions.starting_blocks(session, project, page) if assisted else unlabelled(page.start)
    return Work(start, None, False, assisted)


def checked(project: Project, layout: Layout | None, draft: Draft) -> Revision:
    """The revision that a draft would be. Raises RuleError if it breaks a rule."""
    blocks = relabelled(draft.blocks, project.schema)
    check_draft(blocks, project.schema, layout)
    if draft.submit:
        check_complete(blocks)
    tree = standalone(blocks, layout) if draft.submit else None
    return Revision(based_on=draft.base, token=draft.token, blocks=blocks, tree=tree)


def save(
    session: Session,
    page_id: int,
    author_id: int,
    revision: Revision,
    *,
    assisted: bool,
    kind: Kind = "work",
    seconds: int = 0,
) -> Saved:
    """Add a revision. One that is based on an old revision is kept too, but does not become current."""
    values = {"page": page_id, "author": author_id, "token": revision.token}
    # Most saves are drafts, which go round the ORM: its flush would be a tenth of their time.
    session.flush()
    connection = session.connection()
    found = connection.execute(_GOLD_TO_SAVE if kind == "gold" else _OWN_TO_SAVE, values).first()
    if revision.tree is not None and kind == "work":
        session.execute(delete(Skip).filter_by(page_id=page_id, user_id=author_id))
    if found is None:
        kind = kind if kind == "gold" else handouts.given_as(session, page_id, author_id) or "work"
        saved = begin(session, page_id, author_id, revision, assisted=assisted, kind=kind)
        revision.annotation.seconds = seconds
        return saved
    annotation_id, current, spent, was_assisted, last, same = found
    if same is not None:
        sent = session.get_one(Revision, (annotation_id, same))
        return Saved(current if sent.is_stale else sent.number, sent.is_stale)
    revision.annotation_id, revision.number = annotation_id, last + 1
    revision.is_stale = revision.based_on != current
    changes = {"annotation": annotation_id, "seconds": spent + seconds}
    if not revision.is_stale:
        changes |= {"current": revision.number, "assisted": was_assisted or assisted}
    connection.execute(_ADVANCE, changes)
    if loaded := session.identity_map.get(session.identity_key(Annotation, annotation_id)):
        session.refresh(loaded)
    if revision.tree is None:
        connection.execute(_ADD, {name: getattr(revision, name) for name in _OF_A_DRAFT})
    else:
        _add_submission(session, session.get_one(Annotation, annotation_id), revision)
    return Saved(changes.get("current", current), revision.is_stale)


def begin(
    session: Session, page_id: int, author_id: int, revision: Revision, *, assisted: bool, kind: Kind = "work"
) -> Saved:
    """A person's first revision of a page. Any base will do, as after a restore from an older backup."""
    annotation = Annotation(page_id=page_id, author_id=author_id, kind=kind, assisted=assisted, current=1)
    revision.number, revision.annotation = 1, annotation
    session.add(revision)
    if revision.tree is not None:
        _submit(session, annotation, revision)
    return Saved(1)


def _add_submission(session: Session, annotation: Annotation, revision: Revision) -> None:
    if feedback.is_adjudicated(session, annotation):
        annotation.blind = annotation.blind or annotation.submitted
    session.add(revision)
    if not revision.is_stale:
        _submit(session, annotation, revision)


def _submit(session: Session, annotation: Annotation, revision: Revision) -> None:
    revision.supersedes, annotation.submitted = annotation.submitted, revision.number
    annotation.return_note = None
    revision.remarks = sum(bool(block.note or block.unsure) for block in revision.tree or ())
    if annotation.assisted and annotation.kind != "gold":
        annotation.suggested, annotation.changed = _suggested_and_changed(revision.blocks)
    indexing.add(session, revision)
    if annotation.kind == "practice":
        # Its feedback is theirs to read from now on.
        annotation.blind = annotation.blind or revision.number
        project_id = session.get_one(Page, annotation.page_id).project_id
        practice.judge(session, project_id, annotation.author_id)


def _suggested_and_changed(blocks: list[Block]) -> tuple[int, int]:
    """A block is changed if its cut, an edge or a relation was set by hand, or if it was left out by hand."""
    by_hand = sum("hand" in astuple(block.origins) for block in blocks)
    return by_hand + sum("hand" not in astuple(block.origins) for block in kept(blocks)), by_hand
