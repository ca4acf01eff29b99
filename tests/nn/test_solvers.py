"""The four solvers, against scikit-learn, the twin and closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, neural_network
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from etalonic import nn
from etalonic.errors import InputError
from reference import perceptron as twin

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SOLVERS = ["lm", "lbfgs", "adam", "sgd"]
rng = np.random.default_rng(0)
X = scale(rng.normal(size=(150, 4)))
y = scale(np.sin(X[:, 0]) + X[:, 1] * X[:, 2] / 2 + rng.normal(size=150) / 20)


def untrained(**options):
    """An estimator whose next fit goes on from its random start."""
    barely = nn.MLPRegressor((7, 5), "tanh", solver="lbfgs", tol=1e9, random_state=0).fit(X, y)
    return barely.set_params(warm_start=True, shuffle=False, batch_size=32, tol=0, **options)


@pytest.mark.parametrize(
    "options",
    [{"solver": "adam"}, {"solver": "sgd"}, {"solver": "sgd", "nesterovs_momentum": False}],
)
def test_descent_takes_the_steps_of_scikit_learn(tier, options):
    options = options | {"alpha": 0.1, "max_iter": 3, "learning_rate_init": 0.01}
    ours = untrained(**options)
    theirs = neural_network.MLPRegressor(
        hidden_layer_sizes=(7, 5),
        activation="tanh",
        warm_start=True,
        shuffle=False,
        batch_size=32,
        **options,
    ).fit(X, y)
    theirs.coefs_ = [layer.copy() for layer in ours.coefs_]
    theirs.intercepts_ = [layer.copy() for layer in ours.intercepts_]
    assert_allclose(ours.fit(X, y).predict(X), theirs.fit(X, y).predict(X), atol=1e-10)


def test_adam_takes_the_steps_of_the_twin():
    ours = untrained(solver="adam", alpha=0, max_iter=1, learning_rate_init=1e-3)
    layers = [np.vstack(pair).tolist() for pair in zip(ours.coefs_, ours.intercepts_, strict=True)]
    twin.adam(layers, X.tolist(), y[:, None].tolist(), "tanh", batch_size=32)
    assert_allclose(ours.fit(X, y).networks_[0].weights, np.concatenate(layers, None), atol=1e-12)


@pytest.mark.parametrize("solver", ["lm", "lbfgs"])
def test_without_hidden_layers_they_find_the_linear_models(tier, solver):
    exact = {"hidden_layer_sizes": (), "solver": solver, "alpha": 3.0, "tol": 1e-10}
    wide, counts, classes = (
        scale(np.c_[X, X**2, X**3].repeat(4, 1)),
        np.exp(y).round(),
        np.digitize(y, [-0.5, 0.5]),
    )
    ridge = linear_model.Ridge(3).fit(wide, y)
    assert_allclose(
        nn.MLPRegressor(**exact).fit(wide, y).predict(wide), ridge.predict(wide), atol=1e-5
    )
    logistic = linear_model.LogisticRegression(C=1 / 3, tol=1e-10).fit(X, classes)
    ours = nn.MLPClassifier(**exact).fit(X, classes)
    assert_allclose(ours.predict_proba(X), logistic.predict_proba(X), atol=1e-5)
    poisson = linear_model.PoissonRegressor(alpha=0, tol=1e-10).fit(X, counts)
    ours = nn.MLPRegressor(**exact | {"alpha": 0}, loss="poisson").fit(X, counts)
    assert_allclose(ours.predict(X), poisson.predict(X), rtol=1e-5)
    assert_allclose(ours.networks_[0].forward(X)[:, 0], ours.predict(X))


def test_the_evidence_settles_where_bayesian_ridge_does():
    inputs = scale(np.random.default_rng(1).normal(size=(60, 25)))
    noisy = inputs[:, :5].sum(1) + 3 * np.random.default_rng(2).normal(size=60)
    ours = nn.MLPRegressor((), solver="lm", random_state=0).fit(inputs, noisy)
    bayesian = linear_model.BayesianRidge(tol=1e-9).fit(inputs, noisy)
    assert_allclose(ours.coefs_[0][:, 0], bayesian.coef_, atol=2e-3)


def test_the_evidence_silences_an_input_of_no_use():
    fitted = nn.MLPRegressor(8, solver="lm", random_state=0).fit(X, y)
    strength = np.linalg.norm(fitted.coefs_[0], axis=1)
    assert strength[3] < 0.1 * strength[:3].min()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("solver", SOLVERS)
def test_cut_connections_stay_cut_while_the_rest_learn(tier, solver, dtype):
    mask = np.repeat([[1, 0], [0, 1], [0, 1], [0, 0]], 5, axis=1)
    fitted = nn.MLPRegressor(
        activation="tanh",
        solver=solver,
        connections=mask,
        batch_size=16,
        learning_rate_init=0.02,
        random_state=0,
    ).fit(X.astype(dtype), y)
    assert fitted.score(X, y) > 0.93
    assert_array_equal(fitted.partial_fit(X, y).coefs_[0] != 0, mask)


@pytest.mark.parametrize("solver", SOLVERS)
def test_early_stopping_keeps_the_best_weights(solver):
    noise = np.random.default_rng(3).normal(size=len(y))
    options = {"solver": solver, "early_stopping": True, "alpha": 0, "random_state": 0}
    stopped = nn.MLPRegressor(20, learning_rate_init=0.03, **options).fit(X, noise)
    assert stopped.stop_reason_ == "validation"
    best = int(np.argmax(stopped.validation_scores_)) + 1
    assert best < stopped.n_iter_
    shorter = nn.MLPRegressor(20, learning_rate_init=0.03, max_iter=best, **options).fit(X, noise)
    assert_array_equal(stopped.predict(X), shorter.predict(X))


def test_schedules_change_how_long_and_how_far_sgd_goes():
    def fitted(schedule):
        options = {"solver": "sgd", "learning_rate_init": 0.05, "tol": 1e-3, "random_state": 0}
        return nn.MLPRegressor(8, learning_rate=schedule, max_iter=600, **options).fit(X, y)

    constant = fitted("constant")
    assert constant.stop_reason_ == "converged"
    assert constant.n_iter_ < fitted("adaptive").n_iter_ < fitted("cosine").n_iter_ == 600
    assert fitted("invscaling").loss_ > 2 * constant.loss_


def test_an_unfinished_fit_warns_and_a_diverging_one_fails():
    with pytest.warns(ConvergenceWarning):
        nn.MLPRegressor(solver="adam", max_iter=2).fit(X, y)
    with pytest.raises(InputError, match="diverged"):
        nn.MLPRegressor(activation="identity", solver="sgd", learning_rate_init=1e3).fit(X, y)
