import pickle
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import make_smoothing_spline
from sklearn.utils.estimator_checks import parametrize_with_checks

from etalonic import InputError, load
from etalonic.iei import ContainerTreeClassifier
from etalonic.nn import MLPClassifier, MLPRegressor, OnlineRegressor

LAWS = ["descent", "speed_gradient", "kalman", "pid"]


def plant(rows, seed=0, noise=0.05):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 3))
    return X, np.tanh(2 * X[:, 0]) + 0.5 * X[:, 1] * X[:, 2] + rng.normal(0, noise, rows)


def track(X, y, **options):
    return OnlineRegressor(random_state=0, **options).track(X, y)


def rmse(errors):
    return np.sqrt(np.mean(np.square(errors)))


@parametrize_with_checks([OnlineRegressor()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("law", LAWS)
def test_each_law_learns(law, tier):
    X, y = plant(4000)
    limit = 0.1 if law in ("kalman", "pid") else 0.35
    assert rmse((track(X, y, law=law) - y)[-1000:]) < limit


def test_units_do_not_matter():
    X, y = plant(100)
    scaled = track(X * [1e-9, 1, 1e9] + [0, 1e3, 0], 1e6 * y + 7e8)
    np.testing.assert_allclose((scaled[1:] - 7e8) / 1e6, track(X, y)[1:], atol=1e-5)


@pytest.mark.parametrize("options", [{}, {"smoothing": 3}, {"past_results": 2, "lags": 1}])
def test_no_prediction_sees_its_result_or_a_later_row(options):
    X, y = plant(300)
    whole = track(X, y, **options)
    for end in (1, 5, 40, 299):
        altered = track(X[:end], np.r_[y[: end - 1], 99.0], **options)
        np.testing.assert_array_equal(altered, whole[:end])


@pytest.mark.parametrize("law", LAWS)
def test_pieces_files_and_pickles_change_nothing(law, tier, tmp_path):
    X, y = plant(1500)
    y[np.random.default_rng(1).random(len(y)) < 0.2] = np.nan
    X[100, 1] = np.nan
    options = {"law": law, "smoothing": 0.5, "lags": 1, "past_results": 2, "delay": 3, "held": True}
    regressor, pieces = OnlineRegressor(random_state=0, **options), []
    for first, end in pairwise([0, 1, 2, 7, 102, 1200, 1500]):
        pieces.append(regressor.track(X[first:end], y[first:end]))
        regressor.save(tmp_path / "learner.json")
        regressor = pickle.loads(pickle.dumps(OnlineRegressor.resume(tmp_path / "learner.json")))
    np.testing.assert_array_equal(np.concatenate(pieces), track(X, y, **options))
    assert (regressor.law, regressor.delay) == (law, 3)


def test_single_updates_equal_one_call():
    X, y = plant(60)
    arrays, dicts = OnlineRegressor(random_state=0), OnlineRegressor(random_state=0)
    expected = list(track(X, y))
    assert [arrays.update(x, result) for x, result in zip(X, y, strict=True)] == expected
    named = [dict(zip("abc", x, strict=True)) for x in X]
    assert [dicts.update(x, result) for x, result in zip(named, y, strict=True)] == expected
    assert dicts.update({"c": 3, "a": 1, "b": 2}) == arrays.update([1, 2, 3])


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e300])
def test_gaps_teach_nothing(bad):
    X, y = plant(200)
    expected = track(X[::2], y[::2])
    no_results, no_readings = y.copy(), X.copy()
    no_results[1::2], no_readings[1::2, 1] = bad, bad
    predicted = track(X, no_results)
    assert np.isfinite(predicted).all()
    np.testing.assert_array_equal(predicted[::2], expected)
    predicted = track(no_readings, y)
    assert np.isnan(predicted[1::2]).all()
    np.testing.assert_array_equal(predicted[::2], expected)


def test_a_result_one_row_late_is_as_good_as_one_on_time():
    X, y = plant(200)
    late = track(X, np.r_[np.nan, y[:-1]], delay=1, past_results=2)
    np.testing.assert_array_equal(late, track(X, y, past_results=2))


def test_late_results_are_paired_with_their_own_inputs():
    X, y = plant(300)
    late = OnlineRegressor(delay=7, random_state=0).partial_fit(X, np.r_[[np.nan] * 7, y[:-7]])
    timely = OnlineRegressor(random_state=0).fit(X[:-7], y[:-7])
    np.testing.assert_array_equal(late.predict(X), timely.predict(X))


def test_a_held_result_is_learned_once():
    X, y = plant(500)
    rare = np.where(np.arange(500) % 5 == 0, y, np.nan)
    np.testing.assert_array_equal(track(X, np.repeat(y[::5], 5), held=True), track(X, rare))


def test_the_saved_model_predicts_what_the_learner_would(tmp_path):
    X, y = plant(200)
    frame = pd.DataFrame(X, columns=list("abc")).assign(line=["old", "new"] * 100, stuck=5.0)
    regressor = OnlineRegressor(lags=1, past_results=2, random_state=0)
    regressor.track(frame[:150], pd.Series(y[:150], name="ash"))
    regressor.save(tmp_path / "learner.json")
    frozen = load(tmp_path / "learner.json").assess(frame.assign(ash=y)).answers
    assert frozen[150] == pytest.approx(regressor.track(frame[150:151], [np.nan])[0], rel=1e-12)


@pytest.mark.parametrize("options", [{}, {"hidden_layer_sizes": (5,)}])
def test_it_starts_from_trained_networks_and_follows_a_drift(options):
    trained = MLPRegressor(random_state=0, n_networks=1, **options).fit(*plant(300))
    X, y = plant(600, seed=1)
    y += np.linspace(0, 3, len(y))
    predicted = track(X, y, start=trained.model_)
    assert predicted[0] == pytest.approx(trained.predict(X[:1])[0], abs=1e-5)
    assert rmse(predicted - y) < 0.15 * rmse(trained.predict(X) - y)


def linear_start(inputs):
    """A linear model whose scaling is none, so that an oracle can follow its weights."""
    X = np.vstack([np.eye(inputs), -np.eye(inputs)]) * np.sqrt(inputs)
    trained = MLPRegressor(hidden_layer_sizes=(), n_networks=1, random_state=0)
    trained.fit(X, np.repeat([1.0, -1.0], inputs))
    return trained.model_, np.r_[trained.coefs_[0].ravel(), trained.intercepts_[0]]


@pytest.mark.parametrize("inputs", [1, 7, 8, 21])
@pytest.mark.parametrize(
    "options",
    [
        {"law": "descent", "learning_rate": 0.4},
        {"law": "speed_gradient", "learning_rate": 0.4, "derivative_gain": 0.3},
        {"law": "kalman", "drift": 0.01},
        {"law": "pid", "drift": 0.01, "integral_gain": 0.5, "derivative_gain": 0.2},
    ],
    ids=LAWS,
)
def test_laws_follow_their_equations(options, inputs, tier):
    start, weights = linear_start(inputs)
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, inputs)), rng.normal(size=80)
    covariance, drift = np.eye(inputs + 1), np.diag([1] * inputs + [3]) * options.get("drift", 0)
    previous = integral = 0
    expected = []
    for h, result in zip(np.c_[X, np.ones(len(X))], y, strict=True):
        expected.append(h @ weights)
        gain = covariance @ h / (1 + h @ covariance @ h)
        step = options.get("learning_rate", 1) * gain * (result - h @ weights)
        weights = weights + step + options.get("integral_gain", 0) * integral
        weights += options.get("derivative_gain", 0) * (step - previous)
        previous, integral = step, 0.4 * integral + 0.6 * step
        if "drift" in options:
            covariance += drift - np.outer(gain, h @ covariance)
    np.testing.assert_allclose(track(X, y, start=start, **options), expected, atol=1e-9)


@pytest.mark.parametrize("width", [0.7, 5.0])
def test_smoothing_is_scipys_spline_through_the_results_so_far(width):
    X, y = plant(60)
    times = np.sort(np.random.default_rng(0).choice(60, 40, replace=False))
    raw, smooth = np.full((2, 60), np.nan)
    raw[times] = y[times]
    for count, time in enumerate(times[4:], 5):
        spline = make_smoothing_spline(times[:count], y[times[:count]], lam=width**4)
        smooth[time] = spline(time)
    X[: times[4]] = np.nan  # SciPy needs five points, so nothing is learned before
    np.testing.assert_allclose(track(X, raw, smoothing=width), track(X, smooth), atol=1e-6)


UPSETS = {
    "flat": lambda X, y: (X[[0] * len(X)], y[[0] * len(y)]),
    "quiet": lambda X, y: (X * 1e-5, y * 1e-5),
    "stuck result": lambda X, y: (X, 0 * y),
    "spikes": lambda X, y: (X * (1 + 1e12 * (X > 3)), y * (1 + 1e12 * (y > 2.5))),
    "burst": lambda X, y: (X[:100] * 1e30, y[:100] * 1e30),
    "sentinel": lambda X, y: (np.c_[X[:200, :2], [-9999] * 200], y[:200]),
    "level shift": lambda X, y: (X + 100, y + 1000),
}


@pytest.mark.parametrize("upset", UPSETS)
def test_it_recovers(upset):
    regressor = OnlineRegressor(random_state=0).partial_fit(*plant(3000))
    assert np.isfinite(regressor.track(*UPSETS[upset](*plant(8000, seed=1)))).all()
    X, y = plant(12_000, seed=2)
    assert rmse((regressor.track(X, y) - y)[-2000:]) < 0.12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"law": "adam"}, "law is 'adam'"),
        ({"delay": -1}, "delay cannot be -1"),
        ({"delay": 10**8}, "4 million readings"),
        ({"lags": 10**12}, "a million features"),
        ({"learning_rate": 0.1}, "pid law has no learning_rate"),
        ({"drift": np.nan}, "drift must be from"),
        ({"smoothing": -1}, "smoothing must be"),
        ({"hidden_layer_sizes": (500,)}, "2501 weights"),
        ({"start": "file.json"}, "start must be a Model"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        track(*plant(5), **options)


def test_only_a_learner_resumes():
    trained = MLPRegressor(hidden_layer_sizes=(), n_networks=1).fit(*plant(20))
    with pytest.raises(InputError, match="not saved by an online learner"):
        OnlineRegressor.resume(trained.model_)


@pytest.mark.parametrize(
    ("estimator", "delay", "message"),
    [
        (MLPClassifier((2,), random_state=0), 0, "one quantity"),
        (ContainerTreeClassifier(), 0, "not a perceptron"),
        (MLPRegressor((2,), random_state=0), 10**7, "4 million"),
    ],
)
def test_a_start_that_does_not_suit_is_refused(estimator, delay, message):
    X, y = np.arange(20.0)[:, None], np.arange(20) // 10
    with pytest.raises(InputError, match=message):
        OnlineRegressor(start=estimator.fit(X, y).model_, delay=delay).track(X, y)


def test_categories_that_the_first_piece_lacks_are_declared_or_warned_of():
    text = pd.DataFrame({"mode": ["x"] * 20 + ["z", "y"] * 20})
    X, y = text.astype("category"), np.r_[np.zeros(20), [5, -5] * 20]
    learner = OnlineRegressor(random_state=0)
    pieces = np.r_[learner.track(X[:10], y[:10]), learner.track(X[10:], y[10:])]
    np.testing.assert_array_equal(pieces, OnlineRegressor(random_state=0).track(text, y))
    with pytest.warns(UserWarning, match="mode has a new category"):
        OnlineRegressor().partial_fit(text[:10], y[:10]).track(text[10:], y[10:])
