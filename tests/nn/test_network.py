from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit

import etalonic
from etalonic.errors import InputError
from etalonic.nn import Network
from reference import perceptron as twin

OUTPUTS = ["identity", "exponential", "softmax", "logistic"]


def problem(sizes, rows, activation="tanh", output="identity", seed=0):
    rng = np.random.default_rng(seed)
    coefs = [rng.normal(size=shape) / np.sqrt(shape[0] + 2) for shape in pairwise(sizes)]
    network = Network(coefs, [rng.normal(size=n) / 3 for n in sizes[1:]], activation, output)
    y = rng.dirichlet(np.ones(sizes[-1]), rows)
    return network, rng.normal(size=(rows, sizes[0])), y, rng.uniform(0, 2, rows)


def lists(network):
    return [
        np.vstack(layer).tolist() for layer in zip(network.coefs, network.intercepts, strict=True)
    ]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    sizes=st.lists(st.sampled_from([1, 2, 3, 8, 10, 17, 27, 67]), min_size=2, max_size=4),
    rows=st.sampled_from([1, 3, 4, 17, 33, 70]),
    activation=st.sampled_from(["identity", "logistic", "tanh", "relu"]),
    output=st.sampled_from(OUTPUTS),
)
def test_forward_and_gradient_match_the_twin(tier, sizes, rows, activation, output):
    network, X, y, weights = problem(sizes, rows, activation, output)
    layers = lists(network)
    expected = [twin.forward(layers, row, activation, output)[-1] for row in X.tolist()]
    loss, slopes = twin.gradient(
        layers, X.tolist(), y.tolist(), weights.tolist(), activation, output
    )
    slopes = np.concatenate(slopes, axis=None)
    for dtype, tolerance in ((np.float64, 1e-12), (np.float32, 3e-5)):
        assert_allclose(network.forward(X.astype(dtype)), expected, tolerance, tolerance)
        ours = network.gradient(X.astype(dtype), y, weights)
        assert_allclose(ours[0], loss, tolerance, tolerance)
        assert_allclose(ours[1], slopes, tolerance, tolerance * rows)


@pytest.mark.parametrize("output", OUTPUTS)
def test_gradient_matches_finite_differences(output):
    network, *data = problem([4, 5, 3, 2], 9, output=output)
    moved = [
        [network.with_weights(network.weights + sign * step).gradient(*data)[0] for sign in (1, -1)]
        for step in 1e-6 * np.eye(len(network.weights))
    ]
    assert_allclose(network.gradient(*data)[1], np.dot(moved, [1, -1]) / 2e-6, atol=1e-7)


def test_jacobian_gives_the_gradient_of_the_squared_error(tier):
    network, X, y, _ = problem([5, 19, 1, 6, 3], 1)
    errors = (network.forward(X) - y)[0]
    assert_allclose(errors @ network.jacobian(X[0]), network.gradient(X, y)[1], atol=1e-14)


@pytest.mark.parametrize(("name", "function"), [("logistic", expit), ("tanh", np.tanh)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_activations_are_accurate_and_saturate(tier, name, function, dtype):
    x = np.r_[np.linspace(-40, 40, 8001), -1e30, 1e30].astype(dtype)[:, None]
    unit = Network([[[1]], [[1]]], [[0], [0]], name)
    assert_allclose(unit.forward(x), function(x.astype(float)), 0, 3 * np.finfo(dtype).eps)


def test_threshold_units_compute_exclusive_or_and_are_saved(tier, tmp_path):
    gates = Network([[[1, 1], [1, 1]], [[1], [-1]]], [[-1, -2], [0]], "threshold")
    gates.model.save(tmp_path / "xor.json")
    rows = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    assert etalonic.load(tmp_path / "xor.json").predict(rows).tolist() == [0, 1, 1, 0]
    assert [gates.forward([row]).item() for row in rows] == [0, 1, 1, 0]


def test_shapes_that_do_not_fit_are_refused():
    network, X, y, _ = problem([3, 4, 2], 5)
    with pytest.raises(InputError, match="row for each column"):
        Network([np.ones((3, 4)), np.ones((5, 1))], [np.ones(4), np.ones(1)])
    with pytest.raises(InputError, match="suit the inputs"):
        network.gradient(X[:, :2], y)
    with pytest.raises(InputError, match="same number of rows"):
        network.gradient(X, y[:3])
    with pytest.raises(InputError, match="the network has 26"):
        network.with_weights(np.ones(3))
