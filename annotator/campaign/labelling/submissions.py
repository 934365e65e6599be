"""Submitted trees: all that is ever scored, exported or trained on."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from annotator.discourse.blocks import Block
from annotator.discourse.relabelling import renamed
from annotator.discourse.scores import tally
from annotator.store.models import Annotation, Kind, Page, Project, Revision, User


class Submission(NamedTuple):
    author: User
    kind: Kind
    assisted: bool
    tree: list[Block]
    saved_at: datetime


def by_page(session: Session, *conditions: ColumnElement[bool]) -> Iterator[tuple[Page, list[Submission]]]:
    """The pages that have submissions, in the order that they were added, one page in memory at a time.

    Practice and gold checks are left out, and labels have today's names.
    """
    rows = session.execute(
        select(Page, User, Annotation.kind, Annotation.assisted, Revision.tree, Revision.saved_at)
        .join(Annotation, Annotation.page_id == Page.id)
        .join(User, User.id == Annotation.author_id)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == Annotation.submitted))
        .where(Annotation.layer == "blocks", Annotation.kind.in_(("work", "gold")), *conditions)
        .order_by(Page.id, Annotation.author_id)
        .execution_options(yield_per=100)
    )
    schema_of = cache(lambda project_id: session.get_one(Project, project_id).schema)
    for page, group in groupby(rows, key=lambda row: row[0]):
        schema = schema_of(page.project_id)
        yield (
            page,
            [
                Submission(user, kind, assisted, renamed(tree or [], schema), at)
                for _, user, kind, assisted, tree, at in group
            ],
        )


def of_page(session: Session, page: Page) -> list[Submission]:
    return [submission for _, found in by_page(session, Page.id == page.id) for submission in found]


def same(first: list[Block], second: list[Block]) -> bool:
    shared = tally(first, second)
    return 2 * shared.parent_relations == 2 * shared.sibling_relations == shared.blocks


def settled(found: list[Submission]) -> list[Block] | None:
    """A page's gold, else the tree that all who submitted it agree on."""
    trees = [submission.tree for submission in found if submission.kind == "gold"]
    trees = trees or [submission.tree for submission in found]
    return trees[0] if all(same(trees[0], other) for other in trees[1:]) else None


def has_overtaken_gold(found: list[Submission]) -> bool:
    """Whether someone submitted another tree after the page's gold was chosen."""
    golds = [submission for submission in found if submission.kind == "gold"]
    return any(
        later.saved_at > gold.saved_at and not same(later.tree, gold.tree)
        for gold in golds
        for later in found
    )
