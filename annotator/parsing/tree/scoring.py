"""Fitting the models that score moves and relations."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from annotator.learning.arrays import Floats
from annotator.learning.ensemble import Ensemble, Recipe, fit_choices, fit_classes
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.model import Scorers
from annotator.parsing.tree.moves import Features
from annotator.parsing.tree.relations import label_numbers

MOVES = Recipe(
    {"num_iterations": 250, "learning_rate": 0.07, "num_leaves": 24, "feature_fraction": 0.2},
    epochs=3,
    networks=2,
)
RELATIONS = Recipe(
    {"num_iterations": 80, "learning_rate": 0.08, "num_leaves": 12, "feature_fraction": 0.15},
    epochs=5,
    networks=2,
)


def fit_scorers(golds: Sequence[Gold], parent_names: list[str], sibling_names: list[str]) -> Scorers:
    rows = np.concatenate([Features(gold.page).of(np.array(gold.moves)) for gold in golds])
    return Scorers(
        parent_names,
        sibling_names,
        _fit_moves(golds),
        _fit_relations(rows, golds, [gold.tree.parent_relations for gold in golds], parent_names),
        _fit_relations(rows, golds, [gold.tree.sibling_relations for gold in golds], sibling_names),
    )


def _fit_moves(golds: Sequence[Gold]) -> Ensemble:
    rows = np.concatenate([Features(gold.page).of(np.array(gold.offered)) for gold in golds])
    chosen = [gold.is_chosen(move) for gold in golds for move in gold.offered]
    sizes = [len(group) for gold in golds for group in gold.choices]
    return fit_choices(rows, np.array(chosen, dtype=float), np.array(sizes, dtype=int), MOVES)


def _fit_relations(
    rows: Floats, golds: Sequence[Gold], relations: Sequence[dict[int, str]], names: list[str]
) -> Ensemble:
    labels = np.concatenate(
        [label_numbers(each, names, gold.page.size) for gold, each in zip(golds, relations, strict=True)]
    )
    known = labels >= 0
    weights = np.concatenate([_weights(gold) for gold in golds])[known]
    return fit_classes(rows[known], labels[known], len(names), weights, RELATIONS)


def _weights(gold: Gold) -> Floats:
    """The children of one parent mostly share their relations, so fifty of them are not fifty examples."""
    children = Counter(gold.parents[1:])
    return np.array([2.5 / children[parent] ** 0.5 for parent in gold.parents[1:]])
