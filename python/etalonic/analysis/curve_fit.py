"""Least squares for a polynomial over a power of x, and the extremum of that curve."""

import numpy as np
from numpy.polynomial import Polynomial
from numpy.polynomial.polynomial import polyvander

from etalonic._typing import Floats


class CurveFit:
    """`blame` is how far the sum of squared residuals would fall without each point."""

    def __init__(self, x: Floats, y: Floats, degree: int, power: int) -> None:
        self._ends, self._degree, self._power = np.array([x.min(), x.max()]), degree, power
        basis, self._factor = np.linalg.qr(self._terms(x))
        self._weights = np.linalg.solve(self._factor, basis.T @ y)
        self.numerator = Polynomial(self._weights, domain=self._ends)
        squares = (y - self._at(x)) ** 2
        self.correlation = float(np.sqrt(max(1 - squares.mean() / y.var(), 0)))
        self.blame: Floats = squares / np.maximum(1 - (basis**2).sum(axis=1), 1e-9)
        # Even an exact fit has the error of its rounding.
        self._deviation = max(np.sqrt(squares.sum() / (len(x) - degree - 1)), 1e-9 * np.ptp(y))

    def extremum(self, sign: int) -> tuple[float, float] | None:
        """The greatest value of `sign` times the curve, unless it lies at an end."""
        slope = self.numerator.deriv()
        if self._power:
            slope = slope * Polynomial.identity(self._ends) - self._power * self.numerator
        roots = slope.trim(1e-12 * np.abs(slope.coef).max()).roots()
        level = roots[roots.imag == 0].real
        x = np.r_[self._ends, level[(self._ends[0] < level) & (level < self._ends[1])]]
        best = (sign * self._at(x)).argmax()
        return (float(x[best]), float(self._at(x)[best])) if best >= len(self._ends) else None

    def as_good_as(self, x: float) -> float | None:
        """An end where the curve differs from its value at `x` by less than the standard error."""
        contrasts = self._terms(self._ends) - self._terms(np.array([x]))
        errors = np.linalg.norm(np.linalg.solve(self._factor.T, contrasts.T), axis=0)
        close = self._ends[abs(contrasts @ self._weights) <= errors * self._deviation]
        return float(close[0]) if len(close) else None

    def _terms(self, x: Floats) -> Floats:
        scaled = (2 * x - self._ends.sum()) / np.ptp(self._ends)
        return np.asarray(polyvander(scaled, self._degree) / x[:, None] ** self._power)

    def _at(self, x: Floats) -> Floats:
        return self._terms(x) @ self._weights
