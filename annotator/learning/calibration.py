"""Turning scores into probabilities that come true as often as they say. Fit on held-out predictions."""

from collections.abc import Sequence

import numpy as np

from annotator.learning.arrays import Floats, Ints, softmax_in_groups, starts_of

_NEWTON_STEPS = 25


def fit_blend(signals: Floats, chosen: Floats, sizes: Ints, prior: Sequence[float]) -> list[float]:
    """Weights for a few signals, so that the softmax of `signals @ weights` in each group predicts `chosen`.

    The weights are drawn towards `prior`, which is all that they rest on when there are few rows.
    """
    start = np.array(prior, dtype=float)
    weights, starts, pull = start, starts_of(sizes), 2.0
    if not len(sizes):
        return list(prior)

    def loss(weights: Floats) -> float:
        chances = softmax_in_groups(signals @ weights, sizes)
        return float(pull / 2 * ((weights - start) ** 2).sum() - chosen @ np.log(chances + 1e-300))

    for _ in range(_NEWTON_STEPS):
        chances = softmax_in_groups(signals @ weights, sizes)
        weighted = signals * chances[:, None]
        expected = np.add.reduceat(weighted, starts)
        gradient = signals.T @ (chances - chosen) + pull * (weights - start)
        hessian = signals.T @ weighted - expected.T @ expected + pull * np.eye(len(start))
        step, before = np.linalg.solve(hessian, gradient), loss(weights)
        while np.abs(step).max() > 1e-4 and loss(weights - step) > before:
            step /= 2
        weights = weights - step
        if np.abs(step).max() < 1e-3:
            break
    return [float(weight) for weight in weights]


def fit_logistic(signals: Floats, truth: Floats, prior: Sequence[float]) -> list[float]:
    """Weights for `logistic`. A column of ones among the signals gives the intercept."""
    pairs = np.stack([signals, np.zeros_like(signals)], axis=1).reshape(-1, len(prior))
    return fit_blend(pairs, np.stack([truth, 1 - truth], axis=1).ravel(), np.full(len(truth), 2), prior)


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(chances: Floats) -> Floats:
    clipped = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.log(clipped / (1 - clipped))


def calibration_error(confidences: Floats, truth: Floats, bins: int = 10) -> float:
    """The expected calibration error, over bins of equal width."""
    which = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, weights=confidences - truth)).sum() / len(truth))
