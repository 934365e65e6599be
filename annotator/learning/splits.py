"""Scoring rows with LightGBM's trees, a few rows at a time, for which its own call costs too much.

No tree is walked. Every split is tested at once, and one that sends a row right rules out the leaves on its
left. A row ends in the first leaf that is not ruled out (Lucchese et al. 2015, QuickScorer).
"""

import numpy as np

from annotator.learning.arrays import Floats

MOST_LEAVES = 64
_CELLS_AT_ONCE = 100_000
_DEFAULT_IS_LEFT, _HAS_DEFAULT = 2, 8


class Splits:
    """The arrays have a column for each tree. A small tree is padded with splits that rule nothing out."""

    def __init__(self, text: str) -> None:
        """`text` is a model of LightGBM's, with numerical features."""
        header, *trees = (
            dict(line.split("=", 1) for line in part.splitlines() if "=" in line)
            for part in text.partition("end of trees")[0].split("\nTree=")
        )
        self._width = int(header["max_feature_idx"]) + 1
        most = max(int(tree["num_leaves"]) for tree in trees)
        assert most <= MOST_LEAVES
        splits = max(most - 1, 1)

        def table(name: str, length: int) -> Floats:
            rows = [tree[name].split() for tree in trees]
            return np.array([row + ["0"] * (length - len(row)) for row in rows], dtype=float).T.copy()

        features, kinds = (table(name, splits).astype(int) for name in ("split_feature", "decision_type"))
        limits = table("threshold", splits).clip(max=float(np.finfo(np.float32).max))
        # A split that met no NaN in training takes one for 0.
        unknown_left = np.where(kinds & _HAS_DEFAULT, kinds & _DEFAULT_IS_LEFT, limits >= 0)
        self._columns = np.where(unknown_left, features, features + self._width)
        # Rounded down, a limit parts 32-bit numbers just as it did.
        short = limits.astype(np.float32)
        self._limits = limits
        self._short_limits = np.where(short > limits, np.nextafter(short, -np.inf), short)
        self._ruled_out = np.zeros(limits.shape, dtype=np.min_scalar_type(2**most - 1))
        values = np.zeros((len(trees), most))
        for at, tree in enumerate(trees):
            leaves, masks = _left_to_right(tree)
            self._ruled_out[: len(masks), at] = masks
            values[at, : len(leaves)] = leaves
        self._values = values.ravel()
        self._starts = np.arange(len(trees)) * most - 1

    def sums(self, rows: Floats, outputs: int) -> Floats:
        """The trees take turns at the outputs."""
        if rows.shape[1] != self._width:
            raise ValueError(f"The trees read {self._width} features, not {rows.shape[1]}.")
        step = _CELLS_AT_ONCE // self._limits.size + 1
        return np.concatenate([self._sums(rows[at : at + step], outputs) for at in range(0, len(rows), step)])

    def _sums(self, rows: Floats, outputs: int) -> Floats:
        # A NaN is above no limit, so it goes left. In the second copy of a row it goes right.
        tested = np.concatenate([rows, np.fmin(rows, np.inf)], axis=1).take(
            self._columns, axis=1, mode="wrap"
        )
        right = tested > (self._short_limits if rows.dtype == np.float32 else self._limits)
        gone = np.bitwise_or.reduce(right * self._ruled_out, axis=1)
        values = self._values.take(self._starts + np.bitwise_count(gone ^ (gone + 1)))
        sums: Floats = values.reshape(len(rows), -1, outputs).sum(axis=1)
        return sums


def _left_to_right(tree: dict[str, str]) -> tuple[list[float], list[int]]:
    """The values of a tree's leaves in that order, and for each split a bit for each leaf on its left."""
    left, right = (list(map(int, tree[name].split())) for name in ("left_child", "right_child"))
    values = tree["leaf_value"].split()
    leaves: list[float] = []
    masks = [0] * len(left)

    def visit(node: int) -> None:
        if node < 0:
            leaves.append(float(values[~node]))
            return
        start = len(leaves)
        visit(left[node])
        masks[node] = (1 << len(leaves)) - (1 << start)
        visit(right[node])

    visit(0 if left else -1)
    return leaves, masks
