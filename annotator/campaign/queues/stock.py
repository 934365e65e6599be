"""Which pages are still to be handed out, and the batches so far."""

from msgspec import Struct
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from annotator.campaign.pages import of_project
from annotator.campaign.queues import holdings
from annotator.store.models import Annotation, Assignment, Page
from annotator.store.models.assignments import BatchDraw


class Batch(Struct):
    name: str
    pages: int
    overlap: int
    seeds: list[int]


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
    draws = session.scalars(select(BatchDraw).filter_by(project_id=project_id).order_by(BatchDraw.id)).all()
    listed = [
        Batch(name, pages, overlap, [draw.seed for draw in draws if draw.batch == name])
        for name, pages, overlap in rows
    ]
    return Stock(unassigned, labelled, listed)


def is_unassigned() -> ColumnElement[bool]:
    """Nobody is assigned the page, and it has no gold."""
    assigned = select(Assignment.page_id).filter_by(kind="work")
    return Page.id.not_in(assigned) & Page.id.not_in(holdings.with_gold())


def is_labelled() -> ColumnElement[bool]:
    submitted = select(Annotation.page_id).filter_by(kind="work").where(Annotation.submitted.is_not(None))
    return Page.id.in_(submitted)
