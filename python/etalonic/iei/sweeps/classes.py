"""The forms that a class's rows may take."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic.errors import InputError


class Stack:
    """One class made of several matrices of one width, swept without joining them.

    A part may be an array, a memory map, a Dask array, or anything with `shape`, `dtype` and row
    slicing, such as an HDF5 dataset or a frame from `io.open_images`.
    """

    def __init__(self, parts: Iterable[Any]) -> None:
        self.parts = [_matrix(part) for part in parts]
        widths = sorted({part.shape[1] for part in self.parts})
        if len(widths) > 1:
            raise InputError(f"its parts differ in width: {widths[0]} and {widths[-1]} columns")
        self.shape = (sum(part.shape[0] for part in self.parts), widths[0] if widths else 0)

    def rows(self, first: int, last: int) -> NDArray[Any]:
        """The rows from `first` up to `last`, read into memory if they are not there."""
        pieces = [
            loaded(part[max(first - start, 0) : last - start])
            for start, part in self.placed()
            if start < last and first < start + part.shape[0]
        ]
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces or [np.empty(self.shape)])

    def bytes_to_load(self) -> int:
        """How much more memory it takes to have all the rows in one array."""
        first, *others = self.parts or [None]
        if not others and _is_readable(first) and not isinstance(first, np.memmap):
            return 0
        return sum(math.prod(part.shape) * part.dtype.itemsize for part in self.parts)

    def blocks(self, index: int, block_bytes: int) -> Iterator[Block]:
        for start, part in self.placed():
            step = max(1, block_bytes // (part.shape[1] * part.dtype.itemsize))
            for first in range(0, part.shape[0], step):
                yield Block(
                    index, start + first, part, slice(first, min(first + step, part.shape[0]))
                )

    def placed(self) -> Iterator[tuple[int, Any]]:
        """Each part, with the number of rows before it."""
        start = 0
        for part in self.parts:
            yield start, part
            start += part.shape[0]


@dataclass(frozen=True)
class Block:
    """Some rows of a part, not yet read. `first_row` counts from the start of the class."""

    rows_class: int
    first_row: int
    part: Any
    rows: slice


def as_stacks(classes: Iterable[Any]) -> list[Stack]:
    if isinstance(classes, str | dict) or not isinstance(classes, Iterable):
        raise InputError("classes must be a sequence with a matrix of rows for each class")
    stacks, headers = [], set()
    for index, rows in enumerate(classes):
        try:
            stacks.append(rows if isinstance(rows, Stack) else Stack([rows]))
            headers |= {tuple(rows.columns)} if hasattr(rows, "columns") else set()
            if len(headers) > 1:
                raise InputError("its column names, or their order, differ from an earlier class's")
        except ValueError as error:
            raise InputError(f"class {index}: {error}", str(error), index) from None
    return stacks


def is_dask(part: Any) -> bool:
    return hasattr(part, "to_delayed")  # xarray has __dask_graph__, but is read by slices


def _is_readable(part: Any) -> bool:
    """Whether the core can read this where it lies."""
    return isinstance(part, np.ndarray) and part.dtype.isnative and part.dtype != np.float16


def loaded(rows: Any) -> NDArray[Any]:
    """The same values, in a form that the core reads."""
    array = np.asarray(rows)
    if _is_readable(array):
        return array
    return array.astype(np.float32 if array.dtype.char == "e" else array.dtype.newbyteorder("="))


def _matrix(rows: Any) -> Any:
    if isinstance(rows, np.ndarray) and hasattr(rows, "mask") and rows.mask.any():
        raise InputError("it has masked values; a sweep needs every value")
    if not isinstance(getattr(rows, "dtype", None), np.dtype):
        rows = np.asarray(rows)
    if len(rows.shape) != 2:
        hint = "; for a series of images use iei.Stack(images)" * (len(rows.shape) == 3)
        raise InputError(f"expected a matrix of rows, not an array of shape {rows.shape}{hint}")
    if rows.dtype.kind not in "buif" or rows.dtype.itemsize > 8:
        raise InputError(f"values must be integers or floats of up to 64 bits, not {rows.dtype}")
    if is_dask(rows) and np.isnan(rows.shape).any():
        return rows.copy().compute_chunk_sizes()
    return rows
