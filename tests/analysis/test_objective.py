import numpy as np
import pandas as pd
import pytest

from etalonic.analysis import choose_reference
from etalonic.errors import InputError

X = np.linspace(100, 900, 17)
NOISE = np.random.default_rng(0).normal(size=len(X))


@pytest.mark.parametrize(("curve", "degree"), [("quadratic", 2), ("cubic", 3), ("quartic", 4)])
def test_the_fit_and_its_optimum_match_numpy(curve, degree):
    y = 50 + (X - 430) ** 2 / 4000 + NOISE
    fit = choose_reference(X, y, "minimum", curve=curve)
    expected, fine = np.polyfit(X, y, degree), np.linspace(100, 900, 80_001)
    assert fit.coefficients == pytest.approx(expected[::-1], rel=1e-6)
    assert fit.correlation == pytest.approx(np.corrcoef(y, np.polyval(expected, X))[0, 1])
    assert fit.optimum[0] == pytest.approx(fine[np.polyval(expected, fine).argmin()], abs=0.01)
    assert fit.refusal is None


def test_the_hyperbolic_curve_has_its_closed_form_optimum():
    fit = choose_reference(X, 9000 / X + 5 + 0.1 * X, "minimum", curve="hyperbolic")
    assert fit.coefficients == pytest.approx((9000, 5, 0.1))
    assert fit.optimum == pytest.approx((300, 65))
    assert X[fit.reference] == 300


def test_nearness_uses_both_coordinates_whatever_their_units():
    x = pd.Series(X, [f"run {k}" for k in range(len(X))])
    y = -(((X - 495) / 400) ** 2)
    y[8] -= 0.2  # the run at 500 is nearest in x alone
    for scale in (1e-6, 1, 1e6):
        assert choose_reference(x + 1e7, y * scale, "maximum").reference == "run 7"


def test_noise_reaches_the_boundary_one_time_in_twenty():
    boundary = choose_reference(X[:7], NOISE[:7], "maximum").boundary
    noise = np.random.default_rng(1).normal(size=(7, 40_000))
    explained = 1 - np.polyfit(X[:7], noise, 2, full=True)[1] / (7 * noise.var(axis=0))
    assert np.mean(explained > boundary**2) == pytest.approx(0.05, abs=0.004)


@pytest.mark.parametrize(("count", "boundary"), [(5, 0.99), (8, 0.707), (12, 0.576), (13, 0.553)])
def test_the_source_table(count, boundary):
    fit = choose_reference(X[:count], NOISE[:count], "maximum", boundaries="source")
    assert fit.boundary == pytest.approx(boundary, abs=5e-4)


@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        (X, NOISE, "the fit is weak"),
        (X, 2 * X, "no maximum between 100 and 900"),
        (X, (X - 500) ** 2, "no maximum"),
        (X, -(((X - 890) / 100) ** 2) + 3 * NOISE, "not clear: the end at 900"),
        (X[:3], NOISE[:3], "needs 4 situations"),
        ([1, 1, 2, 2, 2], NOISE[:5], "3 different settings"),
        (X, 0 * X, "the same in every"),
    ],
)
def test_refusals_give_the_reason(x, y, reason):
    fit = choose_reference(x, y, "maximum")
    assert fit.reference is None
    assert reason in fit.refusal
    assert len(fit.to_frame()) == len(x)


def test_the_worst_situations_are_those_whose_removal_helps_most():
    y = 5 * NOISE + 40 * (X == 900)
    left = [np.polyfit(np.delete(X, k), np.delete(y, k), 2, full=True)[1][0] for k in range(len(X))]
    assert choose_reference(X, y, "minimum").worst == tuple(np.argsort(left)[:3])


def test_bad_arguments():
    with pytest.raises(InputError, match="goal must be"):
        choose_reference(X, X, "best")
    with pytest.raises(InputError, match="finite"):
        choose_reference([1, 2, np.nan], [1, 2, 3], "minimum")


def test_rounding_does_not_move_an_optimum_off_the_end():
    x = np.arange(8.0)
    assert choose_reference(x, 0.1 * x**2, "minimum", curve="quartic").reference is None
