"""Boosted trees. LightGBM is imported only when one is fitted."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct

from annotator.learning.arrays import Floats, Ints, softmax_in_groups
from annotator.learning.splits import Splits

Settings = Mapping[str, Any]
"""LightGBM's parameters, laid over DEFAULTS."""

# One thread, because OpenMP spins when the cores are busy. Fit several models side by side instead.
DEFAULTS: Settings = {
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
    "num_iterations": 100,
    "learning_rate": 0.1,
    "num_leaves": 15,
    "min_data_in_leaf": 20,
    "feature_fraction": 0.3,
    "lambda_l2": 5.0,
    "max_bin": 31,
    "min_data_in_bin": 1,
    "feature_pre_filter": False,
}

# These fields of LightGBM's text describe the training run. Prediction does not read them.
_STATISTICS = ("split_gain=", "leaf_weight=", "leaf_count=", "internal_", "tree_sizes=")


class Forest(Struct, frozen=True, dict=True):
    """Fitted trees, which can be a field of any model in a weight file."""

    text: str
    """LightGBM's model, or nothing if the data left nothing to learn."""
    outputs: int

    @cached_property
    def _splits(self) -> Splits:
        return Splits(self.text)

    def scores(self, rows: Floats) -> Floats:
        """Log-odds, a row for each row and a column for each output. Thread-safe."""
        if not self.text or not len(rows):
            return np.zeros((len(rows), self.outputs))
        return self._splits.sums(rows, self.outputs)


def fit_binary(rows: Floats, truth: Floats, settings: Settings) -> Forest:
    """One output: the log-odds that a row's truth is 1."""
    return _fit(rows, truth, 1, {"objective": "binary", **settings})


def fit_classes(
    rows: Floats,
    labels: Ints,
    classes: int,
    settings: Settings,
    weights: Floats | None = None,
    start: Floats | None = None,
) -> Forest:
    """An output for each class, whose softmax is the classes' probabilities.

    With `start`, here and below, the trees learn only what must be added to those scores.
    """
    if classes < 2:
        return Forest("", classes)
    return _fit(
        rows, labels, classes, {"objective": "multiclass", "num_class": classes, **settings}, weights, start
    )


def fit_choices(
    rows: Floats, chosen: Floats, sizes: Ints, settings: Settings, start: Floats | None = None
) -> Forest:
    """One output, whose softmax in each group of rows is the probability that a row is the chosen one."""

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        chances = softmax_in_groups(scores, sizes)
        return chances - chosen, np.maximum(chances * (1 - chances), 1e-6)

    return _fit(rows, chosen, 1, {"objective": objective, **settings}, start=start)


def _fit(
    rows: Floats,
    labels: Floats | Ints,
    outputs: int,
    settings: Settings,
    weights: Floats | None = None,
    start: Floats | None = None,
) -> Forest:
    import lightgbm

    if len(rows) < 2 or not (np.fmax.reduce(rows) > np.fmin.reduce(rows)).any():
        return Forest("", outputs)
    parameters = {**DEFAULTS, **settings}
    parameters["min_data_in_leaf"] = min(parameters["min_data_in_leaf"], 1 + len(rows) // 20)
    rounds = parameters.pop("num_iterations")
    booster = lightgbm.train(
        parameters,
        lightgbm.Dataset(rows, labels, weight=weights, init_score=start),
        rounds,
        keep_training_booster=True,
    )
    lines = booster.model_to_string().splitlines(keepends=True)
    return Forest("".join(line for line in lines if not line.startswith(_STATISTICS)), outputs)
