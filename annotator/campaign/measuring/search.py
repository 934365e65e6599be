"""Finding blocks by text and by structure, in the labellings that a member may see."""

from itertools import groupby
from typing import NamedTuple

from sqlalchemy import ColumnElement, LargeBinary, exists, func, or_, select
from sqlalchemy.orm import Session

from annotator.campaign.adjudicating import blindness
from annotator.campaign.measuring import indexing
from annotator.campaign.pages import of_project
from annotator.discourse.errors import InputError
from annotator.discourse.relabelling import renames
from annotator.report import finding
from annotator.report.cells import Answer
from annotator.report.finding import Query
from annotator.store.models import Annotation, Page, Project, Role, User
from annotator.store.models.derived import Sieve, StoredOutline

LONGEST_TEXT = 200
_ENOUGH = 40
_MOST_BITS = 10


class Source(NamedTuple):
    """Where a block was found. `author` is a user's id, "gold", or None on a page that has no labels."""

    author: int | str | None
    name: str
    block_id: int


class Hit(NamedTuple):
    answer: Answer
    sources: list[Source]
    """All who labelled it alike."""


class Results(NamedTuple):
    pages: list[tuple[Page, list[Hit]]]
    after: int | None
    """Where to go on from, if more pages match."""


def search(
    session: Session, project: Project, user_id: int, role: Role, query: Query, after: int = 0
) -> Results:
    """Whole pages, in the order that they were added, until they hold enough blocks for one screen."""
    if max(len(query.text), len(query.parent_text)) > LONGEST_TEXT:
        raise InputError("Search for at most {n} characters.", n=LONGEST_TEXT)
    names = renames(project.schema)
    outline = select(StoredOutline.outline).filter_by(
        page_id=Sieve.page_id, annotation_id=Sieve.annotation_id, number=Sieve.number
    )
    candidates = (
        select(Sieve.page_id, Sieve.annotation_id, Sieve.number, outline.scalar_subquery())
        .where(Sieve.page_id > min(max(after, 0), 2**31 - 1), *_sifting(query, names))
        .where(
            _is_visible(user_id, role, query),
            exists().where(Page.id == Sieve.page_id, of_project(project.id)),
        )
        .order_by(Sieve.page_id, Sieve.annotation_id)
    )
    pages: list[tuple[Page, list[Hit]]] = []
    with session.connection().execute(candidates, execution_options={"stream_results": True}) as rows:
        for page_id, group in groupby(rows, key=lambda row: row[0]):
            read = ((key, indexing.outline(session, stored, key, number)) for _, key, number, stored in group)
            found = {key: finding.find(query, tree, names) for key, tree in read if tree}
            if any(found.values()):
                if sum(len(hits) for _, hits in pages) >= _ENOUGH:
                    return Results(pages, pages[-1][0].id)
                pages.append((session.get_one(Page, page_id), _merged(session, found)))
    return Results(pages, None)


def _sifting(query: Query, names: dict[str, str]) -> list[ColumnElement[bool]]:
    """Conditions that every outline with a match meets, and few others."""
    tests: list[ColumnElement[bool]] = [
        func.substr(Sieve.signature, bit // 8 + 1, 1, type_=LargeBinary).in_(
            [bytes([byte]) for byte in range(256) if byte >> bit % 8 & 1]
        )
        for bit in finding.bits_of(query)[:_MOST_BITS]
    ]
    if query.kind or query.needs_labels:
        tests.append(or_(*map(Sieve.shapes.like, finding.shape_patterns(query, names))))
    return tests


def _is_visible(user_id: int, role: Role, query: Query) -> ColumnElement[bool]:
    """Work is blind: to an annotator always, and to anyone until they submit a page that is theirs to do."""
    standing = exists().where(Annotation.id == Sieve.annotation_id, Annotation.submitted == Sieve.number)
    if role == "annotator":
        return standing.where(Annotation.author_id == user_id, Annotation.kind != "gold")
    is_to_do = Sieve.page_id.in_(blindness.owed_by(user_id))
    counts = Annotation.kind.in_(("work", "gold"))
    labelled = standing.where(counts) & ~is_to_do
    if query.needs_labels:
        return labelled
    has_labels = exists().where(
        Annotation.page_id == Sieve.page_id, Annotation.submitted.is_not(None), counts
    )
    return labelled | ((Sieve.annotation_id == 0) & (~has_labels | is_to_do))


def _merged(session: Session, found: dict[int, list[Answer]]) -> list[Hit]:
    """A page's matches, by annotation, with those that read the same shown once."""
    hits: dict[object, Hit] = {}
    for annotation_id, answers in found.items():
        author: int | str | None = None
        name = ""
        if answers and annotation_id:
            annotation = session.get_one(Annotation, annotation_id)
            author = "gold" if annotation.kind == "gold" else annotation.author_id
            name = session.get_one(User, annotation.author_id).name
        for answer in answers:
            block = answer.block
            same = block._replace(id=0), answer.parent and answer.parent.text
            hits.setdefault(same, Hit(answer, [])).sources.append(Source(author, name, block.id))
    return sorted(hits.values(), key=lambda hit: hit.answer.block.number)
