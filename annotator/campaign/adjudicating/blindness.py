"""Leads and adjudicators label pages too, and that work must be as blind as anyone's."""

from sqlalchemy import CompoundSelect, select, update
from sqlalchemy.orm import Session, aliased

from annotator.campaign.labelling import feedback, work
from annotator.campaign.workspace import Workspace
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Assignment, Page


class WithheldError(InputError):
    """Someone asked for others' work on a page that they have yet to label."""


def owed_by(user_id: int) -> CompoundSelect[int]:
    """The ids of the pages that a person has been given or has begun, and has not submitted."""
    own = select(Annotation.page_id).where(Annotation.author_id == user_id, Annotation.kind != "gold")
    given = select(Assignment.page_id).where(
        Assignment.user_id == user_id,
        Assignment.page_id.not_in(own.where(Annotation.submitted.is_not(None))),
    )
    return given.union(own.where(Annotation.submitted.is_(None)))


def owed(session: Session, user_id: int) -> set[int]:
    return set(session.scalars(owed_by(user_id)))


def check(session: Session, page_id: int, user_id: int) -> bool:
    """Raise WithheldError unless a person may see others' work on a page.

    Returns whether seeing it ends blind work of their own, which `feedback.note` must then be told.
    """
    theirs = select(Annotation.id).where(Annotation.page_id == page_id, Annotation.author_id != user_id)
    counts = (Annotation.kind == "gold") | ((Annotation.kind == "work") & feedback.SCORED.is_not(None))
    if session.scalar(theirs.where(counts).limit(1)) is None:
        return False
    own = work.annotation_of(session, page_id, user_id)
    if own.submitted is None if own else session.get(Assignment, (page_id, user_id)):
        raise WithheldError(
            "This page is yours to label, and work is blind. You can see what others made of it"
            " once you have submitted your own."
        )
    return own is not None and own.blind is None


def note_look(workspace: Workspace, user_id: int, project_id: int, page_ids: list[int] | None = None) -> None:
    """Someone saw colleagues' labels on these pages, or on any: their work there is no longer blind."""
    other = aliased(Annotation)
    is_shared = select(other.id).where(
        other.page_id == Annotation.page_id, other.id != Annotation.id, other.submitted.is_not(None)
    )
    seen = select(Page.id).filter_by(project_id=project_id) if page_ids is None else page_ids
    own = (
        (Annotation.author_id == user_id)
        & (Annotation.kind == "work")
        & Annotation.blind.is_(None)
        & Annotation.submitted.is_not(None)
        & Annotation.page_id.in_(seen)
        & is_shared.exists()
    )
    with workspace.read() as session:
        if session.scalar(select(Annotation.id).where(own).limit(1)) is None:
            return
    with workspace.write() as session:
        session.execute(update(Annotation).where(own).values(blind=Annotation.submitted))
