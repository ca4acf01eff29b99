"""Which ranges of which indicators go with each class."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from etalonic._typing import Flags, Floats, Indices
from etalonic.analysis.correlation import correlate_ranges
from etalonic.analysis.ranges import Ranges, cut
from etalonic.analysis.training_set import named_frame
from etalonic.errors import InputError
from etalonic.model import Steps

STRONG, MEDIUM, SIGNIFICANCE = 0.7, 0.5, 0.01


@dataclass(frozen=True, eq=False)
class Screening:
    """Pearson's correlation of each feature with each class's 0/1 indicator.

    Attributes
    ----------
    r
        (features, classes). NaN for a feature that never changes.
    p
        The two-sided p-value of each `r`.
    informative
        For each class, the features with |r| > 0.7 and p < 0.01, the strongest first.
    uncovered
        For each indicator that has some, how many readings lie in none of its ranges.
    steps
        The ranges as a model's input steps, if `screen` cut them.
    """

    features: list[str]
    classes: list[Any]
    r: Floats
    p: Floats
    informative: dict[Any, list[str]] = field(init=False)
    uncovered: dict[str, int] = field(default_factory=dict)
    steps: Steps | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        passes = zip(
            self.classes, self._passes(STRONG, SIGNIFICANCE).T, self._order().T, strict=True
        )
        found = {c: [self.features[k] for k in order[ok[order]]] for c, ok, order in passes}
        object.__setattr__(self, "informative", found)

    def support(
        self, threshold: float = STRONG, significance: float = SIGNIFICANCE, at_least: int = 0
    ) -> Flags:
        """Which features pass `threshold` and `significance` for some class.

        Each class also keeps its `at_least` strongest features, whether they pass or not.
        """
        kept: Flags = np.asarray(self._passes(threshold, significance).any(axis=1))
        kept[self._order()[:at_least]] = True
        return kept

    def to_frame(self) -> pd.DataFrame:
        """A row for each class and feature, the strongest first, with stars and strength."""
        features = self._order().T.ravel()
        classes = np.repeat(np.arange(len(self.classes)), len(self.features))
        r, p = self.r[features, classes], self.p[features, classes]
        return pd.DataFrame(
            {
                "class": pd.Index(self.classes)[classes],
                "feature": pd.Index(self.features)[features],
                "r": r,
                "p": p,
                "stars": np.select([p < 0.01, p < 0.05], ["**", "*"], ""),
                "strength": np.select(
                    [abs(r) > STRONG, abs(r) >= MEDIUM], ["strong", "medium"], "weak"
                ),
                "informative": self._passes(STRONG, SIGNIFICANCE)[features, classes],
            }
        )

    def _passes(self, threshold: float, significance: float) -> Flags:
        return (abs(self.r) > threshold) & (self.p < significance)

    def _order(self) -> Indices:
        """Of a range and its complement, the one that speaks for the class comes first."""
        return np.lexsort([self.r < 0, -abs(self.r).round(12)], axis=0)


def screen(X: ArrayLike, y: ArrayLike, ranges: Ranges | None = None) -> Screening:
    """Cut indicators into ranges, and correlate each range with each class.

    Parameters
    ----------
    X
        The indicators; an array's are named x0, x1 and so on. Each category of a text column counts
        as a range. A row with an empty cell is left out for that indicator only.
    y
        The class of each row.
    ranges
        For any indicator, the points to cut it at, as `{"ash": [0.55, 0.75]}`, or named ranges, as
        `{"gluten": {"strong": (32, 36)}}`; a range holds its low end only. Other indicators are cut
        where the commonest class changes.
    """
    table = named_frame(X, "x")
    codes, classes = class_codes(y, len(table))
    steps = cut(table, codes, ranges)
    rows = steps.encode(table)
    links, uncovered = [], {}
    for index, features in groupby(steps.features, lambda feature: feature.input):
        r, p, missed = correlate_ranges(rows[:, index], list(features), codes)
        links.append((r, p))
        if missed:
            uncovered[steps.inputs[index].name] = missed
    r, p = np.concatenate(links, axis=1)
    return Screening(steps.feature_names, classes, r, p, uncovered, steps)


def class_codes(y: ArrayLike, rows: int) -> tuple[Indices, list[Any]]:
    if np.shape(y) != (rows,):
        raise InputError(f"y must hold one class for each of the {rows} rows")
    codes, classes = pd.factorize(np.asarray(y), sort=True)
    if (codes < 0).any():
        raise InputError(f"row {codes.argmin()} has no class")
    if len(classes) < 2:
        raise InputError("screening needs two or more classes, but there is one class only")
    return codes, classes.tolist()
