"""The ways in which a comparison's rows are sorted into groups, each with a name."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

from annotator.lazy import np
from annotator.report.comparison import Comparison
from annotator.report.outlines import EDGES, LOST, NO_EDGE, Numbers, pick

ERROR_TYPES = ("Dummy", "Sibling", "Ancestor", "Sibling of Parent", "Other")
_LENGTHS = (1, 21, 41, 61, 81, 101, 151)
_SHARES = (0, 10, 20, 30, 40, 60, 80)
_DISTANCES = (1, 2, 3, 4, 6, 11, 21, 51)
_MOST_PERIODS = 16


class Facet(NamedTuple):
    keys: Sequence[str]
    codes: Numbers
    """For each row, the place of its key, or -1."""


def by_name(compared: Comparison, names: Sequence[str]) -> Facet:
    """Given a name for each pair."""
    places = {name: at for at, name in enumerate(sorted(set(names)))}
    return Facet(list(places), np.array([places[name] for name in names], np.int64)[compared.pair])


def length(compared: Comparison, _: str) -> Facet:
    return _binned(compared.first.sizes[compared.pair], _LENGTHS)


def distance(compared: Comparison, edge: str) -> Facet:
    """How many blocks back the first side's edge ends."""
    end = compared.ends[edge][0]
    return _binned(np.where(end < 0, 0, abs(compared.a - end)), _DISTANCES)


def breaks(compared: Comparison, _: str) -> Facet:
    """The percentage of the first side's sibling edges that are Break. A page with none has no share."""
    first, code = compared.first, compared.codes.get(compared.renames.get("Break", "Break"), -1)
    linked = first.ends[EDGES[1]] >= 0
    edges, broken = (
        np.bincount(first.tree[among], minlength=len(compared.pairs))
        for among in (linked, linked & (first.relations[EDGES[1]] == code))
    )
    shares = np.where(edges > 0, 100 * broken // np.maximum(edges, 1), -1)
    return _binned(shares[compared.pair], _SHARES)


def time(compared: Comparison, _: str) -> Facet:
    """Days, else weeks from Monday, else months, else years: the shortest of which there are few enough."""
    days = {pair.day for pair in compared.pairs if pair.day}
    periods: tuple[Callable[[date], str], ...] = (
        str,
        lambda day: str(day - timedelta(day.weekday())),
        lambda day: f"{day:%Y-%m}",
        lambda day: f"{day:%Y}",
    )
    period = next((each for each in periods if len(set(map(each, days))) <= _MOST_PERIODS), periods[-1])
    keys = sorted(set(map(period, days)))
    places: dict[date | None, int] = {day: keys.index(period(day)) for day in days}
    codes = np.array([places.get(pair.day, -1) for pair in compared.pairs], np.int64)
    return Facet(keys, codes[compared.pair])


def error(compared: Comparison, _: str) -> Facet:
    """Where the parents differ, what the second side's is in the first side's tree."""
    parents = compared.first.ends[EDGES[0]]
    rows = np.flatnonzero(compared.matched & ~compared.agrees["subordinating_uas"])
    right, chosen = parents[rows], compared.as_first(compared.ends[EDGES[0]][1][rows])
    its_parent = pick(parents, chosen, LOST)

    is_ancestor = np.zeros(len(rows), bool)
    climbing, above = np.flatnonzero(right >= 0), right[right >= 0]
    # The bound is for files that break the rules with a cycle.
    for _step in range(int(compared.first.sizes.max(initial=0))):
        is_ancestor[climbing] |= above == chosen[climbing]
        above = parents[above]
        climbing, above = climbing[above >= 0], above[above >= 0]

    codes = np.full(len(compared.pair), -1)
    is_uncle = (right >= 0) & (its_parent == pick(parents, right, LOST))
    kinds = chosen == NO_EDGE, chosen == LOST, its_parent == right, is_ancestor, is_uncle
    codes[rows] = np.select(kinds, (0, 4, 1, 2, 3), 4)
    return Facet(ERROR_TYPES, codes)


def _binned(values: Numbers, starts: Sequence[int]) -> Facet:
    keys = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(starts)]
    return Facet([*keys, f"{starts[-1]}+"], np.searchsorted(starts, values, "right") - 1)


FACETS: dict[str, Callable[[Comparison, str], Facet]] = {
    "pair": lambda compared, _: by_name(compared, [pair.people for pair in compared.pairs]),
    "batch": lambda compared, _: by_name(compared, [pair.batch for pair in compared.pairs]),
    "split": lambda compared, _: by_name(compared, [pair.split for pair in compared.pairs]),
    "page": lambda compared, _: by_name(compared, [str(pair.page) for pair in compared.pairs]),
    "length": length,
    "distance": distance,
    "breaks": breaks,
    "time": time,
    "error": error,
}
"""Each takes the kind of edge that is scored."""
