"""Each learner finds a rule that is plainly there, and weight files refuse what is not theirs."""

import re

import lightgbm
import numpy as np
import pytest
from msgspec.structs import replace

from annotator.discourse.errors import InputError
from annotator.learning import boosting
from annotator.learning.boosting import Forest, fit_binary
from annotator.learning.calibration import calibration_error, fit_logistic, logistic
from annotator.learning.ensemble import Ensemble, Recipe, fit_choices, fit_classes
from annotator.learning.folds import folds_by_group
from annotator.learning.hashing import fit_tokens, hashed
from annotator.learning.weights import pack, unpack

RECIPE = Recipe({"num_iterations": 30, "feature_fraction": 1.0}, epochs=20, networks=2)
ROWS = np.random.default_rng(0).normal(size=(600, 4)).astype(np.float32)
ROWS[::3, 3] = np.nan
PACKED = pack(Forest("", 1), "toy", 1)


def test_both_halves_of_an_ensemble_learn_to_choose() -> None:
    best = ROWS[:, 0].reshape(-1, 3).argmax(axis=1)
    model = fit_choices(ROWS, np.eye(3)[best].ravel(), np.full(200, 3), RECIPE)
    for half in (model.forest, model.network):
        assert (half.scores(ROWS).reshape(-1, 3).argmax(axis=1) == best).mean() > 0.9


def test_a_classifier_comes_back_from_its_file_unchanged() -> None:
    labels = ROWS[:, :3].argmax(axis=1)
    model = fit_classes(ROWS, labels, 3, np.ones(len(ROWS)), RECIPE)
    assert (model.scores(ROWS).argmax(axis=1) == labels).mean() > 0.9
    assert (unpack(pack(model, "toy", 1), Ensemble, "toy", 1).scores(ROWS) == model.scores(ROWS)).all()


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize(("leaves", "least_gain"), [(2, 0), (8, 0), (33, 0), (64, 0), (8, 1e9)])
def test_trees_score_as_lightgbm_does(kind: type, leaves: int, least_gain: float) -> None:
    labels = np.random.default_rng(1).integers(3, size=len(ROWS))
    settings = {
        "num_iterations": 9,
        "num_leaves": leaves,
        "min_data_in_leaf": 2,
        "min_gain_to_split": least_gain,
    }
    forest = boosting.fit_classes(ROWS, labels, 3, settings | {"feature_fraction": 1.0})
    limits = [float(limit) for line in re.findall("threshold=(.*)", forest.text) for limit in line.split()]
    # LightGBM marks zero with limits of 1e-35, and a gap with a huge one.
    on_limits = np.repeat([[limit] for limit in limits if 1e-30 < abs(limit) < 99] or [[0]], 4, axis=1)
    # Reversed, the rows have gaps in a feature that had none in training.
    rows = np.concatenate([ROWS, ROWS[:, ::-1], on_limits]).astype(kind)
    expected = lightgbm.Booster(model_str=forest.text).predict(rows, raw_score=True, num_threads=1)
    assert np.abs(forest.scores(rows) - expected).max() < 1e-9


def test_a_seed_decides_both_halves_of_an_ensemble() -> None:
    recipe = replace(RECIPE, trees={"num_iterations": 5, "feature_fraction": 0.5})
    first, again, other = (
        fit_classes(ROWS, ROWS[:, :3].argmax(axis=1), 3, np.ones(len(ROWS)), replace(recipe, seed=seed))
        for seed in (1, 1, 2)
    )
    assert first == again
    assert (first.forest.scores(ROWS) != other.forest.scores(ROWS)).any()
    assert first.network != other.network


def test_rows_that_are_all_alike_give_even_odds() -> None:
    rows = np.ones((4, 2))
    assert not fit_binary(rows, np.array([0.0, 1, 0, 1]), {}).scores(rows).any()


def test_the_word_model_learns_from_known_targets_and_keeps_no_word() -> None:
    bags = [hashed([word, "the"]) for word in ("harbour", "lighthouse", "harbour")] * 20
    model = fit_tokens(bags, np.array([[1.0], [0.0], [np.nan]] * 20), penalty=0.1)
    assert model.predict(bags[:2]).ravel() == pytest.approx([1, 0], abs=0.05)
    assert b"harbour" not in model.weights


def test_calibration_mends_overconfidence() -> None:
    random = np.random.default_rng(0)
    log_odds = random.normal(size=5000)
    truth = (random.random(5000) < logistic(log_odds)).astype(float)
    claimed = 3 * log_odds
    [weight] = fit_logistic(claimed[:, None], truth, [1.0])
    assert (
        calibration_error(logistic(weight * claimed), truth)
        < 0.03
        < calibration_error(logistic(claimed), truth)
    )


def test_a_group_stays_in_one_fold() -> None:
    assert folds_by_group("abacad", 2) == [0, 1, 0, 1, 0, 1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a toy model"),
        (pack(Forest("", 1), "other", 1), "not a toy model"),
        (pack(Forest("", 1), "toy", 2), "another version"),
        (pack(RECIPE, "toy", 1), "damaged"),
        (PACKED[:-3], "cut short"),
        (PACKED[:-1] + bytes([PACKED[-1] ^ 1]), "damaged"),
    ],
)
def test_a_file_that_is_not_the_model_is_refused(data: bytes, cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        unpack(data, Forest, "toy", 1)
