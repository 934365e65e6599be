"""Boosted trees and a network on the same features, averaged."""

import numpy as np
from msgspec import Struct

from annotator.learning import boosting
from annotator.learning.arrays import Floats, Ints
from annotator.learning.network import Network, fit_network


class Recipe(Struct, frozen=True):
    trees: boosting.Settings
    epochs: int
    networks: int


class Ensemble(Struct, frozen=True):
    forest: boosting.Forest
    network: Network

    def scores(self, rows: Floats) -> Floats:
        """Log-odds, a row for each row and a column for each output. Thread-safe."""
        return (self.forest.scores(rows) + self.network.scores(rows)) / 2


def fit_choices(rows: Floats, chosen: Floats, sizes: Ints, recipe: Recipe) -> Ensemble:
    """One output, whose softmax in each group of rows is the probability that a row is the chosen one."""
    return Ensemble(
        boosting.fit_choices(rows, chosen, sizes, recipe.trees),
        fit_network(rows, chosen[:, None], sizes, recipe.epochs, recipe.networks),
    )


def fit_classes(rows: Floats, labels: Ints, classes: int, weights: Floats, recipe: Recipe) -> Ensemble:
    """An output for each class, whose softmax is the classes' probabilities. Weights are about 1."""
    chosen = np.eye(classes)[labels] * weights[:, None]
    return Ensemble(
        boosting.fit_classes(rows, labels, classes, recipe.trees, weights),
        fit_network(rows, chosen, np.ones(len(rows), dtype=int), recipe.epochs, recipe.networks),
    )
