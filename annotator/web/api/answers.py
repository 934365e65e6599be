"""A block with the ends of its edges, as a search and a disagreement show it."""

from msgspec import Struct

from annotator.report import cells
from annotator.report.outlines import Line


class Excerpt(Struct):
    number: int
    """Its place among the page's kept blocks, from 0."""
    id: int
    text: str
    picture: bool


class Answer(Struct):
    block: Excerpt
    parent: Excerpt | None
    parent_relation: str | None
    sibling: Excerpt | None
    sibling_relation: str | None


def answer(found: cells.Answer) -> Answer:
    block, parent, sibling = found
    return Answer(
        _excerpt(block),
        _excerpt(parent) if parent else None,
        block.parent_relation or None,
        _excerpt(sibling) if sibling else None,
        block.sibling_relation or None,
    )


def _excerpt(line: Line) -> Excerpt:
    return Excerpt(line.number, line.id, line.text, bool(line.picture))
