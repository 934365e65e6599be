"""Folds for cross-validation that keep each site on one side."""

from collections import Counter
from collections.abc import Hashable, Sequence


def folds_by_group(groups: Sequence[Hashable], count: int) -> list[int]:
    """Each item's fold, from 0. Folds are as even as the groups allow, and no more than the groups."""
    sizes = [0] * count
    fold_of: dict[Hashable, int] = {}
    for group, size in Counter(groups).most_common():
        fold_of[group] = sizes.index(min(sizes))
        sizes[fold_of[group]] += size
    return [fold_of[group] for group in groups]
