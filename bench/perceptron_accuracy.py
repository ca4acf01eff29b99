"""Prints the accuracy figures of docs/perceptrons.md: python bench/perceptron_accuracy.py FOLDER

The folder's tables/ holds the public data sets that the page names.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn import datasets, neural_network
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etalonic import nn

RIDGE = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 29)))


def read(path, delimiter=None, skip=0):
    lines = path.read_text().replace('"', "").strip().splitlines()
    return np.loadtxt(lines, str, delimiter=delimiter, skiprows=skip)


def rmse(estimator, X, y, splits):
    return -cross_val_score(
        estimator, X, y, cv=splits, scoring="neg_root_mean_squared_error"
    ).mean()


def published_splits(rows, count):
    """The 90/10 splits of Gal's benchmark."""
    random = np.random.RandomState(1)
    return [np.split(random.choice(rows, rows, False), [round(0.9 * rows)]) for _ in range(count)]


def show(name, figures, digits):
    print(f"| {name} | {' | '.join(f'{figure:{digits}}' for figure in figures)} |", flush=True)


def regression(tables):
    peer = make_pipeline(StandardScaler(), neural_network.MLPRegressor(random_state=0))
    peer = TransformedTargetRegressor(peer, transformer=StandardScaler())
    for name in ("concrete", "energy", "yacht", "red_wine", "power_plant"):
        table = read(tables / f"{name}.txt").astype(float)
        splits = published_splits(len(table), 20)
        estimators = nn.MLPRegressor(random_state=0), peer, RIDGE
        show(name, [rmse(e, table[:, :-1], table[:, -1], splits) for e in estimators], "#.3g")


def classification(tables):
    bundled = ("iris", "wine", "breast_cancer", "digits")
    sets = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in bundled}
    for name in ("wheat-seeds", "glass", "sonar", "flours"):
        table = read(tables / f"{name}.csv", ",", skip=int(name == "flours"))
        sets[name] = table[:, :-1].astype(float), table[:, -1]
    steel = read(tables / "Faults.NNA").astype(float)
    sets["steel faults"] = steel[:, :27], steel[:, 27:].argmax(1)
    peer = make_pipeline(StandardScaler(), neural_network.MLPClassifier(random_state=0))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for name, data in sets.items():
        estimators = nn.MLPClassifier(random_state=0), peer
        show(name, [100 * cross_val_score(e, *data, cv=folds).mean() for e in estimators], ".1f")


def linear_tables():
    """Where ridge regression is the right model: the mean and the worst ratio to its error."""
    for rows, columns, noise in (
        (30, 5, 0.1),
        (30, 5, 1),
        (60, 20, 1),
        (100, 1000, 0.5),
        (500, 30, 2),
    ):
        ratios = []
        for rng in map(np.random.default_rng, range(20)):
            X = rng.normal(size=(rows + 1000, columns)) + rng.normal(size=(rows + 1000, 1))
            signal = X @ rng.normal(size=columns)
            y = signal / signal.std() + noise * rng.normal(size=len(X))
            split = [np.split(np.arange(len(X)), [rows])]
            ratios.append(
                rmse(nn.MLPRegressor(random_state=0), X, y, split) / rmse(RIDGE, X, y, split)
            )
        show(f"{rows} × {columns}, noise {noise}", [np.mean(ratios), max(ratios)], ".2f")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    regression(Path(sys.argv[1]) / "tables")
    classification(Path(sys.argv[1]) / "tables")
    linear_tables()
