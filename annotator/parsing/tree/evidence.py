"""What the fixed parents teach about the rest of the page.

Where a decision surprised the model, moves like the chosen one gain and moves like the expected one lose. A
decision that the model was sure of anyway changes nothing.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import repeat
from operator import mul

import numpy as np

from annotator.learning.arrays import softmax_in_groups
from annotator.parsing.tree.lattice import moves_from, stacks_along
from annotator.parsing.tree.moves import Move
from annotator.parsing.tree.reading import Reading

PRIOR = (1.0, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3)
"""The weights of the model's score and of each likeness, before any are learned."""

_DOUBT = 0.5


class Evidence:
    def __init__(self, reading: Reading, parents: Sequence[int], fixed: Sequence[int]) -> None:
        """`parents` is a whole tree by position, of which those of the blocks in `fixed` are decisions."""
        self._reading = reading
        self._kinds = [
            reading.page.kinds[name].tolist() for name in ("role", "style", "start", "first", "last")
        ]
        wanted = set(fixed)
        groups = [moves_from(stack, block) for block, stack in stacks_along(parents) if block in wanted]
        moves = [move for group in groups for move in group]
        surprise: dict[Hashable, float] = defaultdict(float)
        spread: dict[Hashable, float] = defaultdict(float)
        if moves:
            sizes = np.array([len(group) for group in groups])
            chances = softmax_in_groups(np.array(reading.move_scores(moves)), sizes).tolist()
            for move, chance in zip(moves, chances, strict=True):
                for likeness in self._likenesses(move):
                    surprise[likeness] += (parents[move[0]] == move[1]) - chance
                    spread[likeness] += chance * (1 - chance)
        # One Newton step on a bias for each likeness.
        self._biases = {likeness: surprise[likeness] / (spread[likeness] + _DOUBT) for likeness in surprise}

    def signals(self, moves: Sequence[Move]) -> list[list[float]]:
        return [
            [score, *map(self._biases.get, self._likenesses(move), repeat(0.0))]
            for move, score in zip(moves, self._reading.move_scores(moves), strict=True)
        ]

    def scores(self, moves: Sequence[Move], weights: Sequence[float]) -> list[float]:
        if not self._biases:
            return [weights[0] * score for score in self._reading.move_scores(moves)]
        return [sum(map(mul, weights, signals)) for signals in self.signals(moves)]

    def _likenesses(self, move: Move) -> tuple[Hashable, ...]:
        block, parent, sibling = move
        role, style, start, first, last = self._kinds
        return (
            (0, style[block], style[parent], not sibling),
            (1, first[block], first[sibling]),
            (2, last[parent], not sibling),
            (3, role[block], role[block - 1], not sibling, sibling == block - 1),
            (4, role[block], role[block + 1], role[parent]),
            (5, start[block], start[parent]),
        )
