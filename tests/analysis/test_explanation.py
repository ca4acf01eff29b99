import numpy as np
import pandas as pd
import pytest

from etalonic import InputError, iei, nn
from etalonic.analysis import explain
from etalonic.model import Feature, Input, Steps

RANDOM = np.random.default_rng(0)
X = pd.DataFrame(RANDOM.uniform(-1, 1, (400, 4)), columns=["idle", "weak", "strong", "curved"])
X["strong"] *= 1000  # the order must not depend on units


def network():
    return nn.MLPRegressor(hidden_layer_sizes=(8,), n_networks=1, random_state=0)


@pytest.fixture(scope="module")
def planted():
    return network().fit(X, (0.004 * X.strong + 4 * X.curved**2 - X.weak).rename("y"))


def test_a_planted_model_is_recovered(planted):
    found = explain(planted, X, base={"curved": 0.5})
    table = found.to_frame().set_index("factor")
    assert list(table.index) == ["strong", "curved", "weak", "idle"]
    variances = np.array([16 / 3, 16 * 4 / 45, 1 / 3, 0])
    np.testing.assert_allclose(table.fall, 100 * variances / variances.sum(), atol=4)
    np.testing.assert_allclose(table.sensitivity * [1000, 1, 1, 1], [4, 4, -1, 0], atol=0.1)
    np.testing.assert_allclose(table.probe, [8, 0, -2, 0], atol=0.3)
    np.testing.assert_allclose(table.swing, [8, 4, 2, 0], atol=0.2)
    assert found.additive_r_squared[0] > 0.999
    assert found.at_base == pytest.approx(planted.predict(pd.DataFrame([found.base])))


def test_interaction_shows_in_the_additive_fit():
    found = explain(network().fit(X, X.weak * X.curved), X)
    assert found.additive_r_squared[0] < 0.1


def test_too_few_rows_give_no_falls(planted):
    assert np.isnan(explain(planted, X[:8]).falls).all()


def test_classes_categories_and_empty_cells():
    table = X.assign(mill=RANDOM.choice(["east", "west"], len(X)))
    y = np.where(table.strong / 1000 + 0.6 * (table.mill == "east") > 0.3, "good", "poor")
    table.loc[3, ["weak", "mill"]] = None
    steps = Steps.learn(table)
    forest = iei.ContainerForestClassifier(30, random_state=0).fit(steps.transform(table), y)
    found = explain(forest.model_.with_steps(steps), table, {"strong": 0})
    assert found.to_frame().factor[:2].tolist() == ["strong", "mill"]
    mill = found.curves[-1]
    assert mill.values == ["east", "west"]
    assert mill.responses.argmax(axis=1).tolist() == [0, 1]


def test_a_model_with_lags_is_explained_in_its_steady_state():
    steps = Steps([Input("weak")], [Feature(0), Feature(0, lag=2, impute=0.0)])
    features = steps.transform(X)
    model = network().fit(features, features @ [1, 2]).model_.with_steps(steps)
    assert explain(model, X).sensitivities[0, 0] == pytest.approx(3, abs=0.05)


@pytest.mark.parametrize("base", [{"other": 1}, {"weak": "high"}, {"weak": np.nan}])
def test_bad_base(planted, base):
    with pytest.raises(InputError, match=next(iter(base))):
        explain(planted, X, base)
