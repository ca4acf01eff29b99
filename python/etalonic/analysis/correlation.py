"""Pearson's correlation of features with the 0/1 indicator of each class."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse, special

from etalonic._typing import Floats, Indices
from etalonic.model import Feature
from etalonic.model.rows import Rows


def correlate(X: Floats, codes: Indices) -> tuple[Floats, Floats]:
    """r and p for each column and class, from the rows where the column is not NaN."""
    known = ~np.isnan(X)
    members = sparse.csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
    sizes = members @ known
    # Measured from a reading of its own, a constant column is exactly zero.
    origin = X[known.argmax(axis=0), np.arange(X.shape[1])]
    shifted = np.where(known, X - origin, 0)
    centred = (shifted - shifted.sum(axis=0) / np.maximum(sizes.sum(axis=0), 1)) * known
    return _pearson(members @ centred, np.einsum("ij,ij->j", centred, centred), sizes)


def correlate_ranges(
    readings: Rows, features: Sequence[Feature], codes: Indices
) -> tuple[Floats, Floats, int]:
    """r and p for one indicator's ranges, from counts alone; and the readings in none of them."""
    ends = np.array([f.range or (f.category, (f.category or 0) + 1) for f in features], float)
    edges, known = np.unique(np.r_[-np.inf, ends.ravel()]), ~np.isnan(readings)
    classes = int(codes.max()) + 1
    cells = (np.searchsorted(edges, readings[known], "right") - 1) * classes + codes[known]
    counts = np.bincount(cells, minlength=len(edges) * classes).reshape(-1, classes).T * 1.0
    inside = (ends[:, 0] <= edges[:, None]) & (edges[:, None] < ends[:, 1])
    hits, sizes = counts @ inside, counts.sum(axis=1, keepdims=True)
    shares = hits.sum(axis=0) / max(sizes.sum(), 1)
    r, p = _pearson(hits - sizes * shares, hits.sum(axis=0) * (1 - shares), sizes)
    return r, p, int(counts[:, ~inside.any(axis=1)].sum())


def _pearson(sums: Floats, squares: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """From each centred feature's sum in each class, its sum of squares, and the classes' sizes."""
    rows = sizes.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = squares * sizes * (1 - sizes / rows)
        r = np.where(spread > 0, np.clip(sums / np.sqrt(spread), -1, 1), np.nan)
    p = np.where(rows > 2, special.betainc((rows - 2) / 2, 0.5, (1 - r) * (1 + r)), 1)
    return r.T, p.T
