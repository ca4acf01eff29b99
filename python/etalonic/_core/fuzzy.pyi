from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from etalonic._core.model import Model, Output
from etalonic._typing import Floats

def fit(
    X: Floats,
    y: Floats,
    regions: NDArray[np.int32] | None,
    n_rules: int | None,
    hidden_layer_sizes: Sequence[int] | None,
    drop_inputs: bool,
    seed: int,
    output: Output,
    n_jobs: int,
    /,
) -> tuple[Model, dict[int, float]]: ...
def memberships(model: Model, /) -> Model: ...
def conclusions(model: Model, /) -> list[tuple[Model, list[int]]]: ...
def region_inputs(model: Model, /) -> list[int]: ...
