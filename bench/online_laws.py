"""The 1-3-1 experiment on the four training laws: online_laws.py [PLOT.png].

A network with random weights learns a decaying target from a rising input. Both carry correlated
noise. Errors are those of each prediction, before its own sample is learned, from the clean target.
"""

import sys

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from scipy.signal import lfilter

from etalonic import nn
from etalonic.report.style import COLOURS, styled

STEP, SAMPLES = 0.005, 400  # seconds; two in all
TIME = STEP * np.arange(SAMPLES)
INPUT, TARGET = TIME / 2, np.exp(-2 * TIME)
BAND, STAY = 0.05, 20  # settled: within 5% of the first value for 0.1 s
TUNING_DRAWS, TRIALS, TEST_DRAWS = 60, 150, 500

SETTINGS = {
    "descent": ["learning_rate"],
    "speed_gradient": ["learning_rate", "derivative_gain"],
    "kalman": ["drift"],
    "pid": ["drift", "integral_gain", "derivative_gain"],
}


def noisy(signal, random):
    memory = np.exp(-STEP / random.uniform(0.01, 0.1))
    white = random.normal(size=SAMPLES + 100)
    noise = lfilter([np.sqrt(1 - memory**2)], [1, -memory], white)[100:]
    return signal + noise * np.sqrt(np.mean(signal**2)) / random.uniform(10, 30)


def draw(random):
    weights = random.normal(0, 0.5, 10)
    network = nn.Network([weights[None, :3], weights[3:6, None]], [weights[6:9], weights[9:]])
    return network.model, noisy(INPUT, random)[:, None], noisy(TARGET, random)


def errors(draws, options):
    runs = [
        nn.OnlineRegressor(start=start, random_state=0, **options).track(X, y)
        for start, X, y in draws
    ]
    return np.array(runs) - TARGET


def steady_rmse(runs):
    """For each draw, after the first tenth."""
    return np.sqrt(np.mean(runs[:, SAMPLES // 10 :] ** 2, axis=1))


def settling(runs):
    inside = np.lib.stride_tricks.sliding_window_view(np.abs(runs) < BAND, STAY, axis=1).all(axis=2)
    return STEP * np.where(inside.any(axis=1), inside.argmax(axis=1), SAMPLES)


def tuned(law, smooth, draws):
    """The best of the same number of random settings for every law."""
    random, trials = np.random.default_rng(1), []
    for _ in range(TRIALS):
        values = {
            "learning_rate": 10 ** random.uniform(-2, 0.3),
            "drift": 10 ** random.uniform(-6, 1),
            "integral_gain": random.uniform(0, 2),
            "derivative_gain": random.uniform(-1, 1),
            "smoothing": 10 ** random.uniform(0, 1.7),
        }
        trials.append({name: values[name] for name in SETTINGS[law] + ["smoothing"] * smooth})
    return min(trials, key=lambda trial: steady_rmse(errors(draws, {"law": law, **trial})).mean())


@styled
def plot(results):
    figure = Figure(figsize=(8, 3))
    spread, bias = figure.subplots(1, 2)
    for law, colour in zip(SETTINGS, COLOURS, strict=False):
        for variant, style, label in (("tuned", "-", law), ("smoothed", "--", None)):
            runs, line = results[law, variant], {"color": colour, "ls": style, "lw": 1}
            spread.loglog(TIME + STEP, np.sqrt(np.mean(runs**2, axis=0)), label=label, **line)
            bias.plot(TIME[SAMPLES // 10 :], runs.mean(axis=0)[SAMPLES // 10 :], **line)
    spread.set(xlabel="time, s", title="RMS error over the draws")
    bias.set(xlabel="time, s", title="Mean error (dashed: with smoothing)")
    spread.legend()
    return figure


if __name__ == "__main__":
    random = np.random.default_rng(0)
    tuning, test = ([draw(random) for _ in range(n)] for n in (TUNING_DRAWS, TEST_DRAWS))
    results = {}
    for law in SETTINGS:
        variants = {
            "untuned": {},
            "tuned": tuned(law, False, tuning),
            "smoothed": tuned(law, True, tuning),
        }
        for variant, options in variants.items():
            runs = results[law, variant] = errors(test, {"law": law, **options})
            print(
                f"{law:15}{variant:9} bias {runs[:, SAMPLES // 10 :].mean():+.4f}",
                f"RMSE {steady_rmse(runs).mean():.4f} settling {np.median(settling(runs)):.3f} s",
                {name: float(f"{value:.2g}") for name, value in options.items()},
            )
    for variant in ("untuned", "tuned", "smoothed"):
        pid, kalman = (steady_rmse(results[law, variant]) for law in ("pid", "kalman"))
        gaps = (pid - kalman) / kalman.mean()
        margin = 1.96 * gaps.std() / np.sqrt(TEST_DRAWS)
        print(f"{variant}: PID's RMSE against Kalman's {gaps.mean():+.1%} ± {margin:.1%}")
    if len(sys.argv) > 1:
        plot(results).savefig(sys.argv[1], dpi=90)
        Image.open(sys.argv[1]).convert("RGB").quantize(48).save(sys.argv[1], optimize=True)
