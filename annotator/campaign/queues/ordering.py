"""Which page of real work comes next for a person."""

from sqlalchemy import ColumnElement, Select, case, select
from sqlalchemy.orm import Session

from annotator.campaign.pages import of_project
from annotator.campaign.queues import checks, holdings
from annotator.store.models import Annotation, Assignment, Page, Project
from annotator.store.models.assignments import Handout


def _is_to_do(user_id: int) -> ColumnElement[bool]:
    return Page.id.not_in(holdings.finished_by(user_id)) & Page.id.not_in(holdings.skipped_by(user_id))


def next_page(session: Session, project: Project, user_id: int, after: int) -> int | None:
    """A returned page, else a check that is due, else the least certain or the next, going round."""
    to_do = select(Page.id).where(of_project(project.id), _is_to_do(user_id), Page.id != after).limit(1)
    if returned := session.scalar(to_do.where(Page.id.in_(holdings.returned_to(user_id))).order_by(Page.id)):
        return returned
    if holdings.is_planned(session, project.id):
        return _next_assigned(session, project, user_id, after, to_do)
    to_do = to_do.where(Page.id.not_in(holdings.assigned_to(user_id, "practice")))
    return session.scalar(to_do.order_by(_takenness(user_id), *_doubt(project), Page.id < after, Page.id))


def _next_assigned(
    session: Session, project: Project, user_id: int, after: int, to_do: Select[int]
) -> int | None:
    theirs = to_do.join(Assignment).where(Assignment.user_id == user_id)
    check_id = session.scalar(theirs.where(Assignment.kind == "check").order_by(Assignment.position))
    check = session.get(Assignment, (check_id, user_id)) if check_id else None
    if check and check.position <= checks.pages_done(session, project.id, user_id, also=after):
        return check_id
    left = session.get(Assignment, (after, user_id))
    position = left.position if left and left.kind == "work" else 0
    work = theirs.where(Assignment.kind == "work")
    work = work.order_by(*_doubt(project), Assignment.position < position, Assignment.position, Page.id)
    return session.scalar(work) or check_id


def _doubt(project: Project) -> list[ColumnElement[float | None]]:
    return [Page.certainty.asc().nulls_last()] if project.uncertain_first else []


def _takenness(user_id: int) -> ColumnElement[int]:
    """Where nothing is assigned, colleagues' pages come last, so that no overlap arises by accident."""
    return case(
        (Page.id.in_(holdings.begun_by(user_id)), 0),
        (Page.id.in_(select(Annotation.page_id)), 2),
        (Page.id.in_(select(Handout.page_id).where(Handout.user_id != user_id)), 1),
        else_=0,
    )
