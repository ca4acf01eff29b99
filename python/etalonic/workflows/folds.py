"""Dealing rows into folds so that held-out scores do not flatter."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from etalonic._typing import Indices
from etalonic.analysis.training_set import row_keys
from etalonic.errors import InputError
from etalonic.workflows.dataset import Dataset

_DISTINCT_READINGS = 20


@dataclass(frozen=True)
class Folds:
    name: str
    of_row: Indices


def make_folds(data: Dataset, count: int = 5, ordered: bool = False, seed: int = 0) -> Folds:
    """Shuffled folds, or unbroken blocks if `ordered`. Each class is spread over the folds.

    A group stays in one fold, and so do a row and its copies.
    """
    if count < 2:
        raise InputError("cross-validation needs 2 or more folds")
    units = _copies(data) if data.groups is None else data.groups
    _, first, units = np.unique(units, return_index=True, return_inverse=True)
    count = min(count, len(first))
    if count < 2:
        raise InputError("cross-validation needs 2 or more groups")
    strata = np.zeros(len(first), np.intp)
    if data.task == "classes":
        strata = pd.factorize(data.targets.iloc[first, 0])[0]
    if ordered:
        within = pd.Series(strata).groupby(strata)
        folds = (within.cumcount() * count // within.transform("size")).to_numpy()
    else:
        order = np.lexsort([np.random.default_rng(seed).random(len(first)), strata])
        folds = np.argsort(order) % count
    used, folds = np.unique(folds, return_inverse=True)
    if len(used) < 2:
        raise InputError("cross-validation in blocks needs 2 or more rows or groups of a class")
    kind = "blocks" if ordered else "shuffled folds" if data.groups is None else "folds"
    return Folds(
        f"{len(used)} {kind}" + " of whole groups" * (data.groups is not None), folds[units]
    )


def _copies(data: Dataset) -> Indices:
    """Equal rows of fine readings are copies; with coarse settings alone they are new trials."""
    if (data.inputs.iloc[:10_000].nunique() < _DISTINCT_READINGS).all():
        return np.arange(len(data.inputs))
    return row_keys(data.inputs)
