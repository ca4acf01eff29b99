import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.datasets import make_friedman1
from sklearn.linear_model import RidgeCV
from sklearn.metrics import root_mean_squared_error

import etalonic
from etalonic.errors import InputError
from etalonic.model import Status
from etalonic.nn import MLPRegressor

X, y = make_friedman1(200, 5, noise=0.3, random_state=0)
FRESH, TRUTH = make_friedman1(500, 5, random_state=1)


def error(estimator, rows=FRESH):
    return root_mean_squared_error(TRUTH, estimator.predict(rows))


@pytest.fixture(scope="module")
def fitted():
    return MLPRegressor(random_state=0).fit(X, y)


def test_the_default_gets_below_the_noise(fitted):
    assert error(fitted) < 0.3
    assert fitted.loss_curve_[-1] < fitted.loss_curve_[0] / 10


def test_a_seed_fixes_the_result_on_any_number_of_threads(fitted):
    assert_array_equal(clone(fitted).set_params(n_jobs=3).fit(X, y).predict(X), fitted.predict(X))
    one, other = (MLPRegressor(4, random_state=seed).fit(X, y).predict(X) for seed in (1, 2))
    assert not np.array_equal(one, other)


@pytest.mark.parametrize(("rows", "columns", "noise"), [(25, 4, 1), (40, 300, 0.5), (600, 30, 2)])
@pytest.mark.parametrize("shape", [{}, {"hidden_layer_sizes": 10, "activation": "logistic"}])
def test_the_default_is_as_good_as_ridge_on_linear_tables(rows, columns, noise, shape):
    ratios = []
    for rng in map(np.random.default_rng, range(3)):
        table = rng.normal(size=(rows + 500, columns)) + rng.normal(size=(rows + 500, 1))
        signal = table @ rng.normal(size=columns)
        target = signal / signal.std() + noise * rng.normal(size=len(table))
        ours, ridge = (
            root_mean_squared_error(
                target[rows:], e.fit(table[:rows], target[:rows]).predict(table[rows:])
            )
            for e in (MLPRegressor(random_state=0, **shape), RidgeCV(np.logspace(-2, 4, 25)))
        )
        ratios.append(ours / ridge)
    assert np.mean(ratios) < 1.05


@pytest.mark.parametrize("targets", [y, np.random.default_rng(0).normal(size=len(y))])
def test_a_given_shape_is_kept_however_it_is_trained(targets):
    mask = np.tril(np.ones((5, 3)))
    networks = (
        MLPRegressor(connections=mask, n_networks=3, random_state=0).fit(X, targets).networks_
    )
    assert [network.sizes for network in networks] == [[5, 3, 1]] * 3
    assert not any(network.coefs[0][mask == 0].any() for network in networks)


def test_each_target_gets_its_own_blend():
    noise = np.random.default_rng(0).normal(size=len(y))
    both = (
        MLPRegressor(random_state=0).fit(X, np.c_[y, noise, np.full(len(y), 1e-9)]).predict(FRESH)
    )
    assert root_mean_squared_error(TRUTH, both[:, 0]) < 1.5
    assert both[:, 1].std() < 0.2
    assert_allclose(both[:, 2], 1e-9)


@pytest.mark.parametrize(("dtype", "offset"), [(np.float32, 3e4), (np.float64, 1e12)])
def test_a_large_offset_costs_no_accuracy(tier, dtype, offset):
    rows = (X + offset).astype(dtype)
    near = (rows - dtype(offset)).astype(dtype)
    far, close = (
        MLPRegressor(6, n_networks=1, max_iter=10, random_state=0).fit(r, y) for r in (rows, near)
    )
    assert far.score(rows, y) == pytest.approx(close.score(near, y), abs=0.01)
    assert_allclose(far.predict(rows), far.predict(rows.astype(np.float64)), rtol=1e-5)
    assert_allclose(far.predict(rows[:1]), far.predict(rows)[:1], rtol=1e-5)


def test_a_column_that_never_varied_has_no_say():
    small = MLPRegressor(5, random_state=0).fit(np.c_[X, np.full(len(X), 0.3)], y)
    assert_array_equal(*(small.predict(np.c_[X, np.full(len(X), value)]) for value in (0.3, 99)))


def test_networks_and_shares_reproduce_the_mean_and_the_spread(fitted):
    each = np.array([network.forward(FRESH)[:, 0] for network in fitted.networks_])
    shares = fitted.shares_[:, 0]
    assert_allclose(shares @ each, fitted.predict(FRESH))
    assert_allclose(np.sqrt(shares @ (each - shares @ each) ** 2), fitted.spread(FRESH))
    assert fitted.spread(FRESH + 2).mean() > 5 * fitted.spread(FRESH).mean()
    assert len(MLPRegressor(n_networks=1, max_iter=20).fit(X, y).networks_) == 1


def test_weights_count_by_their_ratios_and_zero_drops_a_row():
    small = MLPRegressor(6, n_networks=1, random_state=0)
    spoiled = np.r_[X, X[:50] + 9], np.r_[y, -y[:50]], np.r_[np.full(200, 1e-7), np.zeros(50)]
    assert_array_equal(clone(small).fit(*spoiled).predict(X), small.fit(X, y).predict(X))
    twice = np.r_[X, X], np.repeat([0.0, 1], 200), np.repeat([1, 3], 200)
    assert_allclose(small.fit(*twice).predict(X), 0.75, atol=0.01)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_saved_model_predicts_the_same(tmp_path, dtype):
    estimator = MLPRegressor(max_iter=20, random_state=0).fit(X.astype(dtype), y)
    estimator.save(tmp_path / "model.json")
    assert_array_equal(etalonic.load(tmp_path / "model.json").predict(X), estimator.predict(X))


def test_partial_fit_keeps_a_fit_follows_a_change_and_survives_pickling(fitted):
    estimator = pickle.loads(pickle.dumps(fitted)).partial_fit(X, y)
    assert error(estimator) < 1.1 * error(fitted)
    copy = pickle.loads(pickle.dumps(estimator))
    for _ in range(30):
        estimator.partial_fit(X[:100], y[:100] + 1)
        copy.partial_fit(X[:100], y[:100] + 1)
    assert np.mean(estimator.predict(FRESH) - TRUTH) > 0.7
    assert_array_equal(copy.predict(X), estimator.predict(X))
    assert (estimator.model_.assess(X).status == Status.OK).all()


def test_partial_fit_finds_the_scale_of_a_stream_that_starts_with_one_row():
    rows, targets = make_friedman1(6000, 5, random_state=2)
    estimator = MLPRegressor(random_state=0)
    for part in np.split(np.arange(6000), [1, 2, *range(10, 6000, 30)]):
        estimator.partial_fit(1e4 * rows[part] + 1e6, targets[part])
    assert error(estimator, 1e4 * FRESH + 1e6) < TRUTH.std() / 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solver": "newton"}, "choose from lm, lbfgs, adam, sgd"),
        ({"activation": "threshold"}, "no slope"),
        ({"hidden_layer_sizes": (4, 0)}, "at least one unit"),
        ({"hidden_layer_sizes": (10**6, 10**6)}, "at most 2\\^27 weights"),
        ({"hidden_layer_sizes": 1000, "solver": "lm"}, "at most 4096 weights"),
        ({"max_iter": -1}, "max_iter cannot be -1"),
        ({"n_networks": 2.5}, "n_networks cannot be 2.5"),
        ({"alpha": np.nan}, "alpha must be finite"),
        ({"connections": np.ones((4, 3))}, "a row for each input"),
        ({"connections": np.full((5, 3), 0.5)}, "0 and 1"),
        ({"loss": "huber"}, "squared_error, poisson"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        MLPRegressor(**options).fit(X, y)


def test_a_missing_value_is_located():
    rows = X.copy()
    rows[17, 3] = np.nan
    with pytest.raises(InputError, match="row 17, column 3"):
        MLPRegressor().fit(rows, y)


def test_repeated_scans_of_each_specimen_do_not_make_it_worse_than_ridge():
    gaps = []
    for rng in map(np.random.default_rng, range(3)):
        specimens = rng.normal(size=(500, 10))
        results = specimens[:, :2].sum(1) + rng.normal(size=500)
        scans = specimens[:50].repeat(3, 0) + rng.normal(0, 0.05, (150, 10))
        ours, ridge = (
            e.fit(scans, results[:50].repeat(3)).score(specimens[50:], results[50:])
            for e in (MLPRegressor(random_state=0), RidgeCV())
        )
        gaps.append(ours - ridge)
    assert np.mean(gaps) > -0.03
