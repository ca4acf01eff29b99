"""A small model of every kind and shape of answer, each with rows (or tiles) to try it on."""

from functools import cache

import numpy as np
import pandas as pd

from etalonic import fuzzy, iei, nn
from etalonic.model import Feature, Steps

GRADES = np.array(["top", "first", "второй"])


def table(rows=90):
    rng = np.random.default_rng(0)
    classes = np.arange(rows) % 3
    X = rng.normal(size=(rows, 4)) + 2 * np.eye(4)[classes]
    return X.round(2), classes


def stream():
    """Two readings and a result for each sample, with gaps and repeated results."""
    samples = np.random.default_rng(0).normal(size=(200, 3)).cumsum(0).round(3)
    samples[:, 2] = np.repeat(samples[::2, 0] - samples[::2, 1], 2).round(3)
    samples[::9, 2] = samples[120, 0] = np.nan
    return samples


def small_network(estimator):
    return estimator(hidden_layer_sizes=(3,), n_networks=2, max_iter=20, random_state=0)


def containers():
    X, classes = table()
    fitted = iei.ContainerClassifier().fit(X, classes).model_
    return fitted.with_outputs(unknown_below=0), X


def tree():
    X, classes = table()
    X[::7, 1] = np.nan
    return iei.ContainerTreeClassifier().fit(X, classes > 0).model_, X


def forest_with_steps():
    X, classes = table()
    frame = pd.DataFrame(X, columns=list("abcd")).assign(mill=np.where(classes, "east", "west"))
    frame.loc[::5, "a"] = np.nan
    learned = Steps.learn(frame)
    extra = Feature(1, range=(-np.inf, 1.0), name="low b"), Feature(2, offset=1.0, scale=2.0)
    steps = Steps(learned.inputs, (*learned.features, *extra))
    forest = iei.ContainerForestClassifier(n_estimators=3, random_state=0)
    fitted = forest.fit(steps.transform(frame), GRADES[classes]).model_.with_steps(steps)
    return fitted.with_outputs(target="grade").with_metadata({"plant": "1"}), steps.encode(frame)


def tiles():
    classes = np.arange(20) % 2
    noise = np.random.default_rng(0).normal(size=(20, 4, 4))
    pixels = (100 + noise * (3 + 20 * classes[:, None, None])).astype(np.uint8)
    encoder = iei.TileEncoder(ignore_rotation=True)
    features = encoder.fit_transform(pixels)
    forest = iei.ContainerForestClassifier(n_estimators=2, random_state=0).fit(features, classes)
    centres = np.array([features[classes == k].mean(0) for k in (0, 1)]).round(2)
    familiar = centres, np.full_like(centres, 5), [1.0, 1.0]
    return forest.model_.with_tiles(encoder.settings_, familiar), pixels


def network_quantities():
    X, _ = table()
    targets = np.column_stack([X[:, 0] * X[:, 1], X[:, 2]])
    return small_network(nn.MLPRegressor).fit(X.astype(np.float32), targets).model_, X


def network_classes():
    X, classes = table()
    return small_network(nn.MLPClassifier).fit(X, GRADES[classes]).model_, X


def network_labels():
    X, _ = table()
    return small_network(nn.MLPClassifier).fit(X, (X[:, :2] > 1).astype(int)).model_, X


def mixture():
    X, _ = table()
    return fuzzy.NeuroFuzzyRegressor(random_state=0).fit(X, np.abs(X[:, 0] - 1)).model_, X


def learner():
    samples = stream()[:60]
    options = {"hidden_layer_sizes": (1,), "lags": 1, "past_results": 1, "delay": 2}
    regressor = nn.OnlineRegressor(random_state=0, **options)
    return regressor.partial_fit(samples[:, :2], samples[:, 2]).model_, samples


MAKERS = (containers, tree, forest_with_steps, tiles)
MAKERS += (network_quantities, network_classes, network_labels, mixture, learner)
KINDS = [make.__name__ for make in MAKERS]


@cache
def fitted(kind):
    """The model, and a few samples that include an odd one and a missing reading."""
    model, X = MAKERS[KINDS.index(kind)]()
    X = X[:12].astype(np.float64)
    X[1] += 100
    X[2].flat[0] = np.nan
    return model, X
