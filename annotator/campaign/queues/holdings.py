"""The sets of pages that queues are made of, as subqueries of page ids."""

from sqlalchemy import ColumnElement, Exists, Select, exists, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from annotator.campaign.pages import of_project
from annotator.store.models import Annotation, Assignment, Kind, Page, Skip


def assigned_to(user_id: int, *kinds: Kind) -> Select[int]:
    """As any kind, unless some are named."""
    theirs = select(Assignment.page_id).filter_by(user_id=user_id).correlate(None)
    return theirs.where(Assignment.kind.in_(kinds)) if kinds else theirs


def begun_by(user_id: int) -> Select[int]:
    theirs = select(Annotation.page_id).filter_by(author_id=user_id).correlate(None)
    return theirs.where(Annotation.kind != "gold")


def submitted_by(user_id: int) -> Select[int]:
    return begun_by(user_id).where(Annotation.submitted.is_not(None))


def finished_by(user_id: int) -> Select[int]:
    """Submitted, and not edited since."""
    return begun_by(user_id).where(Annotation.current == Annotation.submitted)


def returned_to(user_id: int) -> Select[int]:
    return begun_by(user_id).where(Annotation.return_note.is_not(None), Annotation.kind != "practice")


def skipped_by(user_id: int) -> Select[int]:
    return select(Skip.page_id).filter_by(user_id=user_id).correlate(None)


def with_gold() -> Select[int]:
    golds = select(Annotation.page_id).filter_by(kind="gold").correlate(None)
    return golds.where(Annotation.submitted.is_not(None))


def unseen_gold(project_id: int, user_id: int) -> Select[int]:
    """Gold pages that a person has neither labelled nor adjudicated."""
    seen = select(Annotation.page_id).filter_by(author_id=user_id)
    return select(Page.id).where(of_project(project_id), Page.id.in_(with_gold()), Page.id.not_in(seen))


def is_in(project_id: int, page_id: InstrumentedAttribute[int]) -> Exists:
    """In place of a join, for which SQLite would go through all the project's pages."""
    return exists().where(Page.id == page_id, of_project(project_id))


def is_planned(session: Session, project_id: int) -> bool:
    """Whether any page is assigned. Until then, every page is everyone's."""
    work = select(Assignment.page_id).filter_by(kind="work").where(is_in(project_id, Assignment.page_id))
    return session.scalar(work.limit(1)) is not None


def count(session: Session, project_id: int, *conditions: ColumnElement[bool]) -> int:
    return session.scalars(select(func.count(Page.id)).where(of_project(project_id), *conditions)).one()


def unsubmitted(session: Session, project_id: int, user_id: int, kind: Kind) -> int:
    theirs = Page.id.in_(assigned_to(user_id, kind))
    return count(session, project_id, theirs, Page.id.not_in(submitted_by(user_id)))
