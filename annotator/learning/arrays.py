"""Array types, and the arithmetic of choosing one row from each group of rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def softmax(scores: Floats) -> Floats:
    """Probabilities along the last axis."""
    odds: Floats = np.exp(scores - scores.max(axis=-1, keepdims=True))
    total: Floats = odds.sum(axis=-1, keepdims=True)
    return odds / total


def starts_of(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def softmax_in_groups(scores: Floats, sizes: Ints) -> Floats:
    """Probabilities within each run of rows. `sizes` gives the runs' lengths, none of them 0."""
    starts = starts_of(sizes)
    odds: Floats = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    totals: Floats = np.repeat(np.add.reduceat(odds, starts), sizes)
    return odds / totals
