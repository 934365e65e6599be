"""The features of a move: a block, a parent for it, and the child of that parent that came last."""

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.parsing.tree.page import Page
from annotator.parsing.tree.pairs import Pairs

Move = tuple[int, int, int]
"""The positions of a block, its parent (0 for the root) and its sibling (0 for none)."""

_NEIGHBOUR = (
    *("picture", "length", "colon", "question", "no_stop", "number", "heading", "in_list", "size", "bold"),
    *("centred", "prominence", "style_share", "promotes", "captions", "dom_opens", "dom_closes"),
)


class Features:
    """A move's features depend on nothing but the page and the move, so its scores can be kept.

    They are asked for a dozen moves at a time, so what costs is the number of NumPy calls. Whatever depends
    on one block alone is in a table, and `take` reads it, which is quicker than indexing.
    """

    def __init__(self, page: Page) -> None:
        self.page = page
        self._own = page.table(page.columns)
        self._neighbour = page.table(_NEIGHBOUR)
        self._pairs = Pairs(page)
        self._to_next = self._pairs.of(np.arange(page.size + 1)[:, None] + np.arange(2))

    def of(self, moves: Ints) -> Floats:
        block, parent, sibling = moves[:, :1], moves[:, 1:2], moves[:, 2:]
        count = len(moves)
        around = moves.take([0, 0, 1, 2], axis=1) + np.array([-1, 1, 1, 1])
        if (block == block[0]).all():
            pairs = self._pairs.ending_at(block.item(0), moves[:, 1:].ravel().tolist())
        else:
            pairs = self._pairs.of(moves.take([1, 0, 2, 0], axis=1).reshape(-1, 2))
        pairs[1::2][sibling[:, 0] == 0] = np.nan
        kinds = self._pairs.kinds
        parts = [
            self._own.take(moves, axis=0),
            self._neighbour.take(around, axis=0),
            pairs,
            self._to_next.take(block - np.array([1, 0]), axis=0),
            kinds.take(around[:, 3], axis=0) == kinds.take(around[:, 1], axis=0),
            kinds.take(around[:, 2], axis=0) == kinds.take(block[:, 0], axis=0),
            moves.take([1, 1, 2, 2], axis=1) == [0, 1, 0, 1],
            sibling == block - 1,
            block - self._pairs.since.take(block[:, 0], axis=0) < parent,
        ]
        return np.concatenate([part.reshape(count, -1) for part in parts], axis=1, dtype=np.float32)
