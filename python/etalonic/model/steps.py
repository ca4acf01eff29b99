"""The steps between a user's table and a predictor."""

from collections.abc import Sequence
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
        columns = rows.named_columns(table, [str(key) for key in keys])
        inputs = [
            Input(str(key), _categories(cells, getattr(table[key], "dtype", None)))
            for key, cells in zip(keys, columns, strict=True)
        ]
        X = rows.as_rows(table, inputs)
        features = [
            feature if impute else feature._replace(impute=None)
            for index, column in enumerate(inputs)
            for feature in _features(index, column, X[:, index])
        ]
        measured = zip(inputs, _core.model.inputs_of(X), strict=True)
        inputs = [column._replace(low=low, high=high) for column, (*_, low, high) in measured]
        as_they_are = not impute and not any(column.categories for column in inputs)
        return cls(tuple(inputs), () if as_they_are else tuple(features))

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


def _features(index: int, column: Input, readings: rows.Rows) -> list[Feature]:
    known = readings[np.isfinite(readings)]
    if not column.categories:
        return [Feature(index, impute=float(np.median(known)) if known.size else 0.0)]
    shares = np.bincount(known.astype(np.intp), minlength=len(column.categories)) / known.size
    return [Feature(index, category=code, impute=float(share)) for code, share in enumerate(shares)]
