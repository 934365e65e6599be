"""Which page a person labels next, and putting one off or taking it back."""

from sqlalchemy import ColumnElement, Select, select, true
from sqlalchemy.orm import Session

from annotator.campaign import work
from annotator.campaign.pages import of_project
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Page, Project, Revision, Skip

LONGEST_REASON = 300


def next_page(session: Session, project: Project, user_id: int, after: int = 0) -> int | None:
    """A page that the user has not finished or skipped: the least certain, or else the next, going round."""
    unfinished = select(Page.id).where(
        of_project(project.id), Page.id.not_in(finished_by(user_id)), Page.id.not_in(skipped_by(user_id))
    )
    if project.uncertain_first:
        unfinished = unfinished.order_by(Page.certainty.asc().nulls_last())
    return session.scalar(unfinished.where(Page.id != after).order_by(Page.id < after, Page.id).limit(1))


def skip(session: Session, page_id: int, user_id: int, reason: str) -> None:
    reason = " ".join(reason.replace("\0", "").split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise InputError("Give a reason, in at most {n} characters.", n=LONGEST_REASON)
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


def skipped_by(user_id: int) -> Select[int]:
    return select(Skip.page_id).filter_by(user_id=user_id)


def finished_by(user_id: int) -> Select[int]:
    mine = select(Annotation.page_id).filter_by(author_id=user_id, kind="work")
    return mine.where(Annotation.current == Annotation.submitted)


def may_open(session: Session, project: Project, page: Page, user_id: int) -> bool:
    """Whether an annotator may open a page. Leads and adjudicators always may."""
    return True


def visible_to(session: Session, project: Project, user_id: int) -> ColumnElement[bool]:
    """The condition on Page for what a person may list and search."""
    return true()


def panel(session: Session, project: Project, user_id: int) -> object:
    """What templates/_queue.html shows a person above the list of pages."""
    return None
