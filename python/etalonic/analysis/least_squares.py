"""The triangular factor of a least-squares problem, and the columns that add nothing to it."""

from collections.abc import Iterator

import numpy as np
from scipy import linalg

from etalonic._typing import Floats, Indices

_BLOCK_CELLS = 1 << 16  # a block stays in the cache
_MILD_CONDITION = 100  # squaring it still leaves twelve digits
NEGLIGIBLE = 1e-12
"""A column is dependent if others explain all but this share of its length."""


def centred_factor(X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The means of [X, y], and the upper triangle R with R'R their centred cross products."""
    width = X.shape[1] + 1
    origin = np.r_[X[:1000].mean(axis=0), y[:1000].mean()]

    def blocks(centre: Floats) -> Iterator[Floats]:
        rows = max(_BLOCK_CELLS // width, 8 * width)
        for start in range(0, len(y), rows):
            part = slice(start, start + rows)
            block = np.empty((len(y[part]), width + 1), order="F")
            block[:, 0] = 1  # takes up whatever the centre misses
            np.subtract(X[part], centre[:-1], out=block[:, 1:-1])
            np.subtract(y[part], centre[-1], out=block[:, -1])
            yield block

    factor = _by_cholesky(sum((block.T @ block for block in blocks(origin)), np.zeros(1)))
    if factor is None:
        factor = np.zeros((width + 1, width + 1))
        for block in blocks(origin):
            factor = upper_triangle(np.vstack([factor, block]))
    return origin + factor[0, 1:] / factor[0, 0], factor[1:, 1:]


def upper_triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _by_cholesky(products: Floats) -> Floats | None:
    """Several times quicker than QR, but only as exact when the columns are far from dependent."""
    lengths = np.sqrt(np.diag(products))
    if not (np.isfinite(products).all() and lengths.all()):
        return None
    factor, failed = linalg.lapack.dpotrf(products / np.outer(lengths, lengths))
    if failed or np.linalg.cond(factor) > _MILD_CONDITION:
        return None
    return np.asarray(factor * lengths)


def independent_columns(factor: Floats, lengths: Floats) -> Indices:
    """The columns that are not combinations of earlier ones, given their uncentred lengths."""
    if (np.abs(np.diag(factor)) > NEGLIGIBLE * lengths).all():
        return np.arange(len(lengths))
    kept: list[int] = []
    basis = np.empty((len(lengths), len(factor)))
    for column, rest in enumerate(factor.T):
        known = basis[: len(kept)]
        for _ in range(2):  # the second pass removes the first one's rounding
            rest = rest - known @ rest @ known
        if (length := np.linalg.norm(rest)) > NEGLIGIBLE * lengths[column]:
            basis[len(kept)] = rest / length
            kept.append(column)
    return np.array(kept, np.intp)
