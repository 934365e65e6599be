"""Fitting the models that score moves and relations."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from annotator.learning.arrays import Floats, Ints
from annotator.learning.ensemble import Ensemble, Recipe, fit_choices, fit_classes
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.model import Scorers
from annotator.parsing.tree.moves import Features
from annotator.parsing.tree.relations import Side, label_numbers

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
MOVES_TUNING = {"num_iterations": 60, "learning_rate": 0.06, "num_leaves": 12, "feature_fraction": 0.15}
RELATIONS_TUNING = {"num_iterations": 40, "learning_rate": 0.08, "num_leaves": 6, "feature_fraction": 0.15}


def fit_scorers(
    golds: Sequence[Gold], parent_names: list[str], sibling_names: list[str], seed: int
) -> Scorers:
    def relations(side: Side, names: list[str]) -> Ensemble:
        rows, labels, weights = _edges(golds, side, names)
        return fit_classes(rows, labels, len(names), weights, replace(RELATIONS, seed=seed))

    moves = fit_choices(*_choices(golds), replace(MOVES, seed=seed))
    return Scorers(
        parent_names,
        sibling_names,
        moves,
        relations("parent", parent_names),
        relations("sibling", sibling_names),
    )


def tune_scorers(
    base: Scorers, golds: Sequence[Gold], parent_names: list[str], sibling_names: list[str]
) -> Scorers:
    def relations(ensemble: Ensemble, side: Side, names: list[str], old_names: list[str]) -> Ensemble:
        rows, labels, weights = _edges(golds, side, names)
        columns = [old_names.index(name) if name in old_names else -1 for name in names]
        return ensemble.tuned_to_classes(rows, labels, columns, weights, RELATIONS_TUNING)

    return Scorers(
        parent_names,
        sibling_names,
        base.moves.tuned_to_choices(*_choices(golds), MOVES_TUNING),
        relations(base.parent_relations, "parent", parent_names, base.parent_names),
        relations(base.sibling_relations, "sibling", sibling_names, base.sibling_names),
    )


def _choices(golds: Sequence[Gold]) -> tuple[Floats, Floats, Ints]:
    """The features of every move that was open, which were made, and how many there were for each block."""
    rows = np.concatenate([Features(gold.page).of(np.array(gold.offered)) for gold in golds])
    chosen = [gold.is_chosen(move) for gold in golds for move in gold.offered]
    sizes = [len(group) for gold in golds for group in gold.choices]
    return rows, np.array(chosen, dtype=float), np.array(sizes, dtype=int)


def _edges(golds: Sequence[Gold], side: Side, names: list[str]) -> tuple[Floats, Ints, Floats]:
    """The features, relation and weight of each edge of one kind."""
    rows = np.concatenate([Features(gold.page).of(np.array(gold.moves)) for gold in golds])
    relations = [
        gold.tree.parent_relations if side == "parent" else gold.tree.sibling_relations for gold in golds
    ]
    labels = np.concatenate(
        [label_numbers(each, names, gold.page.size) for gold, each in zip(golds, relations, strict=True)]
    )
    known = labels >= 0
    return rows[known], labels[known], np.concatenate([_weights(gold) for gold in golds])[known]


def _weights(gold: Gold) -> Floats:
    """The children of one parent mostly share their relations, so fifty of them are not fifty examples."""
    children = Counter(gold.parents[1:])
    return np.array([2.5 / children[parent] ** 0.5 for parent in gold.parents[1:]])
