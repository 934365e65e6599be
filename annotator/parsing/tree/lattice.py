"""The likely trees of a page, as paths through the stacks of open ancestors.

A move's score does not depend on how its stack came about, so paths that reach the same stack are joined.
A narrow beam then covers many trees, and a decision later on the page weighs on earlier choices.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from math import exp
from operator import itemgetter

from annotator.parsing.tree.decisions import Decisions
from annotator.parsing.tree.moves import Move

Stack = tuple[int, ...]
"""The root, the last block's other ancestors, and that block."""

Edge = tuple[Stack, Stack, Move, float]
"""From, to, by which move, and that move's probability from there."""

Chances = dict[int, float]

BEAM = 8
_NEGLIGIBLE = 0.02
_MAX_DEPTH = 12
_AGAINST_DECISION = 1e-9


def moves_from(stack: Stack, block: int) -> list[Move]:
    return list(zip(repeat(block), stack, (*stack[1:], 0)))


def pushed(stack: Stack, block: int, parent: int) -> Stack:
    """The stack after a move. A crossing edge opens its parent again."""
    return (*stack[: min(bisect_left(stack, parent), _MAX_DEPTH)], parent, block)


def stacks_along(parents: Sequence[int]) -> Iterator[tuple[int, Stack]]:
    """Each block of a tree, with the stack that it meets. `parents` is by position."""
    stack: Stack = (0,)
    for block in range(1, len(parents)):
        yield block, stack
        stack = pushed(stack, block, parents[block])


class Lattice:
    def __init__(self, score: Callable[[Sequence[Move]], list[float]], decisions: Decisions) -> None:
        self._decisions = decisions
        self._parents, self._need_parent = decisions.implied()
        self._open_until: dict[int, int] = {}
        for block, end in sorted([*self._parents.items(), *decisions.siblings.items()]):
            self._open_until[end] = block
        self._last_bound = max(
            [0, *self._parents, *self._need_parent, *decisions.siblings, *decisions.sibling_relations]
        )
        self._steps: list[list[Edge]] = []
        self._reached: list[dict[Stack, float]] = [{(0,): 1.0}]
        for block in range(1, decisions.size + 1):
            self._advance(block, score)
        self.parent_chances: list[Chances] = [defaultdict(float) for _ in self._reached]
        self.sibling_chances: list[Chances] = [defaultdict(float) for _ in self._reached]
        self._look_back()

    def best_parents(self) -> list[int]:
        """The tree with the most parents and siblings expected to be right."""
        best: dict[Stack, tuple[float, Stack, int]] = {(0,): (0.0, (), 0)}
        trail = []
        for edges in self._steps:
            before, best = best, {}
            for source, target, (block, parent, sibling), _ in edges:
                gain = before[source][0] + self.parent_chances[block][parent]
                gain += self.sibling_chances[block][sibling]
                if target not in best or gain > best[target][0]:
                    best[target] = gain, source, parent
            trail.append(best)
        stack = max(best, key=best.__getitem__)
        parents = []
        for step in reversed(trail):
            _, stack, parent = step[stack]
            parents.append(parent)
        return [0, *reversed(parents)]

    def _advance(self, block: int, score: Callable[[Sequence[Move]], list[float]]) -> None:
        offers = {stack: moves_from(stack, block) for stack in self._reached[-1]}
        distinct = list(dict.fromkeys(chain(*offers.values())))
        scores = score(distinct)
        top = max(scores)
        odds = {move: exp(max(value - top, -50)) for move, value in zip(distinct, scores, strict=True)}
        steps = []
        for stack, moves in offers.items():
            total, mass = sum(map(odds.__getitem__, moves)), self._reached[-1][stack]
            allowed = self._allowed(stack, moves) if block <= self._last_bound else zip(moves, repeat(1.0))
            for move, weight in allowed:
                chance = weight * odds.get(move, total) / total
                steps.append((mass * chance, stack, move, chance))
        least = max(map(itemgetter(0), steps)) * _NEGLIGIBLE
        edges: list[Edge] = []
        reached: dict[Stack, float] = defaultdict(float)
        for mass, stack, move, chance in steps:
            if mass >= least / 10:
                target = pushed(stack, block, move[1])
                edges.append((stack, target, move, chance))
                reached[target] += mass
        leaders = sorted(reached, key=reached.__getitem__, reverse=True)[:BEAM]
        most = reached[leaders[0]]
        kept = {stack: reached[stack] / most for stack in leaders if reached[stack] >= least}
        self._reached.append(kept)
        self._steps.append([(a, b, move, chance / most) for a, b, move, chance in edges if b in kept])

    def _allowed(self, stack: Stack, moves: list[Move]) -> list[tuple[Move, float]]:
        """The moves that agree with the decisions, each with a weight. There is always one."""
        block = moves[0][0]
        parent, sibling = self._parents.get(block), self._decisions.siblings.get(block)
        if parent is not None:
            if parent not in stack:
                return [((block, parent, sibling or 0), _AGAINST_DECISION)]
            moves = [moves[stack.index(parent)]]
        elif sibling and sibling in stack:
            moves = [moves[stack.index(sibling) - 1]]
        # Closing a block that a later decision points to would force that edge to cross.
        floor = max([0, *[at for at in stack if self._open_until.get(at, 0) > block]])
        needs_parent, needs_sibling = block in self._need_parent, block in self._decisions.sibling_relations
        weighted = []
        for move in moves:
            fits = (
                move[1] >= floor
                and (sibling is None or sibling == move[2])
                and not (needs_parent and not move[1])
                and not (needs_sibling and not move[2])
            )
            weighted.append((move, 1.0 if fits else _AGAINST_DECISION))
        return weighted

    def _look_back(self) -> None:
        ahead: dict[Stack, float] = dict.fromkeys(self._reached[-1], 1.0)
        total = sum(self._reached[-1].values())
        for edges, reached in zip(reversed(self._steps), reversed(self._reached[:-1]), strict=True):
            behind: dict[Stack, float] = dict.fromkeys(reached, 0.0)
            for source, target, (block, parent, sibling), chance in edges:
                onward = chance * ahead[target]
                behind[source] += onward
                share = reached[source] * onward / total
                self.parent_chances[block][parent] += share
                self.sibling_chances[block][sibling] += share
            ahead = behind
