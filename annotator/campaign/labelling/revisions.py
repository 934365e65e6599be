"""A person's own earlier saves of a page. Restoring one is an ordinary save, made by the editor."""

from datetime import UTC, datetime

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign.labelling import work
from annotator.discourse.blocks import Block
from annotator.discourse.relabelling import relabelled
from annotator.store.models import Kind, Page, Project, Revision


class Entry(Struct):
    number: int
    saved_at: datetime
    is_stale: bool
    is_current: bool
    is_submitted: bool


def listing(session: Session, page_id: int, user_id: int, kind: Kind = "work") -> list[Entry]:
    """The latest first."""
    annotation = work.annotation_of(session, page_id, user_id, kind)
    if annotation is None:
        return []
    query = select(Revision.number, Revision.saved_at, Revision.is_stale).filter_by(
        annotation_id=annotation.id
    )
    return [
        Entry(
            number,
            at.replace(tzinfo=UTC),
            is_stale,
            number == annotation.current,
            number == annotation.submitted,
        )
        for number, at, is_stale in session.execute(query.order_by(Revision.number.desc()))
    ]


def blocks_of(
    session: Session, page_id: int, user_id: int, number: int, kind: Kind = "work"
) -> list[Block] | None:
    annotation = work.annotation_of(session, page_id, user_id, kind)
    if annotation is None:
        return None
    blocks = session.scalar(select(Revision.blocks).filter_by(annotation_id=annotation.id, number=number))
    project = session.get_one(Project, session.get_one(Page, page_id).project_id)
    return None if blocks is None else relabelled(blocks, project.schema)
