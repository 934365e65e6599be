"""Choosing the labelling that stands for each page."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from annotator.campaign import pages, people
from annotator.campaign.exchange import labellings
from annotator.campaign.exchange.labellings import DAMAGE, Labelling
from annotator.campaign.labelling import submissions
from annotator.discourse.blocks import Block
from annotator.discourse.relabelling import renamed
from annotator.formats.webdocs import LOADER_LIMIT
from annotator.store.models import Annotation, Page, Project, Revision

_LOOKED_AT = 100


class Choice(Struct, frozen=True, forbid_unknown_fields=True):
    """Whose tree stands for a page. By default it is the page's gold, else the one that all agree on."""

    of: str | None = None
    """Only this person's work."""
    prefer: str | None = None
    """This person's work, where people differ."""
    skip_disputed: bool = False


class Summary(Struct):
    """The lists hold pages' names."""

    documents: int = 0
    drafts: int = 0
    disputed: list[str] = []
    damaged: list[str] = []
    too_long: list[str] = []
    overtaken: list[str] = []
    unknown_labels: list[str] = []
    """Those that the paper's loader does not know."""


class Standing(NamedTuple):
    page: Page
    labelling: Labelling
    blocks: list[Block]
    assisted: bool


class Preview(Struct):
    submitted: int
    """How many pages have gold or a submission."""
    disputed: list[tuple[int, str]]
    """Pages' ids and names."""
    unchecked: int
    """How many more pages have several submissions and no gold, and so may be disputed."""
    overtaken: list[str]


def chosen(
    session: Session, project: Project, choice: Choice, summary: Summary, *, whole: bool = False
) -> Iterator[Standing]:
    """Pages that are disputed or damaged are only named, in `summary`. `whole` adds left-out blocks."""
    conditions = []
    if choice.of:
        conditions = [Annotation.author_id == people.named(session, choice.of).id, Annotation.kind == "work"]
    preferred = people.named(session, choice.prefer) if choice.prefer else None
    for page, found in labellings.by_name(
        session, project.id, Annotation.submitted, *conditions, whole=whole
    ):
        try:
            trees = [labelling.submission(project.schema) for labelling in found]
            tree, assisted = submissions.settled(trees), any(each.assisted for each in found)
            if tree is None:
                theirs = ((each.tree, each.assisted) for each in trees if each.author == preferred)
                tree, assisted = next(theirs, (None, False))
            if tree is None:
                summary.disputed.append(page.name)
                continue
            labelling = next(found[at] for at, each in enumerate(trees) if each.tree is tree)
            blocks = renamed(labelling.whole(session, page), project.schema) if whole else tree
        except DAMAGE:
            summary.damaged.append(page.name)
            continue
        if submissions.has_overtaken_gold(trees):
            summary.overtaken.append(page.name)
        if len(tree) > LOADER_LIMIT:
            summary.too_long.append(page.name)
        yield Standing(page, labelling, blocks, assisted)


def preview(session: Session, project: Project) -> Preview:
    """What an export would stop at. To be quick in a large project, it reads only some of the trees."""
    golds = func.count(case((Annotation.kind == "gold", 1)))
    counted = (
        select(Annotation.page_id, func.count().label("found"), golds.label("golds"))
        .where(Annotation.page_id.in_(select(Page.id).where(pages.of_project(project.id))))
        .where(Annotation.submitted.is_not(None), Annotation.kind.in_(("work", "gold")))
        .group_by(Annotation.page_id)
        .subquery()
    )
    is_contested = (counted.c.found > 1) & (counted.c.golds == 0)
    submitted, contested = session.execute(select(func.count(), func.count(case((is_contested, 1))))).one()
    preview = Preview(submitted, [], max(0, contested - _LOOKED_AT), [])
    some = session.scalars(select(counted.c.page_id).where(is_contested).limit(_LOOKED_AT))
    is_wanted = Page.id.in_([*some, *_submitted_since_gold(session, project.id)])
    for page, found in labellings.by_name(session, project.id, Annotation.submitted, is_wanted):
        try:
            trees = [labelling.submission(project.schema) for labelling in found]
        except DAMAGE:
            continue
        if submissions.settled(trees) is None:
            preview.disputed.append((page.id, page.name))
        if submissions.has_overtaken_gold(trees):
            preview.overtaken.append(page.name)
    return preview


def _submitted_since_gold(session: Session, project_id: int) -> Iterable[int]:
    gilded = (
        select(Annotation.page_id).join(Page).where(pages.of_project(project_id), Annotation.kind == "gold")
    )
    gold_at = func.max(case((Annotation.kind == "gold", Revision.saved_at)))
    return session.scalars(
        select(Annotation.page_id)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == Annotation.submitted))
        .where(Annotation.page_id.in_(gilded))
        .group_by(Annotation.page_id)
        .having(func.max(Revision.saved_at) > gold_at)
        .limit(_LOOKED_AT)
    )
