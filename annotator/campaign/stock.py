"""Which pages are still to be handed out, and the batches so far."""

from msgspec import Struct
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from annotator.campaign import holdings
from annotator.campaign.pages import of_project
from annotator.store.models import Annotation, Assignment, Page


class Batch(Struct):
    name: str
    pages: int
    overlap: int


class Stock(Struct):
    unassigned: int
    labelled: int
    """Of the unassigned pages, those that someone has submitted."""
    batches: list[Batch]


def take(session: Session, project_id: int) -> Stock:
    free = select(func.count(), func.count().filter(is_labelled())).where(is_unassigned())
    unassigned, labelled = session.execute(free.where(of_project(project_id))).one()
    batches = select(Page.batch, func.count(), func.count().filter(Page.is_overlap)).group_by(Page.batch)
    batches = batches.where(of_project(project_id), Page.batch != "")
    rows = session.execute(batches.order_by(func.length(Page.batch), Page.batch))
    return Stock(unassigned, labelled, [Batch(*row) for row in rows])


def is_unassigned() -> ColumnElement[bool]:
    """Nobody is assigned the page, and it has no gold."""
    assigned = select(Assignment.page_id).filter_by(kind="work")
    return Page.id.not_in(assigned) & Page.id.not_in(holdings.with_gold())


def is_labelled() -> ColumnElement[bool]:
    submitted = select(Annotation.page_id).filter_by(kind="work").where(Annotation.submitted.is_not(None))
    return Page.id.in_(submitted)
