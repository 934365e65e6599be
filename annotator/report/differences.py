"""Two trees of one page, row by row, with where they differ."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import Struct

from annotator.discourse.blocks import Block, Content, content_of
from annotator.discourse.scores import Verdict, verdicts


class Side(Struct, frozen=True):
    """A block as one tree has it. Blocks are named by their numbers, from 0."""

    number: int
    content: Content
    depth: int
    parent: int | None
    parent_relation: str | None
    sibling: int | None
    sibling_relation: str | None


class Row(Struct, frozen=True):
    first: Side | None
    second: Side | None
    verdict: Verdict | None
    """None for blocks that the other tree cuts differently."""

    @property
    def differs(self) -> bool:
        return not (self.verdict and self.verdict.parent_relation and self.verdict.sibling_relation)


def side_by_side(first: Sequence[Block], second: Sequence[Block]) -> list[Row]:
    left, right = _sides(first), _sides(second)
    lefts, rights = list(left.values()), list(right.values())
    rows: list[Row] = []
    next_left = next_right = 0
    for a, b, verdict in verdicts(first, second):
        one, other = left[a.id], right[b.id]
        rows += _unmatched(lefts[next_left : one.number], rights[next_right : other.number])
        rows.append(Row(one, other, verdict))
        next_left, next_right = one.number + 1, other.number + 1
    return rows + _unmatched(lefts[next_left:], rights[next_right:])


def _unmatched(left: list[Side], right: list[Side]) -> list[Row]:
    return [Row(one, other, None) for one, other in zip_longest(left, right)]


def _sides(tree: Sequence[Block]) -> dict[int | None, Side]:
    sides: dict[int | None, Side] = {}
    for number, block in enumerate(tree):
        parent, sibling = sides.get(block.parent), sides.get(block.sibling)
        sides[block.id] = Side(
            number,
            content_of(block, None),
            parent.depth + 1 if parent else 0,
            parent.number if parent else None,
            block.parent_relation,
            sibling.number if sibling else None,
            block.sibling_relation,
        )
    return sides
