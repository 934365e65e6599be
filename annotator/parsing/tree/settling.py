"""From the parents that the model wants to a tree that keeps the schema's rules and the decisions.

The wanted parents nearly always do as they are. The search is for decisions that leave little room, such as
a link to a distant sibling, which uses up one of that sibling's two.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from annotator.discourse.rules import MAX_SIBLING_LINKS
from annotator.parsing.tree.decisions import Decisions
from annotator.parsing.tree.moves import Move

_MAX_RETRIES = 20_000


def settle(wanted: Sequence[int], decisions: Decisions, draft: Decisions) -> tuple[list[Move], Decisions]:
    """A move for each block, and the decisions that they keep.

    A draft with undecided blocks can be valid and yet have no completion, as when the second block is fixed
    as the root's first child. Only then is a decision given up.
    """
    pinned = 0
    while isinstance(found := _search(wanted, _pinned(decisions, draft, pinned)), int):
        if pinned >= decisions.size:
            break
        # A complete draft is a solution itself, so ever more of its suggestions are kept as they are.
        pinned = max(found, 2 * pinned)
    while isinstance(found, int):
        if isinstance(found := _search(wanted, decisions), int):
            decisions = decisions.without(found)
    return found, decisions


def _pinned(decisions: Decisions, draft: Decisions, last: int) -> Decisions:
    return replace(
        decisions,
        parents={at: end for at, end in draft.parents.items() if at <= last} | decisions.parents,
        siblings={at: end for at, end in draft.siblings.items() if at <= last} | decisions.siblings,
    )


def _search(wanted: Sequence[int], decisions: Decisions) -> list[Move] | int:
    """Depth first, the wanted parent before the others. On failure, the furthest block that it reached."""
    tree = _Tree(wanted, decisions)
    moves: list[Move] = []
    untried = [tree.options(1)]
    furthest, retries = 1, 0
    while len(moves) < decisions.size:
        furthest = max(furthest, len(moves) + 1)
        if move := next(untried[-1], None):
            tree.add(move)
            moves.append(move)
            untried.append(tree.options(len(moves) + 1))
        elif moves and (retries := retries + 1) < _MAX_RETRIES:
            untried.pop()
            tree.remove(moves.pop())
        else:
            return furthest
    return moves


class _Tree:
    def __init__(self, wanted: Sequence[int], decisions: Decisions) -> None:
        self._wanted, self._decisions = wanted, decisions
        self._fixed, self._need_parent = decisions.implied()
        self._parents = [0]
        self._children: dict[int, list[int]] = defaultdict(list)
        # Fixed links are counted from the start, so that no suggestion takes their place.
        self._links = Counter(at for link in decisions.siblings.items() if link[1] for at in link)

    def options(self, block: int) -> Iterator[Move]:
        sibling = self._decisions.siblings.get(block)
        if sibling:
            yield block, self._parents[sibling], sibling
            return
        for parent in self._candidates(block):
            earlier = self._children[parent]
            if not parent and block in self._need_parent:
                continue
            if not earlier and block not in self._decisions.sibling_relations:
                yield block, parent, 0
            if sibling is None and self._links[block] < MAX_SIBLING_LINKS:
                yield from (
                    (block, parent, at) for at in reversed(earlier) if self._links[at] < MAX_SIBLING_LINKS
                )

    def add(self, move: Move) -> None:
        self._parents.append(move[1])
        self._children[move[1]].append(move[0])
        self._count(move, 1)

    def remove(self, move: Move) -> None:
        self._children[self._parents.pop()].pop()
        self._count(move, -1)

    def _count(self, move: Move, change: int) -> None:
        block, _, sibling = move
        if sibling and block not in self._decisions.siblings:
            self._links[block] += change
            self._links[sibling] += change

    def _candidates(self, block: int) -> Iterator[int]:
        if block in self._fixed:
            return iter([self._fixed[block]])
        wanted = self._wanted[block]
        return chain([wanted], (at for at in range(block - 1, -1, -1) if at != wanted))
