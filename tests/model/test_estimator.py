import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.utils.class_weight import compute_sample_weight

from etalonic import InputError, iei, load, nn
from etalonic.model.estimator import sample_weights, seed_of
from fitted_models import GRADES, small_network, table


def test_names_and_ranges_reach_the_file(tmp_path):
    X, classes = table()
    frame, grades = pd.DataFrame(X, columns=list("abcd")), pd.Series(GRADES[classes], name="grade")
    tree = iei.ContainerTreeClassifier().fit(frame, grades)
    tree.save(tmp_path / "tree.json")
    model = load(tmp_path / "tree.json")
    assert model.target == "grade"
    assert [(i.name, i.low, i.high) for i in model.inputs] == list(
        zip("abcd", X.min(0), X.max(0), strict=True)
    )
    assert_array_equal(model.predict(frame[list("dcba")]), tree.predict(frame))


def test_target_columns_name_the_outputs():
    X, _ = table()
    targets = pd.DataFrame(X[:, :2], columns=["ash", "gluten"])
    model = small_network(nn.MLPRegressor).fit(X, targets).model_
    assert model.outputs.tolist() == ["ash", "gluten"]


def test_an_unfitted_estimator_saves_nothing(tmp_path):
    with pytest.raises(NotFittedError):
        nn.MLPRegressor().save(tmp_path / "network.json")
    assert list(tmp_path.iterdir()) == []


def test_a_failed_refit_leaves_no_model_to_mislabel():
    X, classes = table()
    tree = iei.ContainerTreeClassifier().fit(X, classes)
    with pytest.raises(InputError, match="n_jobs must be a number of threads"):
        tree.set_params(n_jobs=1.5).fit(X, GRADES[classes])
    with pytest.raises(NotFittedError):
        tree.predict(X)


@pytest.mark.parametrize("class_weight", ["balanced", {"a": 3}])
def test_class_weights_agree_with_scikit_learn(class_weight):
    y, tree = np.array(list("aaabbc")), iei.ContainerTreeClassifier(class_weight=class_weight)
    assert_allclose(
        tree._weights(None, tree._learn_classes(y)), compute_sample_weight(class_weight, y)
    )


@pytest.mark.parametrize(
    ("weights", "message"), [([1], "2 rows"), ([1, -1], "negative"), ([0, 0], "above zero")]
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=message):
        sample_weights(weights, 2)


@pytest.mark.parametrize("state", [int, np.random.RandomState, np.random.default_rng])
def test_a_random_state_fixes_the_seed(state):
    assert seed_of(state(1)) == seed_of(state(1)) != seed_of(state(2))
