"""Indicators cut into named ranges, as the input steps of a model."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import inf
from typing import TypeAlias

import numpy as np
import pandas as pd

from etalonic._typing import Indices
from etalonic.analysis.cuts import choose_cuts
from etalonic.errors import InputError
from etalonic.model import Feature, Steps
from etalonic.wording import in_digits

NamedRanges: TypeAlias = Mapping[str, tuple[float, float]]
"""Each holds its low end and not its high one."""
Ranges: TypeAlias = Mapping[str, NamedRanges | Sequence[float]]
"""For each indicator, its named ranges or the points at which to cut it."""


def cut(table: pd.DataFrame, classes: Indices | None, ranges: Ranges | None = None) -> Steps:
    """A 0/1 feature for each range, and for each category of a text column; NaN if unread."""
    plain, given = Steps.learn(table, impute=False), ranges or {}
    numeric = {column.name for column in plain.inputs if not column.categories}
    if strangers := [name for name in given if name not in numeric]:
        raise InputError(f"{strangers[0]!r} has ranges, but is not among the numeric indicators")
    rows = plain.encode(table)
    features = []
    for index, (name, categories, *_) in enumerate(plain.inputs):
        readings = rows[:, index].astype(np.float64)
        if np.isinf(readings).any():
            raise InputError(f"{name!r} has an infinite reading")
        features += [
            Feature(index, category=code, name=f"{name} {category}")
            for code, category in enumerate(categories)
        ]
        if not categories:
            own = given[name] if name in given else choose_cuts(readings, classes)
            features += [
                Feature(index, range=ends, name=f"{name} {label}")
                for label, ends in named_ranges(name, own).items()
            ]
    return Steps(plain.inputs, tuple(features))


def named_ranges(indicator: str, given: NamedRanges | Sequence[float]) -> NamedRanges:
    if isinstance(given, Mapping):
        ranges = {label: (float(low), float(high)) for label, (low, high) in given.items()}
    else:
        ranges = {_label(*ends): ends for ends in pairwise([-inf, *map(float, given), inf])}
    if not ranges or not all(low < high for low, high in ranges.values()):
        raise InputError(f"the ranges of {indicator!r} must each run from low to high")
    return ranges


def _label(low: float, high: float) -> str:
    start, stop = in_digits(low), in_digits(high)
    if low == -inf:
        return "any" if high == inf else f"< {stop}"
    return f">= {start}" if high == inf else f"{start}{' to ' if low < 0 else '-'}{stop}"
