"""Arrays, lists and DataFrames of judgments as the core takes them, and its errors in names."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from etalonic._typing import Floats
from etalonic.ahp.scale import parse_judgment
from etalonic.errors import InputError

Items = tuple[str, ...] | None
"""The names of the compared items, where they are known."""


def as_judgments(matrix: Any, order: Items = None) -> tuple[Floats, Items]:
    """A square matrix or a stack of them. A DataFrame is matched by its labels to `order`."""
    items = order
    if hasattr(matrix, "columns") and hasattr(matrix, "iloc"):
        matrix, items = _aligned(matrix, order)
    elif isinstance(matrix, list | tuple) and matrix and hasattr(matrix[0], "columns"):
        items = as_judgments(matrix[0], order)[1]
        matrix = [as_judgments(frame, items)[0] for frame in matrix]
    elif isinstance(matrix, np.ma.MaskedArray):
        matrix = np.ma.filled(matrix.astype(float), np.nan)
    try:
        cells = np.asarray(matrix)
    except ValueError:
        raise InputError("the rows of a matrix of judgments differ in length") from None
    if cells.ndim < 2 or cells.shape[-1] != cells.shape[-2] or not cells.shape[-1]:
        raise InputError(f"a matrix of judgments must be square, not of shape {cells.shape}")
    if items and len(items) != cells.shape[-1]:
        raise InputError(f"the matrix has {cells.shape[-1]} rows for {len(items)} items")
    if cells.dtype.kind not in "fiu":
        cells = _parsed(cells, items)
    return np.ascontiguousarray(cells, float), items


def one_matrix(matrix: Any, order: Items = None) -> tuple[Floats, Items]:
    cells, items = as_judgments(matrix, order)
    if cells.ndim != 2:
        raise InputError(f"expected one matrix of judgments, not an array of shape {cells.shape}")
    return cells, items


def named(error: InputError, items: Sequence[str] | None) -> InputError:
    """The error with the names of its cell in place of the indices."""
    if items is None or error.row is None or error.column is None:
        return error
    return InputError(f"{items[error.row]} vs {items[error.column]}: {error.reason}")


def _aligned(frame: Any, order: Items) -> tuple[Any, Items]:
    rows, columns = tuple(map(str, frame.index)), tuple(map(str, frame.columns))
    cells = frame.to_numpy(object, na_value=np.nan) if frame.isna().any(axis=None) else frame.values
    numbered = tuple(map(str, range(len(columns))))
    if len(rows) != len(columns) or rows == columns == numbered:
        return cells, order
    rows = columns if rows == numbered else rows
    columns = rows if columns == numbered else columns
    items = order or rows
    for labels in (rows, columns):
        if sorted(labels) != sorted(set(items)):
            raise InputError(f"the labels {list(labels)} must name each of {list(items)} once")
    return cells[np.ix_(*([labels.index(i) for i in items] for labels in (rows, columns)))], items


def _parsed(cells: np.ndarray[Any, Any], items: Items) -> Floats:
    values = np.empty(cells.shape)
    for index, cell in np.ndenumerate(cells):
        try:
            if isinstance(cell, Real) and not isinstance(cell, bool):
                values[index] = cell
            else:
                values[index] = math.nan if cell is None else parse_judgment(str(cell))
        except InputError as error:
            located = InputError(f"cell {index}: {error}", error.reason, None, *index[-2:])
            raise named(located, items) from None
    return values
