"""Linear regression with standard errors and each factor's share of the fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, special

from etalonic._typing import Floats
from etalonic.analysis.least_squares import centred_factor, independent_columns, upper_triangle
from etalonic.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

COLLINEAR_INFLATION = 10


@dataclass(frozen=True)
class Regression:
    """A least-squares fit. The arrays have an entry for each factor.

    Attributes
    ----------
    p_values
        Two-sided, from Student's t.
    falls
        How far R² falls, in percentage points, when the factor is left out.
    inflation
        Variance inflation; infinite if other factors determine this one exactly.
    collinear
        The factors with an inflation of 10 or more.
    redundant
        Factors that are constant or follow exactly from earlier ones. Each has a coefficient of 0
        and no standard error.
    """

    names: list[str]
    intercept: float
    intercept_error: float
    coefficients: Floats
    standard_errors: Floats
    p_values: Floats
    falls: Floats
    inflation: Floats
    collinear: list[str]
    redundant: list[str]
    r_squared: float
    residual_deviation: float
    degrees_of_freedom: int

    def to_frame(self) -> pd.DataFrame:
        """A row for each factor."""
        import pandas as pd

        columns = {
            "coefficient": self.coefficients,
            "standard_error": self.standard_errors,
            "p_value": self.p_values,
            "fall": self.falls,
            "inflation": self.inflation,
        }
        return pd.DataFrame(columns, pd.Index(self.names, name="factor"))


def regress(X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> Regression:
    """Fit `y = intercept + X @ coefficients` by least squares.

    Parameters
    ----------
    X
        Rows by factors, as an array or a DataFrame; one factor may be a vector.
    y
        One number for each row.
    names
        The factors' names; by default a DataFrame's columns, or x0, x1 and so on.
    """
    X, y, names = _checked(X, y, names)
    with np.errstate(all="ignore"):  # an exact or a constant fit gives 0 / 0 in places
        means, factor = centred_factor(X, y)
        if not np.isfinite(factor).all():
            raise InputError(_not_finite(X, y, names))
        return _solve(means, factor, len(y), names)


def _solve(means: Floats, factor: Floats, rows: int, names: list[str]) -> Regression:
    spreads = np.hypot.reduce(factor, axis=0)
    kept = independent_columns(factor[:-1, :-1], np.hypot(spreads, rows**0.5 * means)[:-1])
    dropped = np.setdiff1d(np.arange(len(names)), kept)
    count = len(kept)
    if len(dropped):
        factor = upper_triangle(factor[:, [*kept, -1, *dropped]])
    triangle = factor[:count, :count]
    slopes = linalg.solve_triangular(triangle, factor[:count, count])
    inverse = linalg.solve_triangular(triangle, np.eye(count))
    unit_errors = np.hypot.reduce(inverse, axis=1, initial=0)
    freedom = rows - count - 1
    deviation = abs(factor[count, count]) / freedom**0.5 if freedom > 0 else np.nan

    def per_factor(values: Floats, otherwise: float) -> Floats:
        spread = np.full(len(names), otherwise)
        spread[kept] = values
        return spread

    # A factor that a redundant one depends on can be left out at no cost: that one stands in.
    recipes = inverse @ factor[:count, count + 1 :] * spreads[kept, None] / spreads[dropped]
    varying = spreads[dropped] > 1e-12 * rows**0.5 * np.abs(means[dropped])
    replaceable = (np.abs(recipes[:, varying]) > 1e-7).any(axis=1)
    inflation = per_factor(
        np.where(replaceable, np.inf, (unit_errors * spreads[kept]) ** 2), np.inf
    )
    inflation[dropped[~varying]] = np.nan
    falls = np.where(replaceable, 0, 100 * (slopes / unit_errors / spreads[-1]) ** 2)
    p_values = 2 * special.stdtr(freedom, -np.abs(slopes) / (deviation * unit_errors))
    return Regression(
        names=names,
        intercept=float(means[-1] - means[kept] @ slopes),
        intercept_error=float(deviation * np.sqrt(1 / rows + np.sum((means[kept] @ inverse) ** 2))),
        coefficients=per_factor(slopes, 0.0),
        standard_errors=per_factor(deviation * unit_errors, np.nan),
        p_values=per_factor(p_values, np.nan),
        falls=per_factor(falls, 0.0),
        inflation=inflation,
        collinear=[names[k] for k in np.flatnonzero(inflation >= COLLINEAR_INFLATION)],
        redundant=[names[k] for k in dropped],
        r_squared=float(1 - (factor[count, count] / spreads[-1]) ** 2),
        residual_deviation=float(deviation),
        degrees_of_freedom=freedom,
    )


def _checked(
    X: ArrayLike, y: ArrayLike, names: Sequence[str] | None
) -> tuple[Floats, Floats, list[str]]:
    if np.iscomplexobj(X) or np.iscomplexobj(y):
        raise InputError("X and y must hold real numbers, not complex ones")
    try:
        factors, response = np.asarray(X, np.float64), np.asarray(y, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"X and y must hold numbers: {error}") from None
    factors = factors[:, None] if factors.ndim == 1 else factors
    response = response[:, 0] if response.shape[1:] == (1,) else response
    if factors.ndim != 2 or response.shape != factors.shape[:1] or len(response) < 2:
        raise InputError(
            "X needs two or more rows and y one number for each, "
            f"but their shapes are {factors.shape} and {response.shape}"
        )
    if names is None:
        names = getattr(X, "columns", [f"x{k}" for k in range(factors.shape[1])])
    if len(names) != factors.shape[1]:
        raise InputError(f"there are {len(names)} names for {factors.shape[1]} factors")
    return factors, response, list(map(str, names))


def _not_finite(X: Floats, y: Floats, names: list[str]) -> str:
    places = np.argwhere(~np.isfinite(np.column_stack([X, y])))
    if not len(places):
        return "the values are too large for float64"
    row, column = places[0]
    return f"{[*names, 'y'][column]} is missing or infinite at row index {row}"
