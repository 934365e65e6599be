"""Where several trees of a page have the same blocks, and where they are cut or ordered differently."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise, permutations

from annotator.discourse.blocks import Block
from annotator.discourse.stretches import Text

Gap = list[list[Block]]
"""What each tree has between two of the blocks that all have."""


def paired(first: Sequence[Hashable], second: Sequence[Hashable]) -> dict[int, int]:
    """As many places of one list as possible, each with that of its equal in the other, in order."""
    from rapidfuzz.distance import LCSseq

    numbers: dict[Hashable, int] = {}
    left, right = ([numbers.setdefault(key, len(numbers)) for key in keys] for keys in (first, second))
    runs = LCSseq.editops(left, right).as_matching_blocks()
    return {run.a + step: run.b + step for run in runs for step in range(run.size)}


def line_up(trees: Sequence[list[Block]], text: Text) -> tuple[list[list[Block]], list[Gap]]:
    """Each common block as every tree has it, and the gap before each of them and after the last."""
    keys = [[text.key(block) for block in tree] for tree in trees]
    common = [[at] for at in range(len(trees[0]))]
    for others in keys[1:]:
        pairs = paired([keys[0][places[0]] for places in common], others)
        common = [[*common[ours], theirs] for ours, theirs in pairs.items()]
    bounds = pairwise([[-1] * len(trees), *common, [len(tree) for tree in trees]])
    return (
        [[tree[at] for tree, at in zip(trees, places, strict=True)] for places in common],
        [[tree[a + 1 : b] for tree, a, b in zip(trees, *bound, strict=True)] for bound in bounds],
    )


def linked(gaps: Sequence[Gap], text: Text) -> list[list[int]]:
    """The gaps that are not empty, in groups that must be decided together, since text moves between them."""
    group = {at: at for at, gap in enumerate(gaps) if any(gap)}
    for one, other in _links({at: gaps[at] for at in group}, text):
        if group[one] != group[other]:
            old, new = group[one], group[other]
            group = {at: new if label == old else label for at, label in group.items()}
    groups: dict[int, list[int]] = {}
    for at, label in group.items():
        groups.setdefault(label, []).append(at)
    return list(groups.values())


def _links(gaps: dict[int, Gap], text: Text) -> Iterator[tuple[int, int]]:
    holder: dict[int, int] = {}
    for at, gap in gaps.items():
        places = text.places(block for blocks in gap for block in blocks)
        yield from {(at, holder.setdefault(place, at)) for place in places}
        for ours, theirs in permutations(range(len(gap)), 2):
            for block in gap[ours]:
                if not (block.ranges or text.shares(block, gap[theirs])):
                    yield from ((at, to) for to, far in gaps.items() if text.shares(block, far[theirs]))
