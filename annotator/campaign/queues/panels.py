"""What a person is told of their queue, above the list of pages."""

from msgspec import Struct
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.pages import of_project
from annotator.campaign.queues import holdings, practice, reassigning, stock
from annotator.campaign.queues.holdings import finished_by, skipped_by
from annotator.store.models import Annotation, Page, Project, User

_RETURNED_SHOWN = 20


class Returned(Struct):
    page_id: int
    title: str
    note: str


class Panel(Struct):
    """Gold checks count as any other page."""

    is_planned: bool
    pages: int
    submitted: int
    skipped: int
    returned: list[Returned]
    practice: practice.Status | None
    unassigned: int = 0
    """For a lead, as is `stranded`: unlabelled pages that are in no queue."""
    stranded: int = 0
    """Unfinished pages of people who have left."""


def panel(session: Session, project: Project, user_id: int) -> Panel:
    is_planned = holdings.is_planned(session, project.id)
    is_theirs = Page.id.not_in(holdings.assigned_to(user_id, "practice"))
    if is_planned:
        queued = holdings.assigned_to(user_id, "work", "check").union_all(holdings.returned_to(user_id))
        is_theirs = Page.id.in_(queued)
    is_finished, is_skipped = Page.id.in_(finished_by(user_id)), Page.id.in_(skipped_by(user_id))
    counts = select(func.count(), func.count().filter(is_finished), func.count().filter(is_skipped))
    returned = holdings.returned_to(user_id).add_columns(Page.title, Annotation.return_note).join(Page)
    returned = returned.where(of_project(project.id), ~is_skipped).order_by(Page.id).limit(_RETURNED_SHOWN)
    practises = practice.applies_to(session, project.id, user_id)
    pages, submitted, skipped = session.execute(counts.where(of_project(project.id), is_theirs)).one()
    shown = Panel(
        is_planned,
        pages,
        submitted,
        skipped,
        [Returned(*row) for row in session.execute(returned)],
        practice.status(session, project.id, user_id) if practises else None,
    )
    if is_planned and projects.role_of(session, project.id, session.get_one(User, user_id)) == "lead":
        shown.unassigned = holdings.count(session, project.id, stock.is_unassigned(), ~stock.is_labelled())
        shown.stranded = reassigning.stranded(session, project.id)
    return shown
