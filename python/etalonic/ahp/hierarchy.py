"""Carrying weights down a hierarchy, and the alternatives' scores up it."""

from collections.abc import Callable

import numpy as np

from etalonic import _core
from etalonic._typing import Floats
from etalonic.ahp.study import Study

LocalWeights = Callable[[str], Floats]
"""The weights of a matrix's items by its name: one row, or a row for each of many scenarios."""


def overall_weights(study: Study, local: LocalWeights) -> dict[str, Floats]:
    """Each criterion's share of the goal, in each scenario."""
    overall = {study.top: np.ones(1)}
    for name, items in study.matrices.items():
        if study.compares_criteria(name):
            overall.update(zip(items, overall[name] * local(name).T, strict=True))
    return overall


def leaves(study: Study) -> list[str]:
    """The criteria that have no sub-criteria, in the order of the hierarchy."""
    found, waiting = [], [study.top]
    while waiting:
        name = waiting.pop()
        if study.compares_criteria(name):
            waiting += reversed(study.matrices[name])
        else:
            found.append(name)
    return found


def total_weights(study: Study, local: LocalWeights) -> Floats:
    """The weights of the alternatives or, without any, of the leaves, in each scenario."""
    overall = overall_weights(study, local)
    if not len(study.alternatives):
        return np.column_stack(np.broadcast_arrays(*(overall[name] for name in leaves(study))))
    scores = sum(
        overall[name][:, None] * _core.ahp.scores(local(name), study.mode) for name in leaves(study)
    )
    return _core.ahp.totals(np.asarray(scores), study.mode)


def leaders(weights: Floats) -> Floats:
    """Marks the greatest of each row, and any that differ from it only by rounding."""
    return np.asarray(weights >= weights.max(-1, keepdims=True) * (1 - 1e-9), float)
