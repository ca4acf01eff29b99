from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic._core.model import Model, Output

default_max_checks: int

class SizeLimits:
    def __init__(
        self, max_checks: int, max_depth: int | None, min_leaf_weight: float, /
    ) -> None: ...

class TreeOptions:
    def __init__(self, limits: SizeLimits, pruning: float, /) -> None: ...

class ForestOptions:
    def __init__(
        self, limits: SizeLimits, trees: int, max_features: int | None, seed: int, /
    ) -> None: ...

def fit(
    rows: NDArray[np.floating[Any]],
    labels: NDArray[np.int32],
    row_weights: NDArray[np.float64],
    class_weights: NDArray[np.float64],
    options: TreeOptions | ForestOptions,
    output: Output,
    n_jobs: int,
    /,
) -> Model: ...
def describe(model: Model, tree: int, /) -> list[tuple[int, int, list[tuple[Any, ...]]]]:
    """Each node's first child (0 for a leaf), radius, and checks or class weights."""

def route(model: Model, tree: int, row: NDArray[np.float64], /) -> list[list[bool]]:
    """For each container on the row's way, which of its checks fail."""

def containers(model: Model, /) -> int: ...
def importances(model: Model, /) -> NDArray[np.float64]: ...
