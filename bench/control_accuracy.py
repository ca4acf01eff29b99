"""Prints the figures of docs/online.md and docs/neuro-fuzzy.md: control_accuracy.py FOLDER

The folder's tables/ holds the public data sets that the pages name.
"""

import sys
from itertools import product
from pathlib import Path

import numpy as np
from anfis_toolbox import ANFISRegressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_diabetes
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from etalonic import fuzzy, nn
from perceptron_accuracy import published_splits, read, rmse, show
from reference.kalman import track_numpy


def split(table, columns=slice(-1)):
    return table[:, columns], table[:, -1]


def streams(tables):
    gas, co2 = read(tables / "gas-furnace.csv", ",", 1).astype(float).T
    fault1, fault4, normal = (
        read(tables / "tennessee_eastman" / f"{run}.dat").astype(float)
        for run in ("d01_te", "d04", "d00_te")
    )
    return {
        "Gas furnace": (np.c_[co2[3:-1], co2[2:-2], gas[1:-3], gas[:-4]], co2[4:]),
        "Mackey-Glass": split(read(tables / "mackey_glass.csv", ",", 1).astype(float)),
        "Reactor pressure, fault 1": (fault1[:-1, [0, 3, 6, 12, 15, 19]], fault1[1:, 6]),
        "Concrete, in file order": split(read(tables / "concrete.txt").astype(float)),
        "Stripper temperature, fault 4": (fault4[:-1, [10, 15, 17, 18, 49]], fault4[1:, 17]),
        "Compressor work, normal": (normal[:, [4, 6, 10, 12, 45]], normal[:, 19]),
        "Steam flow from 18 sensors, fault 1": (fault1[:, :18], fault1[:, 18]),
    }


def online(tables):
    for name, (X, y) in streams(tables).items():

        def error(predicted, y=y):
            return np.sqrt(np.mean((predicted - y)[50:] ** 2))

        grid = product((1, 10, 100), (0, 1e-4, 1e-2, 0.1, 1))
        tuned = min(error(track_numpy(scale(X), scale(y), *p) * y.std() + y.mean()) for p in grid)
        laws = [
            np.mean([error(nn.OnlineRegressor(law, random_state=k).track(X, y)) for k in range(10)])
            for law in ("pid", "kalman", "speed_gradient", "descent")
        ]
        show(name, [*laws, tuned, error(np.roll(y, 1))], "#.3g")


def neuro_fuzzy(tables):
    def table(name, columns=slice(-1)):
        return split(read(tables / f"{name}.txt").astype(float), columns)

    known = streams(tables)
    lagged, co2 = known["Gas furnace"]
    patients, progression = load_diabetes(return_X_y=True)
    sets = {
        "Gas furnace": (lagged[:, [3, 0]], co2),
        "Mackey-Glass": known["Mackey-Glass"],
        "Yacht": table("yacht"),
        "Power plant": table("power_plant"),
        "Concrete": table("concrete", [0, 1, 3, 4, 7]),
        "Energy": table("energy", [0, 2, 4, 5, 6]),
        "Red wine": table("red_wine", [1, 6, 9, 10]),
        "Diabetes": (patients[:, [2, 3, 6, 8]], progression),
    }
    anfis = ANFISRegressor(n_mfs=2, epochs=30, random_state=0, verbose=False)
    peer = TransformedTargetRegressor(
        make_pipeline(StandardScaler(), anfis), transformer=StandardScaler()
    )
    ours = fuzzy.NeuroFuzzyRegressor(random_state=0)
    for name, (X, y) in sets.items():
        rows, splits = len(y), published_splits(len(y), 2)
        errors = [rmse(e, X, y, splits) for e in (ours, peer, nn.MLPRegressor(random_state=0))]
        show(f"{name} | {rows:,}×{X.shape[1]} | {len(ours.fit(X, y).rules_)}", errors, "#.3g")


if __name__ == "__main__":
    online(Path(sys.argv[1]) / "tables")
    neuro_fuzzy(Path(sys.argv[1]) / "tables")
