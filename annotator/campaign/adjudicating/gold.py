"""A page's gold: the tree that stands for it.

Each adjudicator saves a gold annotation of their own, so none overwrites another's. One at most is submitted.
"""

import secrets
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.adjudicating import blindness, sides
from annotator.campaign.adjudicating.sides import Sides
from annotator.campaign.labelling import feedback, submissions, suggestions, work
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import relabelled
from annotator.store.models import Annotation, Page, Project, Revision

Basis = Literal["new", "own", "draft", "gold", "outdated", "overtaken"]
"""What an adjudicator goes on from: the sides, their own save, a colleague's draft or gold, a draft that is
older than a side, or a gold that a later submission differs from."""


class Opened(NamedTuple):
    work: work.Work
    basis: Basis
    sides: Sides | None


def load(session: Session, project: Project, page: Page, user_id: int) -> Opened:
    """The latest that anyone saved of the page's gold, or else its start. It stores nothing."""
    blindness.check(session, page.id, user_id)
    saves = (
        select(Annotation, Revision.blocks, Revision.saved_at)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == Annotation.current))
        .where(Annotation.page_id == page.id, Annotation.kind == "gold")
        .order_by(Revision.saved_at.desc())
    )
    with sides.reading(page):
        latest, blocks, saved_at = session.execute(saves).first() or (None, [], datetime.min)
    found = sides.lined_up(session, page, blocks)
    assisted = found is None and suggestions.are_shown(project, page)
    if latest is None:
        blocks = found.merged.start(0) if found else suggestions.starting_blocks(session, project, page)
        return Opened(work.Work(blocks, None, False, assisted), "new", found)
    is_submitted = latest.current == latest.submitted
    basis: Basis = "own" if latest.author_id == user_id else "gold" if is_submitted else "draft"
    if not is_submitted and found and any(side.saved_at > saved_at for side in found.submissions):
        basis = "outdated"
    if submissions.has_overtaken_gold(sides.with_gold(session, page)):
        basis = "overtaken"
    own = work.annotation_of(session, page.id, user_id, "gold")
    blocks = relabelled(blocks, project.schema)
    opened = work.Work(blocks, own.current if own else None, is_submitted and basis == "own", assisted)
    return Opened(opened, basis, found)


def checked(session: Session, project: Project, page: Page, draft: work.Draft) -> Revision:
    """As for any work, and leaving out a block that a side keeps must have been decided too."""
    revision = work.checked(project, pages.layout_of(session, page), draft)
    if draft.submit and (found := sides.lined_up(session, page, draft.blocks)):
        disputed = found.merged.disputed()
        if any(block.id in disputed and block.origins.cut == "unreviewed" for block in draft.blocks):
            raise InputError("A difference is not settled: a block is left out that a side keeps.")
    return revision


def save(session: Session, page: Page, user_id: int, revision: Revision, seconds: int = 0) -> work.Saved:
    """Add a revision to a person's gold. If it is a submission, it takes the place of anyone else's."""
    if work.annotation_of(session, page.id, user_id, "gold") is None:
        feedback.note(session, page.id)
    assisted = _is_assisted(session, page)
    saved = work.save(session, page.id, user_id, revision, assisted=assisted, kind="gold", seconds=seconds)
    # A save that is sent again is not stored again, and must not displace a gold made in between.
    if revision in session and revision.tree is not None and not saved.is_stale:
        feedback.note(session, page.id)
        remove_gold(session, page, but=user_id)
    return saved


def remove_gold(session: Session, page: Page, but: int = 0) -> None:
    """It becomes a draft again."""
    golds = update(Annotation).filter_by(page_id=page.id, kind="gold").where(Annotation.author_id != but)
    session.execute(golds.values(submitted=None))


def make_gold(session: Session, page: Page, author_id: int, lead_id: int) -> None:
    """Copy a person's submission as the page's gold, in place of any earlier. Their work stays as it is."""
    blindness.check(session, page.id, lead_id)
    found = sides.lined_up(session, page)
    authors = [submission.author.id for submission in found.submissions] if found else []
    if found is None or author_id not in authors:
        raise InputError("That person has not submitted this page.")
    own = work.annotation_of(session, page.id, lead_id, "gold")
    blocks = found.merged.whole(authors.index(author_id))
    draft = work.Draft(own.current if own else None, secrets.token_hex(), blocks, submit=True)
    project = session.get_one(Project, page.project_id)
    save(session, page, lead_id, work.checked(project, pages.layout_of(session, page), draft))


def _is_assisted(session: Session, page: Page) -> bool:
    """Whether suggestions were shown to any side, or for a gold that has no sides, to its makers."""
    query = select(Annotation.kind, Annotation.assisted).where(
        Annotation.page_id == page.id,
        (Annotation.kind == "gold") | ((Annotation.kind == "work") & Annotation.submitted.is_not(None)),
    )
    found = session.execute(query).all()
    is_alone = all(kind == "gold" for kind, _ in found)
    is_shown = is_alone and suggestions.are_shown(session.get_one(Project, page.project_id), page)
    return is_shown or any(assisted for _, assisted in found)
