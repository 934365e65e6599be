"""Boosted trees and a network on the same features, averaged."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from annotator.learning import boosting
from annotator.learning.arrays import Floats, Ints, softmax
from annotator.learning.network import Network, fit_network

_NEW_OUTPUT_HANDICAP = 3
_BIAS_ROUNDS = 20
_BIAS_DECAY = 0.05


class Recipe(Struct, frozen=True):
    trees: boosting.Settings
    epochs: int
    networks: int
    seed: int = 0

    @property
    def seeded_trees(self) -> boosting.Settings:
        # The trees' only chance is in which features each may use. LightGBM's own seed for that is 2.
        return {**self.trees, "feature_fraction_seed": 2 + self.seed}


class Tuning(Struct, frozen=True):
    """Further trees that correct an ensemble on new data, where its outputs may be others."""

    columns: list[int]
    """For each output, the ensemble's output that it starts from, or -1 for a new one."""
    biases: list[float]
    forest: boosting.Forest


class Ensemble(Struct, frozen=True):
    forest: boosting.Forest
    network: Network
    tuning: Tuning | None = None

    def scores(self, rows: Floats) -> Floats:
        """Log-odds, a row for each row and a column for each output. Thread-safe."""
        if self.tuning is None:
            return self._untuned(rows)
        start = self._start(rows, self.tuning.columns) + self.tuning.biases
        return start + self.tuning.forest.scores(np.hstack([rows, start]))

    def tuned_to_choices(
        self, rows: Floats, chosen: Floats, sizes: Ints, trees: boosting.Settings
    ) -> "Ensemble":
        start = self._start(rows, [0])
        forest = boosting.fit_choices(np.hstack([rows, start]), chosen, sizes, trees, start[:, 0])
        return replace(self, tuning=Tuning([0], [0.0], forest))

    def tuned_to_classes(
        self, rows: Floats, labels: Ints, columns: list[int], weights: Floats, trees: boosting.Settings
    ) -> "Ensemble":
        start = self._start(rows, columns)
        # Trees cannot shift all rows alike, so each class is first made as common as it is here.
        seen, biases = np.bincount(labels, weights, len(columns)), np.zeros(len(columns))
        for _ in range(_BIAS_ROUNDS):
            biases += np.log((seen + 1) / (weights @ softmax(start + biases) + 1)) - _BIAS_DECAY * biases
        start = start + biases
        forest = boosting.fit_classes(np.hstack([rows, start]), labels, len(columns), trees, weights, start)
        return replace(self, tuning=Tuning(columns, biases.tolist(), forest))

    def _untuned(self, rows: Floats) -> Floats:
        return (self.forest.scores(rows) + self.network.scores(rows)) / 2

    def _start(self, rows: Floats, columns: list[int]) -> Floats:
        scores = self._untuned(rows)
        with_new = np.column_stack([scores, scores.max(axis=1) - _NEW_OUTPUT_HANDICAP])
        return with_new[:, columns].astype(np.float32)


def fit_choices(rows: Floats, chosen: Floats, sizes: Ints, recipe: Recipe) -> Ensemble:
    """One output, whose softmax in each group of rows is the probability that a row is the chosen one."""
    return Ensemble(
        boosting.fit_choices(rows, chosen, sizes, recipe.seeded_trees),
        fit_network(rows, chosen[:, None], sizes, recipe.epochs, recipe.networks, recipe.seed),
    )


def fit_classes(rows: Floats, labels: Ints, classes: int, weights: Floats, recipe: Recipe) -> Ensemble:
    """An output for each class, whose softmax is the classes' probabilities. Weights are about 1."""
    chosen = np.eye(classes)[labels] * weights[:, None]
    return Ensemble(
        boosting.fit_classes(rows, labels, classes, recipe.seeded_trees, weights),
        fit_network(rows, chosen, np.ones(len(rows), dtype=int), recipe.epochs, recipe.networks, recipe.seed),
    )
