"""Varying a model's inputs one at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.model import Input, Model

_POINTS = 21
_STEP_DEVIATIONS = 0.25


@dataclass(frozen=True)
class Factor:
    """An input with the values to try, in order. A category is its code."""

    name: str
    categories: Sequence[str]
    grid: Floats
    usual: float
    base: float
    deviation: float

    def shown(self, value: float) -> Any:
        return self.categories[int(value)] if self.categories else float(value)


def factors_of(
    inputs: Sequence[Input], rows: Floats, base: Mapping[str, float | str]
) -> list[Factor]:
    names = [column.name or f"x{k}" for k, column in enumerate(inputs)]
    if unknown := [name for name in base if name not in names]:
        raise InputError(f"the base names {unknown[0]!r}, which is not an input of the model")
    return [
        _factor(name, column.categories, values, base.get(name))
        for name, column, values in zip(names, inputs, rows.T, strict=True)
    ]


def _factor(name: str, categories: Sequence[str], values: Floats, given: object) -> Factor:
    known = values[values >= 0] if categories else values[np.isfinite(values)]
    if not len(known):
        raise InputError(f"column {name!r} has no values that the model knows")
    if categories:
        if given is not None and given not in categories:
            raise InputError(f"{name!r} has no category {given!r}; it has {', '.join(categories)}")
        usual = float(np.bincount(known.astype(np.intp)).argmax())
        base = usual if given is None else categories.index(given)
        return Factor(name, categories, np.arange(len(categories), dtype=float), usual, base, 0)
    if given is not None and not (isinstance(given, Real) and np.isfinite(float(given))):
        raise InputError(f"the base of {name!r} must be a number, not {given!r}")
    grid = np.unique(known)
    usual = float(np.quantile(known, 0.5, method="lower"))  # a value that occurs: never 0.5 of 0/1
    if len(grid) > 2 * _POINTS:  # close where the rows are, and with no wide gap elsewhere
        shares = np.linspace(0, 1, _POINTS)
        grid = np.union1d(np.quantile(known, shares), np.linspace(grid[0], grid[-1], _POINTS))
    base = usual if given is None else float(given)
    return Factor(name, (), np.union1d(grid, [base]), usual, base, float(known.std()))


class Response:
    """A model's scores around the base situation."""

    def __init__(self, model: Model, factors: Sequence[Factor]) -> None:
        self._model, self._factors = model, factors
        self._base = np.array([factor.base for factor in factors])
        self._repeats = 1 + max((feature.lag for feature in model.steps.features), default=0)

    def steady(self, rows: Floats) -> Floats:
        """A model with lags sees each row held for as long as it remembers."""
        scores = self._model.assess(np.repeat(rows, self._repeats, axis=0)).scores
        return np.asarray(scores[self._repeats - 1 :: self._repeats], np.float64)

    def along(self, factor: int, values: ArrayLike) -> Floats:
        rows = np.tile(self._base, (np.size(values), 1))
        rows[:, factor] = values
        return self.steady(rows)

    def slope(self, index: int) -> Floats:
        """Across a step wide enough to mean something for a tree, and out to real neighbours."""
        factor = self._factors[index]
        grid, base, step = factor.grid, factor.base, _STEP_DEVIATIONS * factor.deviation
        if factor.categories or len(grid) < 2:
            return np.full(len(self._model.outputs), np.nan)
        place = int(np.searchsorted(grid, base))
        step = max(step, np.diff(grid[max(place - 1, 0) : place + 2]).min())
        low, high = max(base - step, grid[0]), min(base + step, grid[-1])
        return np.asarray(np.diff(self.along(index, [low, high]), axis=0)[0] / (high - low))

    def probes(self) -> Floats:
        """With each range scaled to 0..1: the response to each unit vector, less that to zero."""
        measured = np.array([not factor.categories for factor in self._factors])
        low, high = np.array([factor.grid[[0, -1]] for factor in self._factors]).T
        rows = np.tile(np.where(measured, low, self._base), (len(low) + 1, 1))
        np.fill_diagonal(rows[1:], high)
        scores = self.steady(rows)
        return np.where(measured[:, None], scores[1:] - scores[0], np.nan)
