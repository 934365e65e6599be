"""A page's pieces and the tree of elements above them, as arrays."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from annotator.discourse.layout import PICTURE, Layout
from annotator.learning.arrays import Floats, Ints
from annotator.parsing.cut.pieces import pieces

Flags = NDArray[np.bool]
Columns = dict[str, Floats]
"""Features by name, each with a value for every piece."""

_IDEOGRAPHS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")


class Page:
    """Arrays have an entry for each piece, unless they say that they have one for each element.

    The page must have visible text.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.ranges = pieces(layout)
        self.count = len(self.ranges)
        self.texts = [" ".join(layout.stream[a:b].replace(PICTURE, "").split()) for a, b in self.ranges]
        self.lengths = np.array([_length(text) for text in self.texts], dtype=float)
        self.is_picture = self.lengths == 0

        spans = np.array(self.ranges)
        self._run_starts, self._run_ends, self._run_elements = np.array(
            [(run.start, run.end, run.element) for run in layout.runs]
        ).T
        self.first_runs = np.searchsorted(self._run_ends, spans[:, 0], side="right")
        self.last_runs = np.searchsorted(self._run_starts, spans[:, 1]) - 1
        self.openers: Ints = self._run_elements[self.first_runs]
        """The element around each piece's first character."""
        self.closers: Ints = self._run_elements[self.last_runs]

        self.parents = np.array([max(element.parent, 0) for element in layout.elements])
        """For each element. The root is its own parent."""
        self._leaps = [self.parents]
        """Each element's ancestors 1, 2, 4… levels up, so that a climb takes a few array operations."""
        while self._leaps[-1].any():
            self._leaps.append(self._leaps[-1][self._leaps[-1]])
        self.depths = self.inherited(np.arange(len(self.parents)) > 0, np.add)
        """For each element."""
        self._ends = _subtree_ends(self.parents.tolist())
        self.holders = self.common_ancestors(self.openers, self.closers)
        """The innermost element around the whole of each piece."""
        elements = np.arange(len(self.parents))
        order = np.maximum.accumulate(self.openers)
        self.firsts = np.minimum(np.searchsorted(order, elements), self.count - 1)
        """For each element, the first piece in it."""
        self.stops = np.maximum(np.searchsorted(order, self._ends), self.firsts + 1)
        """For each element, the piece after its last."""
        self.sizes = self.stops - self.firsts
        """For each element, how many pieces are in it."""
        self.styles = np.array([element.style for element in layout.elements])
        """For each element."""

    def inherited(self, values: Floats | Ints | Flags, combine: np.ufunc) -> Floats:
        """For each element, its value combined with those of its ancestors. The root's must be neutral."""
        result = values.astype(np.float32)
        for leap in self._leaps:
            result = combine(result, result[leap])
        return result

    def innermost(self, elements: Ints, passes: Flags) -> Ints:
        """The nearest of each element and its ancestors that passes, else the root."""
        nearest = self.inherited(np.arange(len(passes)) * passes, np.maximum).astype(int)
        return nearest[elements]

    def common_ancestors(self, firsts: Ints, seconds: Ints) -> Ints:
        """For each pair of elements, the innermost that holds both."""
        low, high = np.minimum(firsts, seconds), np.maximum(firsts, seconds)
        for leap in reversed(self._leaps):
            low = np.where(self._ends[leap[low]] <= high, leap[low], low)
        return np.where(self._ends[low] <= high, self.parents[low], low)

    def totals(self, values: Floats | Flags) -> Floats:
        """For each element, the sum of a value over the pieces in it."""
        sums = np.append(0, np.cumsum(values))
        totals: Floats = sums[self.stops] - sums[self.firsts]
        return totals

    def share(self, marked: Floats) -> Floats:
        """How much of each piece lies in the marked elements, from 0 to 1."""
        sizes = self._run_ends - self._run_starts
        inside, whole = (np.append(0, np.cumsum(x)) for x in (sizes * marked[self._run_elements], sizes))
        first, stop = self.first_runs, self.last_runs + 1
        shares: Floats = (inside[stop] - inside[first]) / (whole[stop] - whole[first])
        return shares


def shifted(values: Floats, by: int) -> Floats:
    """For each piece, the value of the piece `by` places later, or -1 beyond the page."""
    padding = np.full(abs(by), -1.0)
    return np.concatenate([padding, values, padding])[abs(by) + by :][: len(values)]


def nearby(values: Floats | Flags, before: int, after: int) -> Floats:
    """For each piece, the sum of a value from `before` places earlier to `after` places later."""
    sums, places = np.append(0, np.cumsum(values)), np.arange(len(values))
    stops, starts = np.clip(places + after + 1, 0, len(values)), np.clip(places - before, 0, len(values))
    found: Floats = sums[stops] - sums[starts]
    return found


def latest(values: Floats, marked: Flags, missing: float = -1) -> Floats:
    """For each piece, the value of the last marked piece up to it."""
    last = np.maximum.accumulate(np.where(marked, np.arange(len(values)), -1))
    return np.where(last < 0, missing, values[last])


def numbered(keys: Sequence[Hashable]) -> Ints:
    """A number for each key, the same for equal keys."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def _length(text: str) -> int:
    """In letters. An ideograph says about as much as three."""
    return len(text) if text.isascii() else 3 * len(text) - 2 * len(_IDEOGRAPHS.sub("", text))


def _subtree_ends(parents: list[int]) -> Ints:
    """Elements are in document order, so the descendants of each are those up to its end."""
    ends = list(range(1, len(parents) + 1))
    for index in range(len(parents) - 1, 0, -1):
        if ends[index] > ends[parents[index]]:
            ends[parents[index]] = ends[index]
    return np.array(ends)
