"""A page's gold: the tree that stands for it."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.campaign import feedback, work
from annotator.discourse.errors import InputError
from annotator.store.models import Annotation, Page, Revision


def remove_gold(session: Session, page: Page) -> None:
    for gold in session.scalars(select(Annotation).filter_by(page_id=page.id, kind="gold")):
        gold.submitted = None


def make_gold(session: Session, page: Page, author_id: int, lead_id: int) -> None:
    """Copy a person's submission as the page's gold, in place of any earlier. Their work stays as it is."""
    annotation = work.annotation_of(session, page.id, author_id)
    if annotation is None or annotation.submitted is None:
        raise InputError("That person has not submitted this page.")
    chosen = session.get_one(Revision, (annotation.id, annotation.submitted))
    remove_gold(session, page)
    feedback.note(session, page.id)
    mine = work.annotation_of(session, page.id, lead_id, "gold")
    base = mine and mine.current
    copy = Revision(based_on=base, token=f"gold:{base}", blocks=chosen.blocks, tree=chosen.tree)
    work.save(session, page.id, lead_id, copy, assisted=annotation.assisted, kind="gold")
