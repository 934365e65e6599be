"""The submissions that a page's gold is made from. Practice and gold checks are never among them."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.exchange.labellings import DAMAGE
from annotator.campaign.labelling import feedback, submissions
from annotator.campaign.labelling.submissions import Submission
from annotator.discourse.blocks import Block
from annotator.discourse.errors import InputError
from annotator.discourse.merging import Merged, merge
from annotator.discourse.relabelling import relabelled
from annotator.parsing.anchors import anchor
from annotator.store.models import Annotation, Page, Project, Revision, User


class Sides(NamedTuple):
    submissions: list[Submission]
    merged: Merged
    """Its sides are in the order of the submissions."""


@contextmanager
def reading(page: Page) -> Iterator[None]:
    """Around a read of the page's stored trees, so that damage is named."""
    try:
        yield
    except DAMAGE as error:
        raise InputError(
            "A stored tree of “{page}” is damaged, and cannot be read. A backup may hold it.", page=page.name
        ) from error


def with_gold(session: Session, page: Page) -> list[Submission]:
    with reading(page):
        return submissions.of_page(session, page)


def of_page(session: Session, page: Page) -> list[Submission]:
    """In an order that is the page's own, and says nothing of who is who."""

    def lot(submission: Submission) -> bytes:
        return hashlib.sha256(f"{page.id} {page.added_at} {submission.author.id}".encode()).digest()

    return sorted((each for each in with_gold(session, page) if each.kind == "work"), key=lot)


def lined_up(session: Session, page: Page, draft: Sequence[Block] = ()) -> Sides | None:
    """None if nobody has submitted the page. The blocks that a draft of the gold has too get its ids."""
    if not (found := of_page(session, page)):
        return None
    schema, layout = session.get_one(Project, page.project_id).schema, pages.layout_of(session, page)
    trees = [relabelled(submission.tree, schema) for submission in found]
    if layout:
        # What was submitted before the page got its snapshot has no ranges.
        trees = [tree if any(block.ranges for block in tree) else anchor(tree, layout) for tree in trees]
    return Sides(found, merge(trees, layout.stream if layout else "", page.start, draft))


def submitted_by(
    session: Session, project: Project, page: Page, author_id: int | None, *, as_scored: bool = False
) -> tuple[User, list[Block]] | None:
    """A submission with the blocks that it leaves out, or with no author the gold.

    With `as_scored`, and for work that was returned, it is the submission that agreement scores.
    """
    number = feedback.SCORED if as_scored else func.coalesce(Annotation.submitted, Annotation.blind)
    query = (
        select(User, Revision.blocks)
        .join(Annotation, Annotation.author_id == User.id)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == number))
        .where(Annotation.page_id == page.id, Annotation.layer == "blocks")
    )
    whose = (Annotation.kind == "work") & (Annotation.author_id == author_id)
    with reading(page):
        row = session.execute(query.where(Annotation.kind == "gold" if author_id is None else whose)).first()
    return row and (row[0], relabelled(row[1], project.schema))


def give_back(session: Session, page: Page, author_id: int, note: str) -> None:
    """Return one side to its author."""
    if not feedback.give_back(session, page.id, author_id, note):
        raise InputError("That person has not submitted this page.")
