"""The steps between a user's table and a predictor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from etalonic import _core
from etalonic.errors import InputError
from etalonic.model import rows
from etalonic.model.schema import Feature, Input


@dataclass(frozen=True)
class Steps:
    """A model's `inputs`, and the `features` made from them (none: the inputs as they are).

    Fit an estimator on `transform(table)`, and `estimator.model_.with_steps(steps)` takes tables.
    """

    inputs: Sequence[Input]
    features: Sequence[Feature] = ()

    @classmethod
    def learn(cls, table: Any, *, impute: bool = True) -> Self:
        """Steps for a DataFrame or a dict of columns: text and categorical columns become one-hot.

        With `impute`, a missing number becomes its column's median, and a missing category the
        share of each. Turn it off for an estimator that takes missing values itself.
        """
        keys = rows.column_keys(table)
        if not keys:
            raise InputError("the table has no columns")
        names = list(map(str, keys))
        dtypes = getattr(table, "dtypes", None)
        if dtypes is None:
            dtypes = [getattr(table[key], "dtype", None) for key in keys]
        inputs = list(map(Input, names, map(_categories, rows.named_columns(table, names), dtypes)))
        X = rows.as_rows(table, inputs)
        measured = zip(inputs, _core.model.inputs_of(X), strict=True)
        inputs = [Input(*column[:2], low, high) for column, (*_, low, high) in measured]
        if not impute and not any(column.categories for column in inputs):
            return cls(tuple(inputs))
        return cls(tuple(inputs), tuple(_features(inputs, X, impute)))

    @property
    def feature_names(self) -> list[str]:
        """A name for each column of `transform`."""
        features = self.features or [Feature(index) for index in range(len(self.inputs))]
        return [feature.name or self._describe(feature) for feature in features]

    def encode(self, table: Any) -> rows.Rows:
        """The inputs of `table` as numbers: NaN when missing, and a code for each category."""
        return rows.as_rows(table, self.inputs)

    def transform(self, table: Any) -> rows.Rows:
        """The features of `table`, computed as the model will compute them."""
        X = self.encode(table)
        return _core.model.make_features(X, self.features) if self.features else X

    def _describe(self, feature: Feature) -> str:
        column = self.inputs[feature.input]
        name = (column.name or f"x{feature.input}") + (f"[t-{feature.lag}]" if feature.lag else "")
        if feature.category is not None:
            known = feature.category < len(column.categories)
            return f"{name} = {column.categories[feature.category] if known else feature.category}"
        if feature.range is not None:
            return f"{feature.range[0]:g} <= {name} < {feature.range[1]:g}"
        return name


def _categories(cells: NDArray[Any], dtype: Any) -> tuple[str, ...]:
    declared = getattr(dtype, "name", "") == "category"
    distinct = set(cells.tolist()) if declared or cells.dtype == object else set()
    if not (declared or any(isinstance(cell, str) for cell in distinct)):
        return ()
    return tuple(sorted({rows.category_of(cell) for cell in distinct if rows.is_given(cell)}))


def _features(inputs: Sequence[Input], X: rows.Rows, impute: bool) -> Iterator[Feature]:
    medians = _medians(X) if impute else [None] * len(inputs)
    for index, (column, median) in enumerate(zip(inputs, medians, strict=True)):
        if not column.categories:
            yield Feature(index, impute=median)
            continue
        known = X[np.isfinite(X[:, index]), index].astype(np.intp)
        shares = np.bincount(known, minlength=len(column.categories)) / known.size
        for code, share in enumerate(shares.tolist()):
            yield Feature(index, category=code, impute=share if impute else None)


def _medians(X: rows.Rows) -> Sequence[float | None]:
    """Of each column's finite readings, or 0. One sort is quicker than a call for each column."""
    columns = np.array(X.T if len(X) else np.zeros((X.shape[1], 1)), order="C")
    finite = np.isfinite(columns)
    columns[~finite] = np.inf
    columns.sort()
    counts = finite.sum(axis=1, keepdims=True)
    low, high = np.take_along_axis(columns, np.c_[counts - 1, counts] // 2, axis=1).T
    return list(np.where(counts[:, 0], (low + high) / 2, 0).tolist())
