"""Fitting the cutter. Each stage learns from scores that the stage before gave to sites it had not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from annotator.discourse.blocks import Block
from annotator.learning.arrays import Floats, Ints
from annotator.learning.boosting import Forest, Settings, fit_binary
from annotator.learning.calibration import logistic
from annotator.learning.folds import folds_by_group
from annotator.learning.hashing import TokenModel, fit_tokens
from annotator.parsing.cut.context import context_columns, matrix, word_columns
from annotator.parsing.cut.decisions import decide
from annotator.parsing.cut.examples import Example
from annotator.parsing.cut.model import Cutter, chances

FOLDS = 4
_PASSES: Settings = {"num_iterations": 200, "min_data_in_leaf": 60, "feature_fraction": 0.12, "lambda_l2": 20}
FIRST_PASS: Settings = {**_PASSES, "learning_rate": 0.08, "num_leaves": 31}
SECOND_PASS: Settings = {**_PASSES, "learning_rate": 0.04, "num_leaves": 24}
MERGES: Settings = {"num_iterations": 120, "num_leaves": 8, "min_data_in_leaf": 10}
_WORD_PENALTY = 4.0

Fitted = TypeVar("Fitted")


@dataclass(frozen=True)
class Training:
    cutter: Cutter
    held_out: list[list[Block]]
    """Each example as it is cut by models that did not see its site."""


def train(examples: Sequence[Example]) -> Training:
    """The examples must come from at least two sites."""
    folds = folds_by_group([example.site for example in examples], FOLDS)
    features = [example.features for example in examples]

    (names, texts), word_models = _cross_fit(folds, lambda chosen: _fit_words([examples[i] for i in chosen]))
    rows = [
        matrix(f.columns, word_columns(f, *models)) for f, models in zip(features, word_models, strict=True)
    ]
    keeps, weights = [e.keep for e in examples], [e.weights for e in examples]
    first_pass, first = _fit_stage(folds, rows, keeps, weights, FIRST_PASS)
    rows = [
        np.hstack([own, matrix(context_columns(f, p))])
        for own, f, p in zip(rows, features, first, strict=True)
    ]
    second_pass, second = _fit_stage(folds, rows, keeps, weights, SECOND_PASS)
    merges, merged = _fit_stage(
        folds,
        [e.joints.rows for e in examples],
        [e.merge for e in examples],
        [e.merge_weights for e in examples],
        MERGES,
    )
    return Training(
        Cutter(names, texts, first_pass, second_pass, merges),
        list(map(decide, features, [e.joints for e in examples], second, merged)),
    )


def _cross_fit(folds: Sequence[int], fit: Callable[[list[int]], Fitted]) -> tuple[Fitted, list[Fitted]]:
    """A model fitted on all the examples, and for each example one fitted without its fold."""
    without = {fold: fit([i for i, other in enumerate(folds) if other != fold]) for fold in set(folds)}
    return fit(list(range(len(folds)))), [without[fold] for fold in folds]


def _fit_stage(
    folds: Sequence[int],
    rows: Sequence[Floats],
    truth: Sequence[Floats],
    weights: Sequence[Floats],
    settings: Settings,
) -> tuple[Forest, list[Floats]]:
    def fit(chosen: list[int]) -> Forest:
        all_rows, all_truth, all_weights = (
            np.concatenate([x[i] for i in chosen]) for x in (rows, truth, weights)
        )
        return _fit_weighted(all_rows, all_truth, all_weights, settings)

    whole, held_out = _cross_fit(folds, fit)
    return whole, list(map(chances, held_out, rows))


def _fit_weighted(rows: Floats, truth: Floats, weights: Floats, settings: Settings) -> Forest:
    """Rows that weigh less than 1 are sampled by their weight, which saves most of the time."""
    drawn = np.random.default_rng(0).random(len(rows)) < weights
    truth, weights = truth[drawn], np.maximum(weights[drawn], 1)

    def objective(scores: Floats, _: object) -> tuple[Floats, Floats]:
        guesses = logistic(scores)
        return weights * (guesses - truth), weights * guesses * (1 - guesses)

    return fit_binary(rows[drawn], truth, {**settings, "objective": objective})


def _fit_words(examples: Sequence[Example]) -> tuple[TokenModel, TokenModel]:
    return _fit_contrast([e.named for e in examples]), _fit_contrast([e.said for e in examples])


def _fit_contrast(pages: Sequence[Sequence[tuple[Ints, float]]]) -> TokenModel:
    """Each bag is compared with the others on its page. Else the model learns that Chinese is content."""
    bags = [bag for page in pages for bag, _ in page]
    shares = [np.array([share for _, share in page]) for page in pages if page]
    return fit_tokens(bags, np.concatenate([own - own.mean() for own in shares])[:, None], _WORD_PENALTY)
