"""Several annotations of one page in shared terms, and the draft that their gold starts from."""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from annotator.discourse.blocks import NOBODY, Block, Origins, kept
from annotator.discourse.cuts import Gap, line_up, linked, paired
from annotator.discourse.stretches import Key, Text

_FIELDS = ("parent", "parent_relation", "sibling", "sibling_relation")
_ACCEPTED = Origins("accepted", "accepted", "accepted", "accepted", "accepted")
# The editor numbers the second half of a split from the highest id, which must not be another side's.
_ID_STEP = 1000


class Stretch(Struct):
    after: int
    """The last block before it that all sides have, or NOBODY."""
    versions: list[list[int]]
    """Each side's blocks there, those that it leaves out included."""


Cut = list[Stretch]
"""A difference in the blocks themselves. It has several stretches where text was moved."""


class Merged(Struct):
    sides: list[list[Block]]
    """A block has one id on every side that has it. Each side leaves out what only others keep."""
    cuts: list[Cut]

    def disputed(self) -> set[int]:
        return {id for cut in self.cuts for stretch in cut for ids in stretch.versions for id in ids}

    def start(self, side: int) -> list[Block]:
        """One side's tree, with what all agree on decided and every difference unreviewed."""
        disputed = self.disputed()
        others = [{block.id: block for block in blocks} for blocks in self.sides]

        def origins(block: Block) -> Origins:
            if block.id in disputed:
                return Origins()
            open_fields = {
                field: "unreviewed"
                for field in _FIELDS
                if len({_answer(other[block.id], field) for other in others}) > 1
            }
            return replace(_ACCEPTED, **open_fields)

        return [replace(block, origins=origins(block)) for block in self.whole(side)]

    def whole(self, side: int) -> list[Block]:
        """One side's tree as a gold: its author's remarks are not part of it."""
        return [replace(block, note="", unsure=False, origins=_ACCEPTED) for block in self.sides[side]]


def merge(
    trees: Sequence[list[Block]], stream: str, rest: Sequence[Block] = (), draft: Sequence[Block] = ()
) -> Merged:
    """Of the blocks in `rest`, the text that no tree keeps is left out on every side.

    Blocks that a `draft` of the gold has too get its ids, so that it can go on with any sides.
    """
    text = Text(stream)
    trees = [[text.trimmed(block) for block in kept(tree)] for tree in trees]
    common, gaps = line_up(trees, text)
    fresh = count(1)
    anchors = [next(fresh) for _ in common]
    ids = [{row[side].id: id for row, id in zip(common, anchors, strict=True)} for side in range(len(trees))]
    versions: list[Gap] = [[[] for _ in trees] for _ in gaps]
    groups = linked(gaps, text)
    for group in groups:
        known: dict[tuple[Key, int], int] = {}
        for side in range(len(trees)):
            seen: Counter[Key] = Counter()
            for at, block in _version({at: gaps[at] for at in group}, side, text):
                key = text.key(block)
                seen[key] += 1
                id = known.setdefault((key, seen[key]), next(fresh))
                if not block.left_out:
                    ids[side][block.id] = id
                versions[at][side].append(replace(block, id=id))
    unkept = [replace(block, id=next(fresh)) for block in _unkept(rest, trees, text)]
    sides = []
    for side, own in enumerate(ids):
        blocks = versions[0][side][:]
        for row, id, gap in zip(common, anchors, versions[1:], strict=True):
            blocks += [replace(row[side], id=id), *gap[side]]
        sides.append(_among([_with_ends(block, own) for block in blocks], unkept))
    final = _ids_from(draft, sides, text)
    after = [NOBODY, *(final[id] for id in anchors)]
    return Merged(
        [[replace(_with_ends(block, final), id=final[block.id]) for block in side] for side in sides],
        [
            [Stretch(after[at], [[final[block.id] for block in own] for own in versions[at]]) for at in group]
            for group in groups
        ],
    )


def _answer(block: Block, field: str) -> tuple[object, ...]:
    """A relation is the same only on the same edge."""
    return getattr(block, field.removesuffix("_relation")), getattr(block, field)


def _left_out(block: Block) -> Block:
    return Block(block.id, block.ranges, block.content, left_out=True)


def _version(gaps: dict[int, Gap], side: int, text: Text) -> list[tuple[int, Block]]:
    """A side's blocks in some gaps, and then, left out, the text that only others have there."""
    found = [(at, block) for at, gap in gaps.items() for block in gap[side]]
    for other in range(len(next(iter(gaps.values())))):
        held = [block for _, block in found]
        taken = text.places(held)
        for at, block in ((at, block) for at, gap in gaps.items() for block in gap[other]):
            rest = text.without(block, taken) if block.ranges else None if text.shares(block, held) else block
            if rest:
                found.append((at, _left_out(rest)))
    return found


def _unkept(rest: Sequence[Block], trees: Sequence[list[Block]], text: Text) -> list[Block]:
    taken = text.places(block for tree in trees for block in tree)
    parts = (text.without(block, taken) for block in rest if block.ranges)
    return sorted((_left_out(part) for part in parts if part and part.ranges), key=lambda part: part.ranges)


def _among(blocks: list[Block], unkept: list[Block]) -> list[Block]:
    """Both lists in one, each left-out block before the first that comes later on the page."""
    waiting, joined = unkept[::-1], []
    for block in blocks:
        while waiting and block.ranges and waiting[-1].ranges < block.ranges:
            joined.append(waiting.pop())
        joined.append(block)
    return joined + waiting[::-1]


def _with_ends(block: Block, ids: dict[int, int]) -> Block:
    parent, sibling = block.parent and ids[block.parent], block.sibling and ids[block.sibling]
    return replace(block, parent=parent, sibling=sibling, confidence=None)


def _ids_from(draft: Sequence[Block], sides: list[list[Block]], text: Text) -> dict[int, int]:
    """For each shared id, that of the draft's block with the same text, or else a new one."""
    keys = {block.id: text.key(block) for side in sides for block in side}
    theirs = [text.key(block) for block in draft]
    in_order = [paired([keys[block.id] for block in side], theirs) for side in sides]
    candidates = [
        (side[ours].id, draft[at].id)
        for side, pairs in sorted(zip(sides, in_order, strict=True), key=lambda pair: -len(pair[1]))
        for ours, at in pairs.items()
    ]
    moved = {key: block.id for key, block in zip(theirs, draft, strict=True)}
    candidates += [(id, moved[key]) for id, key in keys.items() if key in moved]
    final: dict[int, int] = {}
    used: set[int] = set()
    for id, wanted in candidates:
        if id not in final and wanted not in used:
            final[id] = wanted
            used.add(wanted)
    fresh = count(max((block.id for block in draft), default=0) + _ID_STEP, _ID_STEP)
    return final | {id: next(fresh) for id in sorted(keys) if id not in final}
