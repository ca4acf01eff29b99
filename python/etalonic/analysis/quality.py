"""The determining indicator and the quality level, from a specification."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, isfinite
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from etalonic._typing import Floats
from etalonic.analysis.ranges import Ranges
from etalonic.errors import InputError
from etalonic.model import Input, Steps

LEVEL, GRADE, BELOW_EVERY_GRADE = "quality level", "quality grade", "below grade"


@dataclass(frozen=True)
class Indicator:
    """A single indicator, scored from 0 at the bad end of its span to 1 at the good end.

    Attributes
    ----------
    better
        "higher", "lower", or the (low, high) range that scores 1.
    base
        The standard product's value. With a range it may be left out, and then scores 1.
    weight
        Its weight in the whole product. Only ratios matter.
    group
        The group indicator that it joins, if any.
    span
        (low, high). By default from 0 to twice the base, or twice the range's high end.
    """

    name: str
    better: Literal["higher", "lower"] | tuple[float, float]
    base: float | None = None
    weight: float = 1.0
    group: str = ""
    span: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.better, str) and self.better not in ("higher", "lower"):
            raise InputError(f"{self.name}: better must be 'higher', 'lower' or a range")
        if isinstance(self.better, str) and self.base is None:
            raise InputError(f"{self.name}: the base value is missing")
        if not 0 <= self.weight < inf:
            raise InputError(f"{self.name}: the weight must not be negative")
        low, high = self.ends
        first, last = self._best
        if first > last:
            raise InputError(f"{self.name}: the best range must run from low to high")
        if not (low < high and low <= first <= last <= high and isfinite(high - low)):
            need = "must run upward and hold the best values"
            raise InputError(
                f"{self.name}: the span {need if self.span else 'is needed, such as -5 to 5'}"
            )
        if not low <= self.standard <= high:
            raise InputError(f"{self.name}: the base {self.standard:g} lies outside the span")

    @property
    def standard(self) -> float:
        """The base, or else the middle of the best range."""
        return sum(self._best) / 2 if self.base is None else self.base

    @property
    def ends(self) -> tuple[float, float]:
        """The span, given or not."""
        return self.span or (
            0,
            2 * (self.standard if isinstance(self.better, str) else self._best[1]),
        )

    def score(self, readings: ArrayLike) -> Floats:
        """The normalised `readings`. Beyond the span they score as its end does."""
        (low, high), (first, last) = self.ends, self._best
        points = {low: 0, high: 0} | {first: 1, last: 1}
        knots = sorted(points)
        return np.asarray(np.interp(np.asarray(readings, float), knots, [points[k] for k in knots]))

    @property
    def _best(self) -> tuple[float, float]:
        if not isinstance(self.better, str):
            return self.better
        end = self.ends[self.better == "higher"]
        return end, end


@dataclass(frozen=True, eq=False)
class Quality:
    """Each product's quality. A product with an empty reading has NaN, and no grade.

    Attributes
    ----------
    products
        For each, the determining indicator, the quality level, the grade if there are grades, and
        the indicator that loses the most against the base.
    base
        The base product's determining indicator.
    groups
        The determining indicator of each group, for each product.
    base_groups
        The same for the base product.
    scores
        The normalised single indicators.
    beyond
        For each indicator, the products whose reading lies outside its span.
    """

    products: pd.DataFrame
    base: float
    groups: pd.DataFrame
    base_groups: dict[str, float]
    beyond: dict[str, list[Any]]
    scores: pd.DataFrame = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """`products`, and then the groups' indicators."""
        return self.products.join(self.groups.add_suffix(" (group)"))


@dataclass(frozen=True)
class Specification:
    """What makes a product good. `io.read_specification` reads one from a file.

    Attributes
    ----------
    indicators
        The single indicators.
    grades
        The least quality level of each grade.
    ranges
        Ranges for screening, as `screen` takes them.
    notes
        What the reader found doubtful, as sentences for the user.
    """

    indicators: Sequence[Indicator] = ()
    grades: Mapping[str, float] = field(default_factory=dict)
    ranges: Ranges = field(default_factory=dict)
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        names = pd.Index([indicator.name for indicator in self.indicators])
        if names.has_duplicates:
            raise InputError(f"the indicator {names[names.duplicated()][0]!r} is given twice")
        if len(set(self.grades.values())) < len(self.grades):
            raise InputError("two grades start at the same level")
        if self.indicators and not any(i.weight * i.score(i.standard) for i in self.indicators):
            raise InputError("the base product scores 0, so nothing can be compared with it")

    def assess(self, X: Any) -> Quality:
        """The quality of each row of `X`: a DataFrame, a dict of columns, or an array in order."""
        if not self.indicators:
            raise InputError("the specification has no indicators")
        names = [indicator.name for indicator in self.indicators]
        rows = Steps([Input(name) for name in names]).encode(X)
        index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(rows))
        columns = list(zip(self.indicators, rows.T, strict=True))
        for indicator, column in columns:
            _check_percent(indicator, column)
        scores = pd.DataFrame({i.name: i.score(column) for i, column in columns}, index)
        base = np.array([indicator.score(indicator.standard) for indicator in self.indicators])
        weights = np.array([indicator.weight for indicator in self.indicators], float)

        def mean(values: Any, group: str | None = None) -> Any:
            counted = (weights > 0) & [group in (None, i.group) for i in self.indicators]
            return np.asarray(values)[..., counted] @ (weights[counted] / weights[counted].sum())

        products = pd.DataFrame({"determining indicator": mean(scores)}, index)
        # Rounding lets a product exactly on a grade's border reach that grade.
        products[LEVEL] = (mean(scores) / mean(base)).round(12)
        if self.grades:
            if min(self.grades.values()) > (most := round(1 / mean(base), 12)):
                raise InputError(f"no level passes {most:.3g}, so none has a grade; 85% is 0.85")
            products[GRADE] = self._grades(products[LEVEL].to_numpy())
        losses = np.nan_to_num((base - scores.to_numpy()) * weights)
        weakest = np.array(names, object)[losses.argmax(axis=1)]
        products["weakest"] = np.where(losses.max(axis=1) > 0, weakest, "")
        groups = dict.fromkeys(i.group for i in self.indicators if i.group and i.weight)
        beyond = {i.name: (column < i.ends[0]) | (column > i.ends[1]) for i, column in columns}
        return Quality(
            products,
            float(mean(base)),
            pd.DataFrame({group: mean(scores, group) for group in groups}, index),
            {group: float(mean(base, group)) for group in groups},
            {name: index[found].tolist() for name, found in beyond.items() if found.any()},
            scores,
        )

    def _grades(self, levels: Floats) -> Any:
        rising = sorted(self.grades, key=self.grades.__getitem__)
        reached = np.searchsorted([self.grades[grade] for grade in rising], levels, "right")
        grades = np.array([BELOW_EVERY_GRADE, *rising], object)[reached]
        grades[np.isnan(levels)] = None
        return grades


def _check_percent(indicator: Indicator, readings: Floats) -> None:
    """Percentages on one side and shares on the other would grade every product alike."""
    usual, base = pd.Series(readings).median(), indicator.standard
    intended = indicator.span and indicator.span[0] <= usual <= indicator.span[1]
    if not intended and (30 * usual < base < 300 * usual or 30 * base < usual < 300 * base):
        raise InputError(
            f"{indicator.name}: readings of about {usual:g} do not suit the base {base:g}. "
            "Note that 30% is read as 0.3; if both are right, give a span that holds both"
        )
