import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, make_moons
from sklearn.linear_model import LogisticRegression

import etalonic
from etalonic.errors import InputError
from etalonic.nn import MLPClassifier

X, y = make_moons(200, noise=0.1, random_state=0)
FRESH, TRUTH = make_moons(500, noise=0.1, random_state=1)
NAMES = np.array(["sound", "worn"])


def test_the_default_learns_a_curved_border_and_is_saved(tmp_path):
    fitted = MLPClassifier(random_state=0).fit(1e3 * X, NAMES[y])
    assert fitted.score(1e3 * FRESH, NAMES[TRUTH]) > 0.98
    assert_allclose(fitted.predict_proba(FRESH).sum(1), 1)
    assert fitted.spread(FRESH).shape == (500, 2)
    fitted.save(tmp_path / "model.json")
    assert_array_equal(etalonic.load(tmp_path / "model.json").predict(FRESH), fitted.predict(FRESH))


def test_the_default_does_not_learn_noisy_labels_by_heart():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(5000, 30))
    classes = rows.sum(1) / 5 + rng.normal(size=5000) > 0
    ours, linear = (
        e.fit(rows[:800], classes[:800]).score(rows[800:], classes[800:])
        for e in (MLPClassifier(random_state=0), LogisticRegression())
    )
    assert ours > linear - 0.01


@pytest.mark.parametrize("options", [{}, {"hidden_layer_sizes": 4, "solver": "lm"}])
def test_defects_that_occur_together_get_an_output_each(options):
    def defects(rows):
        return np.c_[rows[:, 0] > 0.5, rows[:, 1] > 0.3, np.zeros(len(rows))].astype(int)

    fitted = MLPClassifier(random_state=0, **options).fit(X, defects(X))
    assert fitted.score(FRESH, defects(FRESH)) > 0.95
    assert_array_equal(fitted.predict(FRESH), fitted.predict_proba(FRESH) > 0.5)


def test_class_weights_set_the_odds_where_the_inputs_say_nothing():
    blank, rare = np.zeros((100, 1)), np.arange(100) < 10
    for class_weight, share in ((None, 0.1), ("balanced", 0.5), ({True: 3}, 0.25)):
        fitted = MLPClassifier(3, solver="lbfgs", class_weight=class_weight, random_state=0)
        assert fitted.fit(blank, rare).predict_proba(blank)[0, 1] == pytest.approx(share, abs=1e-3)


def test_partial_fit_learns_from_batches_that_lack_a_class():
    learner = MLPClassifier(random_state=0).partial_fit(X[y == 0], NAMES[y[y == 0]], classes=NAMES)
    for _ in range(60):
        learner.partial_fit(X, NAMES[y])
    assert learner.score(FRESH, NAMES[TRUTH]) > 0.95


def test_unsuitable_classes_are_refused_and_the_fit_is_kept():
    with pytest.raises(InputError, match="list all the classes"):
        MLPClassifier().partial_fit(X, y)
    with pytest.raises(InputError, match="only 0 and 1"):
        MLPClassifier().fit(X, np.c_[y, 2 * y])
    fitted = MLPClassifier(3, max_iter=5).fit(X, y)
    before = fitted.predict_proba(X)
    with pytest.raises(InputError, match="holds 2"):
        fitted.partial_fit(X, y + 1)
    with pytest.raises(InputError, match="NaN"):
        fitted.fit(X * np.nan, NAMES[y])
    assert_array_equal(fitted.predict_proba(X), before)
    assert_array_equal(fitted.classes_, [0, 1])


def test_partial_fit_learns_one_row_at_a_time_from_nothing():
    digits, labels = load_digits(return_X_y=True)
    learner = MLPClassifier(n_networks=1, random_state=0)
    for row in range(500):
        learner.partial_fit(digits[[row]], labels[[row]], classes=range(10))
    assert learner.score(digits[500:], labels[500:]) > 0.75


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("option", [{"learning_rate": "invscaling"}, {"n_iter_no_change": np.inf}])
def test_options_that_change_nothing_for_adam_in_scikit_learn_change_nothing(option):
    def losses(**options):
        return (
            MLPClassifier(solver="adam", max_iter=9, random_state=0, **options)
            .fit(X, y)
            .loss_curve_
        )

    assert losses(**option) == losses()
