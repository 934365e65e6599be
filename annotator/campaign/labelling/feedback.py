"""What ends a person's blind work on a page. Agreement scores what they had submitted until then."""

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from annotator.discourse.errors import InputError
from annotator.store.models import Annotation

LONGEST_NOTE = 2000
SCORED = func.coalesce(Annotation.blind, Annotation.submitted)
"""The number of the revision that agreement scores."""


def note(session: Session, page_id: int, author_id: int | None = None) -> None:
    """An author, or every author of the page, has learned something of how others see it."""
    authors = update(Annotation).where(Annotation.page_id == page_id, Annotation.kind != "gold")
    chosen = authors.filter_by(kind="work") if author_id is None else authors.filter_by(author_id=author_id)
    session.execute(chosen.values(blind=SCORED))


def is_adjudicated(session: Session, annotation: Annotation) -> bool:
    """Whether it is work on a page whose gold someone has begun."""
    gold = select(Annotation.id).filter_by(page_id=annotation.page_id, kind="gold")
    return annotation.kind == "work" and session.scalar(gold.limit(1)) is not None


def give_back(session: Session, page_id: int, author_id: int, reason: str = "") -> bool:
    """Make a submission its author's draft again, with a note. False if they have submitted nothing."""
    reason = reason.replace("\0", "").replace("\r\n", "\n").strip()
    if len(reason) > LONGEST_NOTE:
        raise InputError("A note has at most {n} characters.", n=LONGEST_NOTE)
    annotation = session.scalar(
        select(Annotation)
        .filter_by(page_id=page_id, author_id=author_id)
        .where(Annotation.kind != "gold", Annotation.submitted.is_not(None))
    )
    if annotation:
        annotation.blind = annotation.blind or annotation.submitted
        annotation.submitted, annotation.return_note = None, reason
    return annotation is not None
