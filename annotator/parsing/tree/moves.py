"""The features of a move: a block, a parent for it, and the child of that parent that came last."""

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.parsing.tree.page import SERIES, Page

Move = tuple[int, int, int]
"""The positions of a block, its parent (0 for the root) and its sibling (0 for none)."""

_NEIGHBOUR = (
    *("picture", "length", "colon", "question", "no_stop", "number", "heading", "in_list", "size", "bold"),
    *("centred", "prominence", "style_share", "promotes", "captions", "dom_opens", "dom_closes"),
)
_COMPARED = (
    "size",
    "bold",
    "heading",
    "prominence",
    "indent",
    "dom_depth",
    "in_list",
    "number",
    "style_length",
)
_COUNTED = ("style", "role", "numbering", "markup")


class Features:
    """A move's features depend on nothing but the page and the move, so its scores can be kept.

    They are asked for a few moves at a time, so what counts is the number of NumPy calls. Whatever depends on
    one block alone is in a table, and `take` reads it, which is quicker than indexing.
    """

    def __init__(self, page: Page) -> None:
        columns = page.columns

        def table(*names: str) -> Floats:
            return np.column_stack([columns[name] for name in names])

        self.page = page
        self._own = table(*columns)
        self._neighbour = table(*_NEIGHBOUR)
        self._since, self._until = (table(*(f"{way}_{name}" for name in SERIES)) for way in ("since", "until"))
        self._compared = np.column_stack([table(*_COMPARED), np.log1p(columns["length"])])
        self._kinds = np.column_stack(list(page.kinds.values()))
        self._numbers = np.column_stack([page.kinds["numbering"], columns["number"]])
        self._depths = np.column_stack([table("dom_depth", "dom_shared"), np.roll(columns["dom_shared"], -1)])
        self._peaks = _doubling_maxima(
            np.column_stack([table("prominence", "heading", "no_stop"), -columns["dom_shared"]])
        )
        # Each block's place in one sorted list of (kind, position) counts its look-alikes in any span.
        counted = np.column_stack([page.kinds[name] + 2 for name in _COUNTED])
        self._bases = (counted * len(_COUNTED) + np.arange(len(_COUNTED))) * len(counted)
        self._places = np.sort((self._bases + np.arange(len(counted))[:, None]).ravel())
        positions = np.arange(page.size + 1)
        self._to_next = self._pairs(np.column_stack([positions, positions + 1]))

    def of(self, moves: Ints) -> Floats:
        block, parent, sibling = moves[:, :1], moves[:, 1:2], moves[:, 2:]
        count = len(moves)
        around = moves.take([0, 0, 1, 2], axis=1) + [-1, 1, 1, 1]
        pairs = self._pairs(moves.take([1, 0, 2, 0], axis=1).reshape(-1, 2))
        pairs[1::2][sibling[:, 0] == 0] = np.nan
        kinds = self._kinds
        parts = [
            self._own.take(moves, axis=0),
            self._neighbour.take(around, axis=0),
            pairs,
            self._to_next.take(block - [1, 0], axis=0),
            kinds.take(around[:, 3], axis=0) == kinds.take(around[:, 1], axis=0),
            kinds.take(around[:, 2], axis=0) == kinds.take(block[:, 0], axis=0),
            moves.take([1, 1, 2, 2], axis=1) == [0, 1, 0, 1],
            sibling == block - 1,
            block - self._since.take(block[:, 0], axis=0) < parent,
        ]
        return np.concatenate([part.reshape(count, -1) for part in parts], axis=1, dtype=np.float32)

    def _pairs(self, pairs: Ints) -> Floats:
        """How the blocks at two positions compare, and what lies between them."""
        first, second = ends = pairs.T
        distance = (second - first)[:, None]
        kinds, compared, numbers, depths, own_peaks, topics = (
            table.take(ends, axis=0)
            for table in (self._kinds, self._compared, self._numbers, self._depths, self._peaks[0], self.page.topics)
        )
        number, next_number = numbers[:, :, 1:]
        same_numbering = (numbers[0, :, :1] == numbers[1, :, :1]) & (next_number > 0)
        until = self._until.take(first, axis=0)
        peaks = self._highest(first + 1, second)
        shared = -np.fmax(peaks[:, 3:], own_peaks[1, :, 3:])
        bases = self._bases.take(pairs, axis=0).reshape(len(pairs), -1)
        alike_between = self._places.searchsorted(bases + pairs[:, 1:]) - self._places.searchsorted(
            bases + pairs[:, :1], "right"
        )
        depths -= shared
        return np.concatenate(
            [
                distance,
                kinds[0] == kinds[1],
                compared[0] - compared[1],
                alike_between,
                until == distance,
                until > distance,
                self._since.take(second, axis=0) < distance,
                same_numbering & (next_number == number + 1),
                same_numbering & (next_number <= number),
                *(peaks[:, :3] - own_peaks[:, :, :3]),
                shared,
                *depths[:, :, :1],
                depths[0, :, 1:],
                5 * np.einsum("ij,ij->i", topics[0], topics[1])[:, None],
            ],
            axis=1,
            dtype=np.float32,
        )

    def _highest(self, start: Ints, end: Ints) -> Floats:
        """The maxima over the positions from `start` up to `end`, or NaN where there are none."""
        level = np.log2(np.maximum(end - start, 1)).astype(int)
        highest = np.fmax(self._peaks[level, start], self._peaks[level, end - (1 << level)])
        return np.where((end > start)[:, None], highest, np.nan)


def _doubling_maxima(values: Floats) -> Floats:
    """At [k, i], the maxima of the 2**k rows from i."""
    levels = [values]
    while (step := 2 ** (len(levels) - 1)) < len(values):
        last = levels[-1]
        levels.append(np.concatenate([np.fmax(last[:-step], last[step:]), last[-step:]]))
    return np.stack(levels)
