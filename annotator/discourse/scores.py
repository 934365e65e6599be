"""UAS, LAS and block F1 between two trees whose blocks may be cut differently."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import astuple

from annotator.discourse.blocks import NOBODY, Block, bare, content_of


class Verdict(NamedTuple):
    """What two trees agree on for one block. A relation counts only if its edge does."""

    parent: bool
    parent_relation: bool
    sibling: bool
    sibling_relation: bool


class Tally(Struct, frozen=True):
    """What two trees share, in blocks. Tallies add up, so that scores pool over pages."""

    blocks: int = 0
    """Those of both trees together."""
    matched: int = 0
    parents: int = 0
    parent_relations: int = 0
    siblings: int = 0
    sibling_relations: int = 0

    def __add__(self, other: Self) -> Self:
        return type(self)(*map(sum, zip(astuple(self), astuple(other), strict=True)))


def match(first: Sequence[Block], second: Sequence[Block]) -> list[tuple[Block, Block]]:
    """Pair up as many blocks of two standalone trees as have the same text in the same order."""
    places = match_keys([_key(block) for block in first], [_key(block) for block in second])
    return [(first[a], second[b]) for a, b in places]


def match_keys(first: list[str], second: list[str]) -> list[tuple[int, int]]:
    """The places that pair up, given each block's bare text, which for a picture is empty."""
    from rapidfuzz.distance import LCSseq

    # Where there are several best pairings, the choice must not depend on which tree was named first.
    if first > second:
        return [(a, b) for b, a in match_keys(second, first)]
    numbers: dict[str, int] = {}
    left, right = ([numbers.setdefault(key, len(numbers)) for key in side] for side in (first, second))
    return [
        (same.a + step, same.b + step)
        for same in LCSseq.editops(left, right).as_matching_blocks()
        for step in range(same.size)
    ]


def verdicts(first: Sequence[Block], second: Sequence[Block]) -> list[tuple[Block, Block, Verdict]]:
    """The matching blocks of two complete standalone trees. An edge is shared when both its ends match."""
    pairs = match(first, second)
    twin: dict[int | None, int] = {NOBODY: NOBODY, **{a.id: b.id for a, b in pairs}}
    judged = []
    for a, b in pairs:
        parent, sibling = twin.get(a.parent) == b.parent, twin.get(a.sibling) == b.sibling
        same_relations = a.parent_relation == b.parent_relation, a.sibling_relation == b.sibling_relation
        judged.append(
            (a, b, Verdict(parent, parent and same_relations[0], sibling, sibling and same_relations[1]))
        )
    return judged


def tally(first: Sequence[Block], second: Sequence[Block]) -> Tally:
    shared = [verdict for _, _, verdict in verdicts(first, second)]
    return Tally(len(first) + len(second), len(shared), *map(sum, zip(*shared, strict=True)))


def _key(block: Block) -> str:
    content = content_of(block, None)
    return "" if content.picture else bare(content.text)
