"""How close predictions come to the truth."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etalonic._typing import Indices
from etalonic.workflows.dataset import Task

UNKNOWN = "(unknown)"


@dataclass(frozen=True)
class Confusion:
    """`counts[i, j]` rows of `classes[i]` were taken for `classes[j]`."""

    classes: list[str]
    counts: Indices

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.counts, pd.Index(self.classes, name="true"), self.classes)


def confusion(truth: NDArray[Any], predicted: NDArray[Any]) -> Confusion:
    """A prediction of None counts as a class of its own, and so as wrong."""
    codes, found = pd.factorize(np.concatenate([truth, predicted]))
    names = [*map(str, found), *[UNKNOWN] * bool((codes < 0).any())]
    size = len(names)
    rows, columns = np.split(codes % size, 2)
    counts = np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)
    order = sorted(range(size), key=lambda k: _natural(names[k]))
    return Confusion([names[k] for k in order], counts[np.ix_(order, order)])


def _natural(name: str) -> tuple[bool, int, str]:
    return name == UNKNOWN, len(name) if name.isdigit() else 0, name


def measure(
    task: Task, names: Sequence[str], truth: NDArray[Any], predicted: NDArray[Any]
) -> dict[str, dict[str, float]]:
    """For each target, its measures by name. The first measure is the main one; more is better."""
    columns = (values.reshape(len(truth), -1).T for values in (truth, predicted))
    score = _closeness if task == "quantities" else _agreement
    return {name: score(*pair) for name, *pair in zip(names, *columns, strict=True)}


def _closeness(truth: NDArray[Any], predicted: NDArray[Any]) -> dict[str, float]:
    errors = predicted - truth
    squared, variance = float(np.mean(errors**2)), float(np.var(truth))
    return {
        "r_squared": 1 - squared / variance if variance else np.nan,
        "rmse": squared**0.5,
        "mae": float(np.mean(np.abs(errors))),
    }


def _agreement(truth: NDArray[Any], predicted: NDArray[Any]) -> dict[str, float]:
    counts = confusion(truth, predicted).counts
    right, present = counts.diagonal(), counts.sum(axis=1)
    return {
        "accuracy": float(right.sum() / present.sum()),
        "balanced_accuracy": float(np.mean(right[present > 0] / present[present > 0])),
    }
