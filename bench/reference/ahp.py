"""Pairwise comparison in plain Python: the oracle for the core, and the baseline for its speed."""

import math
from itertools import combinations

TOLERANCE = 1e-13


def principal(matrix):
    """The largest eigenvalue and its eigenvector, scaled to sum to 1, by the power method."""
    weights = [1 / len(matrix)] * len(matrix)
    while True:
        product = [sum(a * w for a, w in zip(row, weights, strict=True)) for row in matrix]
        value = sum(product)
        before, weights = weights, [entry / value for entry in product]
        if all(abs(w - b) <= TOLERANCE * w for w, b in zip(weights, before, strict=True)):
            return value, weights


def complete(matrix):
    """Fills the NaN pairs so that the largest eigenvalue is least, one pair at a time."""
    pairs = [(i, j) for i, j in combinations(range(len(matrix)), 2) if math.isnan(matrix[i][j])]
    filled = [[1.0 if math.isnan(cell) else cell for cell in row] for row in matrix]
    change = math.inf
    while pairs and change > 1e-10:
        change = 0
        for i, j in pairs:
            right, left = principal(filled)[1], principal(list(zip(*filled, strict=True)))[1]
            # At this value the eigenvalue's derivative would vanish, were the vectors to stay.
            value = math.sqrt(right[i] * left[j] / (right[j] * left[i]))
            change = max(change, abs(value / filled[i][j] - 1))
            filled[i][j], filled[j][i] = value, 1 / value
    return filled


def priorities(matrix):
    """The largest eigenvalue and the weights of a reciprocal matrix with NaN for open pairs."""
    return principal(complete(matrix))
