import inspect

import pytest
from sklearn import neural_network
from sklearn.utils.estimator_checks import parametrize_with_checks

from etalonic import nn


def exempt(estimator):
    checks = (f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse"))
    return dict.fromkeys(checks, "the fit is randomised")


@parametrize_with_checks(
    [nn.MLPRegressor(max_iter=15), nn.MLPClassifier(max_iter=40)], expected_failed_checks=exempt
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["MLPRegressor", "MLPClassifier"])
def test_every_parameter_of_scikit_learn_is_taken(name):
    theirs, ours = (inspect.signature(getattr(m, name)).parameters for m in (neural_network, nn))
    assert set(theirs) <= set(ours)
