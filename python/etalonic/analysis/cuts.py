"""Choosing where to cut an indicator into ranges."""

from math import ceil, log, log10

import numpy as np
from scipy.special import xlogy

from etalonic._typing import Floats, Indices

_CANDIDATES = 256
_PLAIN_RANGES = 4


def choose_cuts(readings: Floats, classes: Indices | None = None) -> list[float]:
    """Round numbers where the commonest class changes, or else the quartiles."""
    known = ~np.isnan(readings)
    ordered = np.sort(readings[known])
    edges = np.empty(0)
    if classes is not None:
        candidates = _quantile_edges(ordered, _CANDIDATES)
        width = int(classes.max()) + 1
        cells = np.searchsorted(candidates, readings[known], "right") * width + classes[known]
        counts = np.bincount(cells, minlength=(len(candidates) + 1) * width).reshape(-1, width)
        edges = candidates[_class_changes(counts) - 1]
    if not len(edges):
        edges = _quantile_edges(ordered, _PLAIN_RANGES)
    below = ordered[np.searchsorted(ordered, edges) - 1]
    return list(map(_roundest, below.tolist(), edges.tolist()))


def _quantile_edges(ordered: Floats, parts: int) -> Floats:
    """The least reading of each part but the first. Equal readings stay together."""
    starts = np.flatnonzero(np.diff(ordered)) + 1
    if len(starts) >= parts:
        nearest = np.searchsorted(starts, np.arange(1, parts) * len(ordered) / parts)
        starts = starts[np.unique(np.minimum(nearest, len(starts) - 1))]
    return ordered[starts]


def _class_changes(counts: Indices) -> Indices:
    """The splits between unlike parts. The others would only break up a class's range."""
    splits, pending = [], [(0, len(counts))]
    while pending:
        start, stop = pending.pop()
        if at := _split(counts[start:stop]):
            splits.append(start + at)
            pending += [(start, start + at), (start + at, stop)]
    ordered = np.array(sorted(splits), np.intp)
    commonest = np.add.reduceat(counts, [0, *ordered]).argmax(axis=1)
    changes = ordered[np.diff(commonest) != 0]
    return changes if len(changes) else np.array(splits[:1], np.intp)


def _split(counts: Indices) -> int:
    """The split of least entropy if it passes Fayyad and Irani's test, and otherwise 0."""
    if len(counts) < 2:
        return 0
    whole = counts.sum(axis=0)
    left = counts.cumsum(axis=0)[:-1]
    remaining = _information(left) + _information(whole - left)
    best = int(remaining.argmin())
    parts = np.array([whole, left[best], whole - left[best]])
    present, entropy = np.count_nonzero(parts, axis=1), _information(parts) / parts.sum(axis=1)
    cost = log(whole.sum() - 1) + log(3 ** int(present[0]) - 2) + present * entropy @ (-1, 1, 1)
    return best + 1 if _information(whole) - remaining[best] > cost else 0


def _information(counts: Indices) -> Floats:
    """Rows times entropy."""
    rows = counts.sum(axis=-1)
    return np.asarray(xlogy(rows, rows) - xlogy(counts, counts).sum(axis=-1))


def _roundest(below: float, edge: float) -> float:
    """The number with the fewest digits that is above `below` and not above `edge`."""
    first = -ceil(log10(max(abs(below), abs(edge))))
    for digits in range(first, first + 15):
        for cut in (round(below / 2 + edge / 2, digits), round(edge, digits)):
            if below < cut <= edge:
                return cut + 0.0  # never -0
    return edge
