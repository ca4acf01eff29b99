import numpy as np
import pandas as pd
import pytest
from scipy import stats

from certified_regression import correct_digits
from etalonic import InputError
from etalonic.analysis import regress


def problem(rows=60, mixing=0.0):
    random = np.random.default_rng(0)
    X = random.normal(5, 2, (rows, 4)) + mixing * random.normal(size=(rows, 1))
    return X, X @ [3, -1, 0.2, 0] + 7 + random.normal(size=rows)


def r_squared(X, y):
    residual = np.linalg.lstsq(np.c_[np.ones(len(y)), X], y)[1][0]
    return 1 - residual / (len(y) * y.var())


@pytest.mark.parametrize(("rows", "mixing"), [(60, 0), (60, 500), (40_000, 0), (40_000, 500)])
def test_matches_the_textbook_and_refits(rows, mixing):
    X, y = problem(rows, mixing)
    fit = regress(X, y)
    design = np.c_[np.ones(rows), X]
    expected, (residual,), *_ = np.linalg.lstsq(design, y)
    errors = np.linalg.norm(np.linalg.pinv(design), axis=1) * np.sqrt(residual / (rows - 5))
    np.testing.assert_allclose([fit.intercept, *fit.coefficients], expected, rtol=1e-8)
    np.testing.assert_allclose([fit.intercept_error, *fit.standard_errors], errors, rtol=1e-8)
    falls = [100 * (r_squared(X, y) - r_squared(np.delete(X, k, 1), y)) for k in range(4)]
    np.testing.assert_allclose(fit.falls, falls, atol=1e-10)
    np.testing.assert_allclose(fit.inflation, np.diag(np.linalg.inv(np.corrcoef(X.T))), rtol=1e-7)
    assert fit.r_squared == pytest.approx(r_squared(X, y))
    assert bool(fit.collinear) == bool(mixing)


def test_one_factor_matches_scipy():
    X, y = problem()
    assert regress(X[:, 2], y).p_values[0] == pytest.approx(stats.linregress(X[:, 2], y).pvalue)


def test_collinear_and_constant_factors_are_named():
    X, y = problem()
    frame = pd.DataFrame(X, columns=list("abcd"))
    frame.insert(2, "sum", frame.a + 0.1 * frame.b)
    frame.insert(0, "fixed", 0.1)
    fit = regress(frame, y)
    assert (fit.collinear, fit.redundant) == (["a", "b", "sum"], ["fixed", "sum"])
    table = fit.to_frame()
    np.testing.assert_allclose(table.coefficient[list("abcd")], regress(X, y).coefficients)
    assert table.fall["a"] == 0 < table.fall["c"]


def test_more_factors_than_rows_and_no_useful_factor():
    X, y = problem(3)
    fit = regress(X, y)
    np.testing.assert_allclose(fit.intercept + X @ fit.coefficients, y)
    assert np.isnan(fit.standard_errors).all()
    assert regress(np.ones(3), y).intercept == pytest.approx(y.mean())


def test_bad_input():
    X, y = problem()
    with pytest.raises(InputError, match="shapes"):
        regress(X, y[1:])
    X[7, 2] = np.nan
    with pytest.raises(InputError, match="x2 is missing or infinite at row index 7"):
        regress(X, y)


@pytest.mark.parametrize(("name", "digits"), [("Longley", 12), ("Pontius", 12), ("Filip", 7)])
def test_certified_values(real_data, name, digits):
    assert correct_digits(real_data, name).min() >= digits
