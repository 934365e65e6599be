"""Each learner finds a rule that is plainly there, and weight files refuse what is not theirs."""

import numpy as np
import pytest

from annotator.discourse.errors import InputError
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
