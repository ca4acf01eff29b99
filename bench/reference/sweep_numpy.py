"""The Shannon surface in NumPy, with its Hamming distances from NumPy or from another library."""

from collections.abc import Callable

import numpy as np


def numpy_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    rows = b.view(np.uint64)
    return np.array([np.bitwise_count(rows ^ row).sum(1, np.int32) for row in a.view(np.uint64)])


def faiss_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    from faiss import hammings, swig_ptr

    found = np.empty((len(a), len(b)), np.int32)
    hammings(swig_ptr(a), swig_ptr(b), len(a), len(b), a.shape[1], swig_ptr(found))
    return found


def _entropy(p: np.ndarray) -> np.ndarray:
    return -p * np.log2(p + (p == 0)) - (1 - p) * np.log2(1 - p)


def _rows_within(distances: np.ndarray, cut: int) -> np.ndarray:
    """For each row of distances, how many are at most 0, 1, ..., cut - 1."""
    cells = np.minimum(distances, cut) + (cut + 1) * np.arange(len(distances))[:, None]
    counts = np.bincount(cells.ravel(), minlength=len(distances) * (cut + 1))
    return counts.reshape(-1, cut + 1)[:, :cut].cumsum(1)


def surface(
    classes: list[np.ndarray],
    deltas: np.ndarray,
    levels: np.ndarray,
    distances: Callable[[np.ndarray, np.ndarray], np.ndarray] = numpy_distances,
) -> np.ndarray:
    """The deltas must ascend."""
    centre = classes[0].mean(0, dtype=np.float64)
    padding = ((0, 0), (0, -len(centre) % 64))
    step_type = np.min_scalar_type(len(deltas))
    steps = []
    for rows in classes:
        deviations = np.abs(rows - centre)
        if np.array_equal(deltas, np.arange(1, len(deltas) + 1)):
            step = (np.ceil(deviations) - 1).clip(0, len(deltas))
        else:
            step = np.searchsorted(deltas, deviations)
        steps.append(np.pad(step.astype(step_type), padding, constant_values=len(deltas)))

    result = np.zeros((len(deltas), len(levels)))
    for field, scores in enumerate(result):
        packed, references = [], []
        for step in steps:
            bits = step <= field
            ones = bits.view(np.uint8).sum(0, dtype=np.min_scalar_type(len(bits)))
            packed.append(np.packbits(bits, axis=1))
            references.append(np.packbits(ones > (levels * len(bits) + 1e-9)[:, None], axis=1))
        words = np.array(references).view(np.uint64)
        for own, reference in enumerate(references):
            apart = np.bitwise_count(words ^ words[own]).sum(2, np.int32)
            apart[own] = len(centre) + 1
            neighbours, cuts = apart.argmin(0), apart.min(0)
            for rival in np.unique(neighbours[cuts > 1]):
                at = np.flatnonzero((neighbours == rival) & (cuts > 1))
                d1, beta = (
                    _rows_within(distances(reference[at], packed[k]), cuts[at].max())
                    / len(steps[k])
                    for k in (own, rival)
                )
                radii = np.arange(d1.shape[1])
                working = (d1 >= 0.5) & (beta < 0.5) & (radii > 0) & (radii < cuts[at, None])
                working[:, 2:] &= d1[:, 2:] > d1[:, 1:-1]
                d1, beta, values = d1[working], beta[working], np.zeros(working.shape)
                loss = _entropy((1 - d1) / (2 - d1 - beta)) + _entropy(beta / (d1 + beta))
                values[working] = 1 - loss / 2
                scores[at] += values.max(1) / len(classes)
    return result
