"""The objective curve through observed situations, and the situation nearest its optimum."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike
from scipy import special

from etalonic._typing import Floats
from etalonic.analysis.curve_fit import CurveFit
from etalonic.errors import InputError

Goal: TypeAlias = Literal["minimum", "maximum"]
Shape: TypeAlias = Literal["quadratic", "cubic", "quartic", "hyperbolic"]
Boundaries: TypeAlias = Literal["exact", "source"]

# Each curve is a polynomial of some degree over a power of x.
_SHAPES = {"quadratic": (2, 0), "cubic": (3, 0), "quartic": (4, 0), "hyperbolic": (2, 1)}
_SOURCE = dict(enumerate((0.998, 0.995, 0.99, 0.98, 0.95, 0.707, 0.665, 0.632, 0.602, 0.576), 3))
_SIGNIFICANCE, _WORST = 0.05, 3


@dataclass(frozen=True, eq=False)
class Objective:
    """An objective curve, and the reference situation if the curve earns one.

    Attributes
    ----------
    reference
        The label of the situation nearest the optimum; None after a refusal.
    refusal
        Why there is no reference, or else None.
    optimum
        The (x, y) of the curve's interior extremum, if it has one.
    correlation
        Between the observed and the fitted objective.
    boundary
        The least correlation accepted for this many situations.
    coefficients
        Of 1, x, x² and so on; for the hyperbolic curve, of 1/x, 1 and x.
    worst
        The situations whose removal would most improve the fit, the worst first.
    """

    goal: Goal
    curve: Shape
    reference: Any = None
    refusal: str | None = None
    optimum: tuple[float, float] | None = None
    correlation: float = np.nan
    boundary: float = np.nan
    coefficients: tuple[float, ...] = ()
    worst: tuple[Any, ...] = ()
    _points: pd.DataFrame = field(default_factory=pd.DataFrame, repr=False)
    _numerator: Polynomial | None = field(default=None, repr=False)

    def predict(self, x: ArrayLike) -> Floats:
        """The curve at `x`; NaN if there were too few situations to fit one."""
        x = np.asarray(x, float)
        if self._numerator is None:
            return np.full(x.shape, np.nan)
        return np.asarray(self._numerator(x) / x ** _SHAPES[self.curve][1])

    def to_frame(self) -> pd.DataFrame:
        """For each situation: x, y, the fitted y, the residual, and the distance to the optimum."""
        fitted = self.predict(self._points.x)
        distance = _distances(self._points, self.optimum) if self.optimum else np.nan
        return self._points.assign(
            fitted=fitted, residual=self._points.y - fitted, distance=distance
        )


def choose_reference(
    x: ArrayLike,
    y: ArrayLike,
    goal: Goal,
    *,
    curve: Shape = "quadratic",
    boundaries: Boundaries = "exact",
) -> Objective:
    """Fit an objective curve and find the situation nearest its optimum, or say why not.

    Parameters
    ----------
    x
        The setting in each situation, such as throughput. A Series's index labels the situations,
        which otherwise count from 0.
    y
        The objective, such as fuel use.
    goal
        "minimum" or "maximum".
    curve
        "quadratic", "cubic", "quartic", or "hyperbolic" for a/x + b + cx.
    boundaries
        "exact" for the 5% critical correlation, or "source" for the method's table.
    """
    for name, value, known in (
        ("goal", goal, ("minimum", "maximum")),
        ("curve", curve, tuple(_SHAPES)),
        ("boundaries", boundaries, ("exact", "source")),
    ):
        if value not in known:
            raise InputError(f"{name} must be {' or '.join(map(repr, known))}, not {value!r}")
    labels = x.index if isinstance(x, pd.Series) else None
    x, y = np.asarray(x, float), np.asarray(y, float)
    if x.ndim != 1 or x.shape != y.shape or not np.isfinite([x, y]).all():
        raise InputError("x and y must each hold a finite number for every situation")
    points = pd.DataFrame({"x": x, "y": y}, labels)
    degree, power = _SHAPES[curve]
    if refusal := _unfit(x, y, curve):
        return Objective(goal, curve, refusal=refusal, _points=points)

    fit = CurveFit(x, y, degree, power)
    boundary = _boundary(len(x), degree, boundaries)
    optimum = fit.extremum(1 if goal == "maximum" else -1)
    if fit.correlation < boundary:
        refusal = (
            f"the fit is weak: its correlation is {fit.correlation:.4f}, "
            f"and {len(x)} situations need {boundary:.4f}"
        )
    elif optimum is None:
        refusal = f"the curve has no {goal} between {x.min():g} and {x.max():g}"
    elif (end := fit.as_good_as(optimum[0])) is not None:
        refusal = f"the {goal} is not clear: the end at {end:g} is as good, within the fit's error"
    accepted = optimum if refusal is None else None
    return Objective(
        goal,
        curve,
        reference=_distances(points, accepted).idxmin() if accepted else None,
        refusal=refusal,
        optimum=optimum,
        correlation=fit.correlation,
        boundary=boundary,
        coefficients=tuple(map(float, fit.numerator.convert().coef)),
        worst=tuple(points.index[np.argsort(-fit.blame, kind="stable")[:_WORST]].tolist()),
        _points=points,
        _numerator=fit.numerator,
    )


def _unfit(x: Floats, y: Floats, curve: Shape) -> str | None:
    degree, power = _SHAPES[curve]
    if len(x) < degree + 2 or len(np.unique(x)) <= degree:
        return f"a {curve} curve needs {degree + 2} situations at {degree + 1} different settings"
    if power and x.min() <= 0:
        return f"a {curve} curve needs settings above 0"
    return None if np.ptp(y) else "the objective is the same in every situation"


def _boundary(situations: int, degree: int, boundaries: Boundaries) -> float:
    """Under pure noise R² has a beta distribution. The source's table goes on as for a line."""
    if boundaries == "source" and situations in _SOURCE:
        return _SOURCE[situations]
    terms = 1 if boundaries == "source" else degree
    squared = special.betaincinv(terms / 2, (situations - terms - 1) / 2, 1 - _SIGNIFICANCE)
    return float(np.sqrt(squared))


def _distances(points: pd.DataFrame, optimum: tuple[float, float]) -> pd.Series:
    scaled = (points - np.array(optimum)) / (points.max() - points.min())
    return np.hypot(scaled.x, scaled.y)
