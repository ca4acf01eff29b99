from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic._core.model import Model, Output
from etalonic._core.sweep import Options
from etalonic._typing import Floats

def fit(
    rows: NDArray[np.floating[Any]],
    labels: NDArray[np.int32],
    grid: Options,
    base: int | None,
    stages: tuple[bool, bool, bool],
    output: Output,
    n_jobs: int,
    /,
) -> tuple[Model, int, Floats, list[tuple[str, float, float]]]:
    """The model, the base class, each class's level and the history."""

def assemble(
    centre: Floats,
    tolerances: Floats,
    references: NDArray[np.uint8],
    radii: Sequence[int],
    output: Output,
    /,
) -> Model: ...
def describe(model: Model, /) -> tuple[Floats, Floats, NDArray[np.uint8], NDArray[np.uint32]]:
    """The centre, tolerances, references and radii."""
