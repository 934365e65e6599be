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
    """A move's features depend on nothing but the page and the move, so its scores can be kept."""

    def __init__(self, page: Page) -> None:
        columns = page.columns
        self.page = page
        self._own = np.column_stack(list(columns.values()))
        self._since, self._until = (
            np.column_stack([columns[f"{way}_{name}"] for name in SERIES]) for way in ("since", "until")
        )
        self._neighbour = np.column_stack([columns[name] for name in _NEIGHBOUR])
        self._compared = np.column_stack(
            [*(columns[name] for name in _COMPARED), np.log1p(columns["length"])]
        )
        self._kinds = np.column_stack(list(page.kinds.values()))
        self._peaks = _doubling_maxima(
            np.column_stack(
                [columns["prominence"], columns["heading"], columns["no_stop"], -columns["dom_shared"]]
            )
        )
        # Each block's place in one sorted list of (kind, position) counts its look-alikes in any span.
        counted = np.column_stack([page.kinds[name] + 2 for name in _COUNTED])
        self._bases = (counted * len(_COUNTED) + np.arange(len(_COUNTED))) * len(counted)
        self._places = np.sort((self._bases + np.arange(len(counted))[:, None]).ravel())

    def of(self, moves: Ints) -> Floats:
        block, parent, sibling = moves.T
        count = len(moves)
        pairs = self._pairs(
            np.concatenate([parent, sibling, block - 1, block]),
            np.concatenate([block, block, block, block + 1]),
        )
        pairs[count : 2 * count][sibling == 0] = np.nan
        kinds = self._kinds
        return np.concatenate(
            [
                self._own[moves].reshape(count, -1),
                self._neighbour[np.column_stack([block - 1, block + 1, parent + 1, sibling + 1])].reshape(
                    count, -1
                ),
                *pairs.reshape(4, count, -1),
                kinds[sibling + 1] == kinds[block + 1],
                kinds[parent + 1] == kinds[block],
                np.column_stack([parent == 0, parent == 1, sibling == 0, sibling == 1, sibling == block - 1]),
                block[:, None] - self._since[block] < parent[:, None],
            ],
            axis=1,
            dtype=np.float32,
        )

    def _pairs(self, first: Ints, second: Ints) -> Floats:
        columns, topics = self.page.columns, self.page.topics
        distance, number, numbering = second - first, columns["number"], self.page.kinds["numbering"]
        same_numbering = (numbering[first] == numbering[second]) & (number[second] > 0)
        peaks = self._highest(first + 1, second)
        shared = -np.fmax(peaks[:, 3], self._peaks[0, second, 3])
        bases = np.concatenate([self._bases[first], self._bases[second]], axis=1)
        alike_between = np.searchsorted(self._places, bases + second[:, None]) - np.searchsorted(
            self._places, bases + first[:, None] + 1
        )
        return np.column_stack(
            [
                distance,
                self._kinds[first] == self._kinds[second],
                self._compared[first] - self._compared[second],
                alike_between,
                self._until[first] == distance[:, None],
                self._until[first] > distance[:, None],
                self._since[second] < distance[:, None],
                same_numbering & (number[second] == number[first] + 1),
                same_numbering & (number[second] <= number[first]),
                peaks[:, :3] - self._peaks[0, first, :3],
                peaks[:, :3] - self._peaks[0, second, :3],
                shared,
                columns["dom_depth"][first] - shared,
                columns["dom_depth"][second] - shared,
                columns["dom_shared"][first] - shared,
                columns["dom_shared"][first + 1] - shared,
                5 * np.einsum("ij,ij->i", topics[first], topics[second]),
            ]
        ).astype(np.float32)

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
