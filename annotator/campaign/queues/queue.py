"""A person's queue: what they may open, what comes next, and putting a page off or taking it back."""

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from annotator.campaign import projects
from annotator.campaign.labelling import feedback, work
from annotator.campaign.queues import handouts, holdings, ordering, practice
from annotator.campaign.queues.holdings import finished_by as finished_by
from annotator.campaign.queues.holdings import skipped_by as skipped_by
from annotator.campaign.queues.panels import panel as panel
from annotator.discourse.errors import InputError
from annotator.store.models import Page, Project, Revision, Skip, User

LONGEST_REASON = 300


def next_page(session: Session, project: Project, user_id: int, after: int = 0) -> int | None:
    """A page that the user has not finished or skipped. Until they pass, it is one of their practice."""
    if practice.holds_back(session, project.id, user_id):
        return practice.next_page(session, project.id, user_id)
    return ordering.next_page(session, project, user_id, after)


def needs_noting(session: Session, project: Project, page_id: int, user_id: int) -> bool:
    """Whether to call `handouts.note` for a next page, so that colleagues are sent elsewhere."""
    return not handouts.given_as(session, page_id, user_id) and not holdings.is_planned(session, project.id)


def may_open(session: Session, project: Project, page: Page, user_id: int) -> bool:
    """Whether an annotator may open a page. Leads and adjudicators always may."""
    if work.has_begun(session, page.id, user_id):
        return True
    kind = handouts.given_as(session, page.id, user_id)
    if practice.holds_back(session, project.id, user_id):
        return kind == "practice"
    return kind is not None or not holdings.is_planned(session, project.id)


def visible_to(session: Session, project: Project, user_id: int) -> ColumnElement[bool]:
    """The condition on Page for what a person may list and search."""
    if projects.role_of(session, project.id, session.get_one(User, user_id)) != "annotator":
        return true()
    if practice.holds_back(session, project.id, user_id):
        given = holdings.assigned_to(user_id, "practice")
    elif holdings.is_planned(session, project.id):
        given = holdings.assigned_to(user_id)
    else:
        return true()
    return Page.id.in_(given.union_all(holdings.begun_by(user_id)))


def skip(session: Session, page_id: int, user_id: int, reason: str) -> None:
    reason = " ".join(reason.replace("\0", "").split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise InputError("Give a reason, in at most {n} characters.", n=LONGEST_REASON)
    if handouts.given_as(session, page_id, user_id) == "practice":
        raise InputError("A practice page cannot be skipped.")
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
            if annotation.blind or feedback.is_adjudicated(session, annotation):
                raise InputError("This page is being reviewed, so your submit cannot be taken back.")
            annotation.submitted = latest.supersedes
