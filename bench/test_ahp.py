from itertools import combinations

import numpy as np
import pytest

from etalonic import ahp
from reference import ahp as twin


def judgments(count, n):
    random = np.random.default_rng(1)
    weights = random.uniform(1, 5, (count, n, 1))
    errors = np.triu(random.normal(0, 0.4, (count, n, n)))
    return weights / weights.mT * np.exp(errors - errors.mT)


def power_method(stack):
    weights = np.ones((*stack.shape[:2], 1))
    while True:
        before, weights = weights, stack @ weights
        weights /= weights.sum(1, keepdims=True)
        if np.abs(weights - before).max() < 1e-12:
            return weights[..., 0]


@pytest.mark.parametrize("contender", ["etalonic", "NumPy power method", "plain Python"])
@pytest.mark.parametrize(("count", "n"), [(10_000, 5), (10_000, 15), (100, 100)])
def test_stack(measure, contender, count, n):
    stack = judgments(count, n)
    sample = stack[: count // 100].tolist()
    call, share = {
        "etalonic": (lambda: ahp.priorities(stack, n_jobs=1), 1),
        "NumPy power method": (lambda: power_method(stack), 1),
        "plain Python": (lambda: [twin.principal(matrix) for matrix in sample], 0.01),
    }[contender]
    measure(f"Priorities of {count:,} matrices, {n} × {n}", contender, call, share)


@pytest.mark.parametrize("contender", ["etalonic", "AHPy", "plain Python"])
@pytest.mark.parametrize("unanswered", [0, 4])
def test_one_matrix(measure, contender, unanswered):
    matrix = judgments(1, 7)[0]
    for i in range(unanswered):
        matrix[i, i + 2] = matrix[i + 2, i] = np.nan
    rows = matrix.tolist()
    pairs = {(i, j): rows[i][j] for i, j in combinations(range(7), 2) if rows[i][j] > 0}
    peer = pytest.importorskip("ahpy") if contender == "AHPy" else None
    calls = {
        "etalonic": lambda: ahp.priorities(matrix),
        "AHPy": lambda: peer.Compare("matrix", pairs, precision=8),
        "plain Python": lambda: twin.priorities(rows),
    }
    workload = "Priorities of one 7 × 7 matrix" + f", {unanswered} pairs open" * bool(unanswered)
    measure(workload, contender, calls[contender])
