"""Who has done or skipped which page, and which comes next."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.campaign import work
from annotator.campaign.pages import of_project
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Kind, Page, Project, Revision, Skip, User

PAGES_A_SCREEN = 100
LONGEST_REASON = 300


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
        session.scalars(count.where(Page.id.in_(_finished_by(user_id)))).one(),
        session.scalars(count.where(Page.id.in_(_skipped_by(user_id)))).one(),
    )


def next_page(session: Session, project: Project, user_id: int, after: int = 0) -> int | None:
    """A page that the user has not finished or skipped: the least certain, or else the next, going round."""
    unfinished = select(Page.id).where(
        of_project(project.id), Page.id.not_in(_finished_by(user_id)), Page.id.not_in(_skipped_by(user_id))
    )
    if project.uncertain_first:
        unfinished = unfinished.order_by(Page.certainty.asc().nulls_last())
    return session.scalar(unfinished.where(Page.id != after).order_by(Page.id < after, Page.id).limit(1))


def skip(session: Session, page_id: int, user_id: int, reason: str) -> None:
    reason = " ".join(reason.replace("\0", "").split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise InputError(f"Give a reason, in at most {LONGEST_REASON} characters.")
    annotation = work.annotation_of(session, page_id, user_id)
    if annotation and annotation.submitted is not None:
        raise InputError("You have submitted this page, so it cannot be skipped.")
    session.merge(Skip(page_id=page_id, user_id=user_id, reason=reason))


def skip_reason(session: Session, page_id: int, user_id: int) -> str | None:
    return session.scalar(select(Skip.reason).filter_by(page_id=page_id, user_id=user_id))


def reopen(session: Session, page_id: int, user_id: int) -> None:
    """Take back a skip, or the latest submit. Doing so twice changes nothing more."""
    annotation = work.annotation_of(session, page_id, user_id)
    if skipped := session.get(Skip, (page_id, user_id)):
        session.delete(skipped)
    elif annotation:
        submits = (
            select(Revision)
            .filter_by(annotation_id=annotation.id, is_stale=False)
            .where(Revision.tree.is_not(None))
        )
        latest = session.scalar(submits.order_by(Revision.number.desc()).limit(1))
        if latest and latest.number == annotation.submitted:
            annotation.submitted = latest.supersedes


def _skipped_by(user_id: int) -> Select[int]:
    return select(Skip.page_id).filter_by(user_id=user_id)


def _finished_by(user_id: int) -> Select[int]:
    mine = select(Annotation.page_id).filter_by(author_id=user_id, kind="work")
    return mine.where(Annotation.current == Annotation.submitted)
