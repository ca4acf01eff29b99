"""Ten million samples with upsets between calm stretches, and the errors after each."""

import numpy as np

from etalonic import nn

CALM, UPSET, NOISE = 50_000, 50_000, 0.05
random = np.random.default_rng(0)


def plant(rows):
    X = random.normal(size=(rows, 3))
    return X, np.tanh(2 * X[:, 0]) + X[:, 1] * X[:, 2] / 2 + random.normal(0, NOISE, rows)


UPSETS = {
    "Everything flat": lambda X, y: (0 * X + X[0], 0 * y + y[0]),
    "Result stuck": lambda X, y: (X, 0 * y),
    "Spikes of 1e12": lambda X, y: (X * (1 + 1e12 * (X > 3.5)), y * (1 + 1e12 * (y > 3))),
    "Result shifted by 1000": lambda X, y: (X, y + 1000),
    "Inputs shifted by 100": lambda X, y: (X + 100, y),
}

if __name__ == "__main__":
    learner, after = nn.OnlineRegressor(random_state=0), {name: [] for name in UPSETS}
    for _ in range(10_000_000 // (CALM + UPSET) // len(UPSETS)):
        for name, upset in UPSETS.items():
            assert np.isfinite(learner.track(*upset(*plant(UPSET)))).all()
            X, y = plant(CALM)
            errors = (learner.track(X, y) - y).reshape(-1, 1000)
            after[name].append(np.sqrt(np.mean(errors**2, axis=1)) / NOISE)
    print("RMSE over the noise in the 1st, 3rd and 50th thousand samples after: median (worst)")
    for name, runs in after.items():
        spans = np.array(runs)[:, [0, 2, -1]].T
        print(f"{name:24}", *(f"{np.median(span):.3g} ({span.max():.3g})" for span in spans))
