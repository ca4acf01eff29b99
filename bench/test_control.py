import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.preprocessing import scale

from etalonic import fuzzy, nn
from reference import kalman


def table(rows, columns):
    X, y = make_friedman1(rows, columns, noise=0.5, random_state=0)
    return scale(X), scale(y)


@pytest.mark.parametrize("contender", ["etalonic", "NumPy", "plain Python"])
def test_kalman(measure, contender):
    X, y = table(2000, 6)
    rows, targets = X[:100].tolist(), y[:100].tolist()
    same = {"law": "kalman", "hidden_layer_sizes": (5,), "drift": 0.01, "random_state": 0}
    call, share = {
        "etalonic": (lambda: nn.OnlineRegressor(**same).track(X, y), 1),
        "NumPy": (lambda: kalman.track_numpy(X, y, 100, 0.01), 1),
        "plain Python": (lambda: kalman.track(rows, targets, 100, 0.01), len(rows) / len(X)),
    }[contender]
    predicted = measure("Kalman-train 6-5-1 on 2,000 samples", contender, call, share)
    assert np.corrcoef(predicted[50:], y[50 : len(predicted)])[0, 1] > 0.5


@pytest.mark.parametrize("contender", ["etalonic", "anfis-toolbox"])
def test_neuro_fuzzy(measure, contender):
    X, y = table(300, 5)
    if contender == "etalonic":
        regressor = fuzzy.NeuroFuzzyRegressor(random_state=0)
    else:
        anfis = pytest.importorskip("anfis_toolbox")
        regressor = anfis.ANFISRegressor(n_mfs=2, epochs=30, random_state=0, verbose=False)
    measure("Fit neuro-fuzzy rules to 300×5", contender, lambda: regressor.fit(X, y))
    assert np.corrcoef(regressor.predict(X).ravel(), y)[0, 1] > 0.9
