"""Practice and checks, marked against gold. A mark is overall LAS."""

from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from annotator.campaign.labelling import feedback, submissions
from annotator.campaign.pages import of_project
from annotator.campaign.queues import holdings
from annotator.discourse.blocks import Block
from annotator.discourse.relabelling import renamed
from annotator.discourse.scores import tally
from annotator.report.figures import figures
from annotator.store.models import Annotation, Kind, Page, Project, Revision

LATEST = 50


class Marked(Struct):
    page_id: int
    title: str
    tree: list[Block]
    gold: list[Block]

    @property
    def score(self) -> float | None:
        return score([self])


def marked(
    session: Session, project_id: int, user_id: int, kind: Kind, *conditions: ColumnElement[bool]
) -> list[Marked]:
    """A person's latest pages of a kind, oldest first, as they were before any feedback."""
    rows = session.execute(
        select(Page.id, Page.title, Revision.tree)
        .join(Annotation, Annotation.page_id == Page.id)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == feedback.SCORED))
        .where(of_project(project_id), Annotation.author_id == user_id, Annotation.kind == kind)
        .where(Page.id.in_(holdings.with_gold()), *conditions)
        .order_by(Annotation.id.desc())
        .limit(LATEST)
    ).all()
    if not rows:
        return []
    found = submissions.by_page(session, Page.id.in_([row.id for row in rows]), Annotation.kind == "gold")
    gold = {page.id: golds[0].tree for page, golds in found}
    schema = session.get_one(Project, project_id).schema
    return [Marked(page, title, renamed(tree or [], schema), gold[page]) for page, title, tree in rows[::-1]]


def of_page(session: Session, project_id: int, user_id: int, page_id: int, *kinds: Kind) -> Marked | None:
    found = (
        page for kind in kinds for page in marked(session, project_id, user_id, kind, Page.id == page_id)
    )
    return next(found, None)


def score(pages: Iterable[Marked]) -> float | None:
    """Pooled over the pages' blocks."""
    tallies = [tally(page.tree, page.gold) for page in pages]
    return figures(tallies, len(tallies)).overall.las
