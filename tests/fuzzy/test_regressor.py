import json
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.datasets import make_friedman1
from sklearn.utils.estimator_checks import parametrize_with_checks

from etalonic import InputError, fuzzy, load
from etalonic.fuzzy import NeuroFuzzyRegressor
from etalonic.nn import MLPRegressor


def two_modes(rows=600, seed=0, noise=0.02):
    """Column 0 tells the mode; one mode follows column 1, the other column 2; 3 is a dummy."""
    rng = np.random.default_rng(seed)
    X, high = rng.uniform(-2, 2, (rows, 4)), rng.random(rows) < 0.5
    X[:, 0] = np.where(high, 10, 0) + rng.normal(0, 0.5, rows)
    y = np.where(high, 5 + np.sin(3 * X[:, 1]), X[:, 2] ** 2) + rng.normal(0, noise, rows)
    return X, y, high


def fit(X, y, regions=None, **options):
    return NeuroFuzzyRegressor(**{"random_state": 0} | options).fit(X, y, regions)


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors), axis=0))


@parametrize_with_checks([NeuroFuzzyRegressor()])
def test_estimator_checks(estimator, check):
    check(estimator)


def run_saved(ensemble, X):
    """Saved networks, computed in NumPy."""
    inputs, outputs = ensemble["input_scaling"], ensemble["output_scaling"]
    answers = []
    for network in ensemble["networks"]:
        values, weights = (X - inputs["offsets"]) / inputs["scales"], network["weights"]
        for depth, units in enumerate(network["sizes"][1:]):
            values = np.c_[np.tanh(values) if depth else values, np.ones(len(X))]
            layer, weights = np.split(weights, [values.shape[1] * units])
            values = values @ layer.reshape(-1, units)
        answers.append(softmax(values, axis=1) if ensemble["output"] == "softmax" else values)
    return np.mean(answers, axis=0) * outputs["scales"] + outputs["offsets"]


@pytest.mark.parametrize("rows", [1, 3, 600])
def test_the_output_is_conclusions_times_memberships(rows, tier, tmp_path):
    X, y, _ = two_modes()
    regressor = fit(X, np.c_[y, X[:, 1]], n_rules=3)
    regressor.save(tmp_path / "model.json")
    saved, X = json.loads((tmp_path / "model.json").read_text())["predictor"], X[:rows]
    shares = run_saved(saved["memberships"], X)
    joined = sum(shares[:, [k]] * run_saved(rule, X) for k, rule in enumerate(saved["conclusions"]))
    np.testing.assert_allclose(regressor.memberships(X), shares, atol=1e-10)
    np.testing.assert_allclose(regressor.predict(X), joined, atol=1e-9)
    np.testing.assert_allclose(regressor.predict(X.astype(np.float32)), joined, atol=1e-4)
    model = pickle.loads(pickle.dumps(load(tmp_path / "model.json")))
    np.testing.assert_array_equal(model.predict(X), regressor.predict(X))
    np.testing.assert_array_equal(fuzzy.memberships(model, X), regressor.memberships(X))


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_the_modes_and_each_ones_inputs(seed):
    regressor = fit(*two_modes(seed=seed)[:2], n_rules=2)
    assert [list(rule.inputs) for rule in regressor.rules_] == [[2], [1]]
    assert regressor.region_inputs_[0] == 0
    for rule, centre in zip(regressor.rules_, (0, 10), strict=True):
        assert rule.share == pytest.approx(0.5, abs=0.06)
        assert (rule.low[0], rule.high[0]) == pytest.approx((centre - 0.82, centre + 0.82), abs=0.2)
        assert rule.rmse[0] < 0.15
    X, y, _ = two_modes(seed=9, noise=0)
    assert rmse(regressor.predict(X) - y) < 0.05


def test_it_chooses_as_many_rules_as_pay():
    rng = np.random.default_rng(0)
    X = rng.uniform(-3, 3, (2000, 2))
    plane = fit(X, X @ [1, 2] + rng.normal(size=len(X)))
    waves = fit(X, np.sin(2 * X[:, 0]) * np.cos(2 * X[:, 1]))
    assert len(plane.rules_) == 1
    assert len(waves.rules_) >= 5
    assert waves.search_[len(waves.rules_)] < 0.3 * waves.search_[1]


@pytest.mark.parametrize("seed", range(5))
def test_sugenos_dummy_input_is_dropped(seed):
    X = np.random.default_rng(seed).uniform(1, 5, (300, 4))
    regressor = fit(X, (1 + X[:, 0] ** 0.5 + 1 / X[:, 1] + X[:, 2] ** -1.5) ** 2, random_state=seed)
    assert {int(j) for rule in regressor.rules_ for j in rule.inputs} == {0, 1, 2}
    np.testing.assert_array_equal(regressor.predict(X * [1, 1, 1, -50]), regressor.predict(X))


def test_repeats_and_constants_are_dropped_unless_asked():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    X, y = np.c_[x, 1.8 * x + 32, np.full(300, 7)], np.tanh(x) + rng.normal(0, 0.1, 300)
    assert list(fit(X, y).rules_[0].inputs) in ([0], [1])
    assert list(fit(X, y, drop_inputs=False).rules_[0].inputs) == [0, 1]


def test_noise_gives_a_constant():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 3)), rng.normal(5, 1, 400)
    np.testing.assert_allclose(fit(X, y).predict(X), y.mean(), atol=1e-3)


def test_users_regions_may_have_any_shape():
    rng = np.random.default_rng(0)
    X, unseen = rng.uniform(-2, 2, (2, 800, 2))
    inside, unseen_inside = (np.hypot(*rows.T) < 1.3 for rows in (X, unseen))
    regions = pd.Series(np.where(inside, "core", "rim"))
    regressor = fit(X, np.where(inside, X[:, 0], 3 - X[:, 1]), regions)
    assert [rule.name for rule in regressor.rules_] == ["core", "rim"]
    assert np.mean((regressor.memberships(unseen)[:, 0] > 0.5) == unseen_inside) > 0.97


def test_several_outputs_count_alike_whatever_their_units():
    X, y, _ = two_modes()
    Y = np.c_[y * 1e6, X[:, 3] ** 2 * 1e-6]
    assert (rmse(fit(X, Y).predict(X) - Y) < 0.05 * Y.std(axis=0)).all()


@pytest.mark.parametrize("distance", [1e3, 1e30, 1e200])
def test_far_from_the_data_it_stays_finite_and_bounded(distance):
    X, y, _ = two_modes()
    regressor, far = fit(X, y, n_rules=4), distance * np.random.default_rng(1).normal(size=(99, 4))
    assert np.abs(regressor.predict(far)).max() < 100 * np.abs(y).max()
    np.testing.assert_allclose(regressor.memberships(far).sum(axis=1), 1)


def test_threads_change_nothing():
    X, y, _ = two_modes(3000)
    np.testing.assert_array_equal(*(fit(X, y, n_rules=5, n_jobs=n).predict(X) for n in (1, 3)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_rules": 0}, "n_rules must be a positive"),
        ({"n_rules": 300}, "from 1 to 256"),
        ({"n_rules": 30}, "too few different rows for 30 rules"),
        ({"hidden_layer_sizes": (2.5,)}, "hidden_layer_sizes must be"),
        ({"n_rules": 2, "regions": [0, 1] * 10}, "not both"),
        ({"regions": [0, 1]}, "there are 20 rows"),
        ({"regions": ["a"] * 19 + [None]}, "no label for row 19"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        fit(*two_modes(20)[:2], **options)


def test_other_models_have_no_memberships():
    X, y, _ = two_modes(20)
    with pytest.raises(InputError, match="not a neuro-fuzzy model"):
        fuzzy.memberships(MLPRegressor(hidden_layer_sizes=()).fit(X, y).model_, X)


def test_five_inputs_are_found_among_fifty():
    X, y = make_friedman1(1000, 50, noise=1, random_state=0)
    assert {int(j) for rule in fit(X, y).rules_ for j in rule.inputs} == set(range(5))


def test_the_command_trains_shows_and_saves_rules(cli, tmp_path):
    X, y, _ = two_modes()
    table = pd.DataFrame(X, columns=["load", "air", "fuel", "dummy"]).assign(heat=y)
    table.to_csv(tmp_path / "t.csv", index=False)
    options = ("--rules", 2, "--folds", 0, "-o", "m.json", "--report", "page.html")
    said = cli("train", "t.csv", "-t", "heat", *options).out
    assert "load:" in said and "air:" not in said  # only load parts the rules
    assert "Memberships against" in (tmp_path / "page.html").read_text()
    model = load(tmp_path / "m.json")
    assert rmse(model.predict(table) - y) < 0.05
    np.testing.assert_array_equal(fuzzy.memberships(model, table).argmax(axis=1), X[:, 0] > 5)
