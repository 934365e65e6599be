"""The features of two blocks: how they compare, and what lies between them."""

import numpy as np

from annotator.learning.arrays import Floats, Ints
from annotator.parsing.tree.page import SERIES, Page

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
_AHEAD = 8


class Pairs:
    """A pair is a row of two positions, the earlier first. Thread-safe."""

    def __init__(self, page: Page) -> None:
        columns = page.columns
        self.page = page
        self.since, self._until = (
            page.table(f"{way}_{name}" for name in SERIES) for way in ("since", "until")
        )
        self.kinds = np.column_stack(list(page.kinds.values()))
        self._compared = np.column_stack([page.table(_COMPARED), np.log1p(columns["length"])])
        self._numbers = np.column_stack([page.kinds["numbering"], columns["number"]])
        self._depths = np.column_stack(
            [columns["dom_depth"], columns["dom_shared"], np.roll(columns["dom_shared"], -1)]
        )
        self._peaks = _doubling_maxima(
            np.column_stack([page.table(["prominence", "heading", "no_stop"]), -columns["dom_shared"]])
        )
        # Each block's place in one sorted list of (kind, position) counts its look-alikes in any span.
        counted = np.column_stack([page.kinds[name] + 2 for name in _COUNTED])
        self._bases = (counted * len(_COUNTED) + np.arange(len(_COUNTED))) * len(counted)
        self._places = np.sort((self._bases + np.arange(len(counted))[:, None]).ravel())
        self._ready: tuple[dict[tuple[int, int], int], Floats] = {}, np.empty(0)

    def ending_at(self, block: int, firsts: list[int]) -> Floats:
        """As `of`, for a parse. The pairs that the next few blocks can need are made in the same call."""
        places, rows = self._ready
        if not all((first, block) in places for first in firsts):
            seconds = range(block, min(block + _AHEAD, self.page.size + 1))
            pairs = [(first, second) for second in seconds for first in {*firsts, *range(block, second)}]
            places, rows = self._ready = {pair: at for at, pair in enumerate(pairs)}, self.of(np.array(pairs))
        return rows.take([places[first, block] for first in firsts], axis=0)

    def of(self, pairs: Ints) -> Floats:
        first, second = ends = pairs.T
        distance = (second - first)[:, None]
        kinds, compared, numbers, depths, own_peaks, topics = (
            table.take(ends, axis=0)
            for table in (
                self.kinds,
                self._compared,
                self._numbers,
                self._depths,
                self._peaks[0],
                self.page.topics,
            )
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
                self.since.take(second, axis=0) < distance,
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
