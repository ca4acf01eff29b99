"""Turning arrays and tables into the rows of numbers that the core takes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from etalonic.errors import InputError
from etalonic.model.schema import Input
from etalonic.wording import listed

Rows: TypeAlias = NDArray[np.floating[Any]]
UNSEEN = -1
"""The code of a category that training did not meet."""
_WORTH_COLUMNS = 1000  # below this many rows, a copy costs less than listing the columns
_WIDE = 100  # past this many columns, fetching them one by one is slow


def as_rows(X: Any, inputs: Sequence[Input]) -> Rows:
    """C-ordered float32 or float64 rows. Named inputs are found in a table by name."""
    numbers = rows_or_columns(X, inputs)
    return np.column_stack(numbers) if isinstance(numbers, list) else numbers


def rows_or_columns(X: Any, inputs: Sequence[Input]) -> Rows | list[Rows]:
    """As `as_rows`, but what is stored by column is left so, which saves a copy."""
    named = is_table(X) and any(column.name for column in inputs)
    if named and not _is_numbers_in_order(X, inputs):
        columns = named_columns(X, [column.name for column in inputs])
    elif isinstance(X, Mapping):
        raise InputError("this model's inputs have no names: give it an array")
    else:
        array = _as_array(X, len(inputs))
        if array.dtype.kind in "biuf":
            by_column = array.flags.fnc and len(array) >= _WORTH_COLUMNS
            return list(_floats(array.T)) if by_column else _floats(array)
        columns = [cells_of(cells) for cells in array.T]
    numbers = [
        _codes(cells, column.categories) if column.categories else _numbers(cells, index, inputs)
        for index, (cells, column) in enumerate(zip(columns, inputs, strict=True))
    ]
    single = all(cells.dtype == np.float32 for cells in numbers)
    return [_floats(cells if single else cells.astype(np.float64, copy=False)) for cells in numbers]


def is_table(X: Any) -> bool:
    return hasattr(X, "columns") or isinstance(X, Mapping)


def column_keys(table: Any) -> list[Any]:
    return list(table if isinstance(table, Mapping) else table.columns)


def named_columns(table: Any, names: Sequence[str]) -> list[NDArray[Any]]:
    keys = column_keys(table)
    counts = Counter(map(str, keys))
    if absent := [name for name in names if not counts[name]]:
        shown = listed(list(map(repr, absent)), 10)
        raise InputError(f"the table lacks the column{'s' * (len(absent) > 1)} {shown}")
    if repeated := [name for name in names if counts[name] > 1]:
        raise InputError(f"the table has more than one column {repeated[0]!r}")
    key_of = {str(key): key for key in keys}
    floats = _float_columns(table) if len(names) > max(_WIDE, len(keys) / 2) else {}
    columns = [floats[name] if name in floats else cells_of(table[key_of[name]]) for name in names]
    if len({cells.shape for cells in columns}) > 1 or columns[0].ndim != 1:
        raise InputError("the table's columns must be flat and of one length")
    return columns


def _float_columns(table: Any) -> dict[str, NDArray[Any]]:
    """A DataFrame's float64 columns, in one piece."""
    if not hasattr(table, "iloc"):
        return {}
    floats = table.loc[:, (table.dtypes == np.float64).to_numpy()]
    return dict(zip(map(str, floats.columns), floats.to_numpy().T, strict=True))


def cells_of(column: Any) -> NDArray[Any]:
    """Numbers, or else objects with None for each missing cell."""
    cells = np.atleast_1d(np.asarray(column))
    if cells.dtype.kind in "biuf":
        return cells
    if hasattr(column, "isna"):
        return np.asarray(column.astype(object).where(~column.isna(), None))
    if cells.dtype.kind in "mM":
        return cells.astype(str).astype(object)  # as objects, nanosecond times would be integers
    objects = np.atleast_1d(np.array(column, dtype=object))
    objects[[not is_given(cell) for cell in objects]] = None
    return objects


def is_given(cell: Any) -> bool:
    same = cell == cell  # pandas' NA answers with itself
    return cell is not None and (same is True or same is np.True_)


def category_of(cell: Any) -> str:
    """A column of whole numbers turns into floats when a cell is empty; its categories must not."""
    whole = isinstance(cell, float) and cell.is_integer()
    return str(int(cell) if whole else cell)


def with_column_name(error: InputError, inputs: Sequence[Input]) -> InputError:
    """The same error, with the column's name in place of its number."""
    if error.column is None:
        return error
    name = inputs[error.column].name
    message = f"row {error.row}, column {repr(name) if name else error.column}: {error.reason}"
    return InputError(message, error.reason, error.item, error.row, error.column)


def _is_numbers_in_order(table: Any, inputs: Sequence[Input]) -> bool:
    """Whether a DataFrame can be taken whole: fetching its columns one by one is slow."""
    if isinstance(table, Mapping) or any(column.categories for column in inputs):
        return False
    in_order = column_keys(table) == [column.name for column in inputs]
    return in_order and len(set(getattr(table, "dtypes", ()))) == 1


def _floats(array: NDArray[Any]) -> Rows:
    dtype = np.float32 if array.dtype == np.float32 else np.float64
    floats: Rows = np.ascontiguousarray(array, dtype)
    return floats if floats.flags.aligned else floats.copy()


def _as_array(X: Any, width: int) -> NDArray[Any]:
    if hasattr(X, "toarray"):
        raise InputError("a sparse matrix must be made dense first, with toarray()")
    array = np.asarray(X)
    if array.dtype.kind not in "biuf":
        # NumPy makes text of the numbers in a mixed list, and cannot compare pandas' NA.
        array = X.to_numpy(object, na_value=None) if hasattr(X, "isna") else np.asarray(X, object)
    if hasattr(X, "recordmask"):
        array = np.where(X.mask, np.nan, array)
    if array.ndim != 2:
        hint = ": write one row as [row]" if array.ndim == 1 else ""
        raise InputError(f"X must have two dimensions, not {array.ndim}{hint}")
    if array.shape[1] != width:
        raise InputError(f"the model takes {width} columns, not {array.shape[1]}")
    return array


def _codes(cells: NDArray[Any], categories: Sequence[str]) -> Rows:
    code_of = {category: code for code, category in enumerate(categories)}
    values = cells.tolist()
    known = {cell: code_of.get(category_of(cell), UNSEEN) for cell in set(values) if is_given(cell)}
    return np.fromiter(map(known.get, values, repeat(np.nan)), np.float64, len(values))


def _numbers(cells: NDArray[Any], column: int, inputs: Sequence[Input]) -> NDArray[Any]:
    if cells.dtype != object:
        return cells
    numbers = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            numbers[row] = np.nan if cell is None else float(cell)
        except (TypeError, ValueError):
            error = InputError(f"{cell!r} is not a number", row=row, column=column)
            raise with_column_name(error, inputs) from None
    return numbers
