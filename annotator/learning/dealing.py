"""Dealing groups of pages into train, dev and test, whole, and as near to the wanted sizes as can be."""

from collections.abc import Sequence
from typing import NamedTuple

from annotator.lazy import np

TRAIN, DEV, TEST = range(3)
# A split takes groups as they come until it lacks this many pages. The rest is searched exactly.
_SEARCHED = 200
# A search for more pages than this, which only groups of many hundreds call for, counts in larger units.
_LONGEST_SIDE = 1000


class Group(NamedTuple):
    size: int
    is_seen: bool = False
    """It goes into test only where the sizes cannot be met as well without it."""


def apportion(total: int, weights: Sequence[float]) -> list[int]:
    """Whole numbers in the ratio of the weights that add up to the total."""
    exact = [total * weight / sum(weights) for weight in weights]
    counts = [int(share) for share in exact]
    for at in sorted(range(len(exact)), key=lambda at: counts[at] - exact[at])[: total - sum(counts)]:
        counts[at] += 1
    return counts


def deal(groups: Sequence[Group], wanted: Sequence[int]) -> list[int]:
    """The split of each of the groups, which come shuffled. `wanted` adds up to their sizes."""

    def is_large(at: int) -> bool:
        """Such a group would make dev or test mostly one thing, so it is taken late."""
        return 2 * groups[at].size > max(wanted[DEV], wanted[TEST])

    splits, lacking = [TRAIN] * len(groups), list(wanted)
    order = sorted(range(len(groups)), key=lambda at: (groups[at].is_seen, is_large(at)))
    seen_first = sorted(order, key=lambda at: (is_large(at), not groups[at].is_seen))
    for split, line in ((TEST, order), (DEV, seen_first)):
        for at in line:
            if splits[at] == TRAIN and lacking[split] - groups[at].size >= _SEARCHED:
                splits[at] = split
                lacking[split] -= groups[at].size
    left = {at: groups[at] for at in order if splits[at] == TRAIN}
    miss, found = _search(left, lacking[DEV], lacking[TEST], tests_seen=False)
    if miss and any(group.is_seen for group in left.values()):
        other_miss, other = _search(left, lacking[DEV], lacking[TEST], tests_seen=True)
        found = other if other_miss < miss else found
    return [found.get(at, split) for at, split in enumerate(splits)]


def _search(groups: dict[int, Group], dev: int, test: int, *, tests_seen: bool) -> tuple[int, dict[int, int]]:
    """By how much the best choice misses, and its groups for dev and test. Earlier groups are preferred.

    This is subset sum in two dimensions: a cell is a size of dev and a size of test.
    """
    unit = max(dev, test) // _LONGEST_SIDE + 1
    dev, test = round(dev / unit), round(test / unit)
    sizes = {at: max(1, round(group.size / unit)) for at, group in groups.items()}
    over = min(max(sizes.values(), default=0), dev + test)
    is_reached = np.zeros((dev + over + 1, test + over + 1), dtype=bool)
    is_reached[0, 0] = True
    last_group, last_split = np.zeros((2, *is_reached.shape), dtype=np.int32)
    spent = set()
    for at, size in sizes.items():
        if is_reached[dev, test]:
            break
        kind = size, (DEV, TEST) if tests_seen or not groups[at].is_seen else (DEV,)
        if kind in spent:
            continue
        before = is_reached.copy()
        for split in kind[1]:
            to = np.s_[size:] if split == DEV else np.s_[:, size:]
            is_new = (before[:-size] if split == DEV else before[:, :-size]) & ~is_reached[to]
            is_reached[to] |= is_new
            last_group[to][is_new], last_split[to][is_new] = at, split
        if np.array_equal(before, is_reached):
            spent.add(kind)

    cells = np.argwhere(is_reached)
    misses = np.column_stack([cells - (dev, test), cells.sum(axis=1) - dev - test])
    best = np.lexsort([(misses**2).sum(axis=1), abs(misses).sum(axis=1)])[0]
    cell, found = cells[best].tolist(), {}
    while any(cell):
        at, split = int(last_group[*cell]), int(last_split[*cell])
        found[at] = split
        cell[split - DEV] -= sizes[at]
    return int(abs(misses[best]).sum()), found
