"""Packed binary rows and the distances between them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from etalonic import _core
from etalonic.errors import InputError
from etalonic.jobs import EVERY_CORE, checked_jobs


def pack(bits: ArrayLike) -> NDArray[np.uint8]:
    """Pack rows of zeros and ones, eight to a byte, for `hamming`."""
    bits = np.asarray(bits)
    if bits.ndim != 2:
        raise InputError(f"bits must be a matrix of rows, not an array of shape {bits.shape}")
    if bits.dtype != bool and (stray := (bits != 0) & (bits != 1)).any():
        row, column = np.argwhere(stray)[0]
        raise InputError(f"row {row}, column {column}: {bits[row, column]} is neither 0 nor 1")
    return np.packbits(bits.astype(bool, copy=False), axis=1)


def hamming(a: ArrayLike, b: ArrayLike, n_jobs: int | None = None) -> NDArray[np.int32]:
    """The distance from each packed row of `a` to each of `b`. By default on every core."""
    return _core.hamming.distances(
        _packed(a, "a"), _packed(b, "b"), checked_jobs(n_jobs, EVERY_CORE)
    )


def _packed(rows: ArrayLike, name: str) -> NDArray[np.uint8]:
    rows = np.asarray(rows)
    if rows.dtype != np.uint8 or rows.ndim != 2:
        raise InputError(
            f"{name} must be a uint8 matrix of packed rows, as iei.pack returns, "
            f"not {rows.dtype} of shape {rows.shape}"
        )
    return rows
