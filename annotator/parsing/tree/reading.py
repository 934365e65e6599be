"""A page as the scorers read it. Nothing here depends on decisions, so it is kept between re-parses."""

from collections.abc import Sequence

import numpy as np

from annotator.learning.arrays import Floats
from annotator.parsing.tree.model import Scorers
from annotator.parsing.tree.moves import Features, Move
from annotator.parsing.tree.page import Page

_AHEAD = 4


class Reading:
    """Threads may share one: its tables only grow, and any two writers of an entry write the same."""

    def __init__(self, page: Page, scorers: Scorers) -> None:
        self.page = page
        self.scorers = scorers
        self.features = Features(page)
        self.unaided: list[int] | None = None
        """Each block's parent when nothing is fixed, once that has been asked for."""
        self._moves: dict[Move, float] = {}
        self._relations: dict[Move, tuple[Floats, Floats]] = {}

    def move_scores(self, moves: Sequence[Move]) -> list[float]:
        if new := [move for move in moves if move not in self._moves]:
            if self.unaided is not None:
                new += [move for move in self._likely_next(new) if move not in self._moves]
            scores = self.scorers.moves.scores(self.features.of(np.array(new)))
            self._moves.update(zip(new, scores[:, 0].tolist(), strict=True))
        return [self._moves[move] for move in moves]

    def relation_scores(self, moves: Sequence[Move]) -> tuple[Floats, Floats]:
        """The log-odds of each parent relation and of each sibling relation, a row for each move."""
        if new := [move for move in moves if move not in self._relations]:
            rows = self.features.of(np.array(new))
            scores = self.scorers.parent_relations.scores(rows), self.scorers.sibling_relations.scores(rows)
            self._relations.update(zip(new, zip(*scores, strict=True), strict=True))
        parents, siblings = zip(*(self._relations[move] for move in moves), strict=True)
        return np.array(parents), np.array(siblings)

    def _likely_next(self, moves: Sequence[Move]) -> set[Move]:
        """A re-parse lacks a few moves at many blocks, and each call to the model has a high fixed cost."""
        return {
            (later, parent, other)
            for block, parent, sibling in moves
            for later in range(block + 1, min(block + _AHEAD, self.page.size) + 1)
            for other in (sibling or later - 1, later - 1 if sibling == block - 1 else sibling or later - 1)
        }
