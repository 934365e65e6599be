"""Who has done or skipped which page."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.campaign import queue
from annotator.campaign.pages import of_project
from annotator.store.models import Annotation, Kind, Page, Skip, User

PAGES_A_SCREEN = 100


class Mark(NamedTuple):
    author: User
    kind: Kind
    is_submitted: bool
    is_edited_since: bool
    """The submission still counts, and there is a draft on top of it."""


class Listing(NamedTuple):
    rows: list[tuple[Page, list[Mark], list[Skip]]]
    total: int
    submitted: int
    """By the person who is looking, as is `skipped`."""
    skipped: int


def listing(session: Session, project_id: int, user_id: int, screen: int, *, everyones: bool) -> Listing:
    in_project = of_project(project_id)
    query = select(Page).where(in_project).order_by(Page.id)
    pages = list(session.scalars(query.offset(screen * PAGES_A_SCREEN).limit(PAGES_A_SCREEN)))
    marked = select(Annotation, User).join(User).where(Annotation.page_id.in_([page.id for page in pages]))
    marks = defaultdict(list)
    for annotation, author in session.execute(marked.order_by(User.name_key)):
        is_submitted = annotation.submitted is not None
        is_edited_since = is_submitted and annotation.current != annotation.submitted
        if annotation.kind == "gold":
            is_shown = everyones and is_submitted
        else:
            is_shown = everyones or author.id == user_id
        if is_shown:
            marks[annotation.page_id].append(Mark(author, annotation.kind, is_submitted, is_edited_since))
    skips = defaultdict(list)
    for skipped in session.scalars(select(Skip).where(Skip.page_id.in_([page.id for page in pages]))):
        if everyones or skipped.user_id == user_id:
            skips[skipped.page_id].append(skipped)
    count = select(func.count()).select_from(Page).where(in_project)
    return Listing(
        [(page, marks[page.id], skips[page.id]) for page in pages],
        session.scalars(count).one(),
        session.scalars(count.where(Page.id.in_(queue.finished_by(user_id)))).one(),
        session.scalars(count.where(Page.id.in_(queue.skipped_by(user_id)))).one(),
    )
