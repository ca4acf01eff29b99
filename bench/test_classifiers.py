"""The container classifiers beside scikit-learn's trees and plain Python."""

from functools import partial

import numpy as np
import pytest
from sklearn.datasets import load_digits, make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from etalonic import iei
from reference.stages import Learner

FORESTS = {
    "etalonic": partial(iei.ContainerForestClassifier, random_state=0),
    "RandomForest": partial(RandomForestClassifier, random_state=0),
    "ExtraTrees": partial(ExtraTreesClassifier, random_state=0),
}
TREES = {
    "etalonic": iei.ContainerTreeClassifier,
    "CART": partial(DecisionTreeClassifier, random_state=0),
}


def table(name):
    if name == "digits":
        return load_digits(return_X_y=True)
    return make_classification(20_000, 20, n_informative=10, n_classes=3, random_state=0)


@pytest.mark.parametrize(
    ("model", "name", "contender"),
    [("Forest of 100", "digits", contender) for contender in FORESTS]
    + [("Forest of 10", "20,000x20", contender) for contender in FORESTS]
    + [("Tree", name, contender) for name in ("digits", "20,000x20") for contender in TREES],
)
@pytest.mark.parametrize("work", ["fit", "predict 20,000 rows"])
def test_trees(measure, model, name, contender, work):
    X, y = table(name)
    estimator = (
        TREES[contender]() if model == "Tree" else FORESTS[contender](int(model.split()[-1]))
    )
    rows = np.random.default_rng(0).integers(len(X), size=20_000)
    call = (
        partial(estimator.fit, X, y)
        if work == "fit"
        else partial(estimator.fit(X, y).predict, X[rows])
    )
    measure(f"{model}, {name}: {work}", contender, call)
    assert estimator.score(X, y) > 0.85


@pytest.mark.parametrize("contender", ["etalonic", "plain Python"])
def test_stages(measure, contender):
    blocks = np.random.default_rng(0).normal(0, [[[1]], [[1.3]]], (2, 20, 30))
    grid = {
        "deltas": [0.5, 1, 1.5, 2],
        "levels": [0.3, 0.5, 0.7],
        "base": 0,
        "scale": [1] * 30,
        "criterion": "shannon",
    }

    def ours():
        return (
            iei.ContainerClassifier(**grid).fit(np.vstack(blocks), np.repeat([0, 1], 20)).criterion_
        )

    def plain():
        twin = Learner(blocks.tolist(), **grid)
        twin.run(["class_levels", "feature_levels", "feature_tolerances"])
        return twin.history[-1][1]

    found = measure(
        "Sweep and all stages, 2x20x30", contender, ours if contender == "etalonic" else plain
    )
    assert found == pytest.approx(ours())


def test_stages_at_the_classic_size(measure):
    X = np.vstack(np.random.default_rng(0).normal(0, [[[1]], [[1.05]]], (2, 100, 310)))
    fit = partial(iei.ContainerClassifier().fit, X, np.repeat([0, 1], 100))
    fitted = measure("Sweep and all stages from both bases, 2x100x310", "etalonic", fit)
    assert fitted.criterion_ > fitted.history_[0].criterion
