"""Stored labellings as they are read for publishing: a page at a time, and each page at its own risk."""

import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, LargeBinary, SQLColumnExpression, func, null, select, type_coerce
from sqlalchemy.exc import NoResultFound
from sqlalchemy.orm import Session

from annotator.campaign import pages
from annotator.campaign.labelling.submissions import Submission
from annotator.discourse.blocks import Block, content_of
from annotator.discourse.relabelling import renamed
from annotator.discourse.schema import Schema
from annotator.formats import links
from annotator.formats.documents import About
from annotator.store.models import Annotation, Kind, Page, Revision, User

DAMAGE = (
    zlib.error,
    msgspec.DecodeError,
    NoResultFound,
    AssertionError,
    LookupError,
    UnicodeError,
    TypeError,
)
"""What reading a page or a revision raises if its stored bytes are not what was written."""

_BLOCKS = msgspec.json.Decoder(list[Block])


class Labelling(NamedTuple):
    author: User
    kind: Kind
    assisted: bool
    number: int
    saved_at: datetime
    packed_tree: bytes
    packed_blocks: bytes

    def tree(self) -> list[Block]:
        return _BLOCKS.decode(zlib.decompress(self.packed_tree))

    def submission(self, schema: Schema) -> Submission:
        """With today's labels."""
        return Submission(self.author, self.kind, self.assisted, renamed(self.tree(), schema), self.saved_at)

    def whole(self, session: Session, page: Page) -> list[Block]:
        """Its left-out blocks too, all with their content, and with the labels that it was saved with."""
        blocks = _BLOCKS.decode(zlib.decompress(self.packed_blocks))
        layout = None if all(block.content for block in blocks) else pages.layout_of(session, page)
        return [b if b.content else msgspec.structs.replace(b, content=content_of(b, layout)) for b in blocks]


def by_name(
    session: Session,
    project_id: int,
    number: SQLColumnExpression[int | None],
    *conditions: ColumnElement[bool],
    whole: bool = False,
) -> Iterator[tuple[Page, list[Labelling]]]:
    """Each page's work and gold at a revision, in an order that does not depend on when pages were added."""
    tree, blocks = (type_coerce(column, LargeBinary) for column in (Revision.tree, Revision.blocks))
    facts = Annotation.kind, Annotation.assisted, Revision.number, Revision.saved_at
    rows = session.execute(
        select(Page, User, *facts, tree, blocks if whole else null())
        .join(Annotation, Annotation.page_id == Page.id)
        .join(User, User.id == Annotation.author_id)
        .join(Revision, (Revision.annotation_id == Annotation.id) & (Revision.number == number))
        .where(pages.of_project(project_id), Annotation.layer == "blocks", *conditions)
        .where(Annotation.kind.in_(("work", "gold")))
        .order_by(Page.name_key, func.coalesce(Page.split, "train"), Page.id, Annotation.author_id)
        .execution_options(yield_per=100)
    )
    for page, group in groupby(rows, key=lambda row: row[0]):
        yield page, [Labelling._make(row[1:]) for row in group]


def about(page: Page, *, assisted: bool, draft: bool = False) -> About:
    title, url = links.cleaned(page.title), links.cleaned(page.url)
    return About(page.name, page.split or "train", title, url, page.source, assisted, draft)


def pseudonyms(session: Session, project_id: int) -> dict[int, str]:
    """By user id. People are numbered as they began work in the project, so newcomers change no one's."""
    authors = select(Annotation.author_id).join(Page).where(Page.project_id == project_id)
    in_order = authors.group_by(Annotation.author_id).order_by(func.min(Annotation.id))
    return {user_id: f"annotator-{number}" for number, user_id in enumerate(session.scalars(in_order), 1)}
