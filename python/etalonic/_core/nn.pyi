from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from etalonic._core.model import Model, Output
from etalonic._typing import Floats

class Network:
    def __init__(
        self,
        sizes: list[int],
        activation: str,
        output: str,
        weights: Floats,
        shares: list[float],
        /,
    ) -> None: ...
    def fields(self) -> tuple[list[int], str, str, Floats, list[float]]: ...
    def gradient(
        self, X: NDArray[Any], y: Floats, weights: Floats | None, /
    ) -> tuple[float, Floats]: ...
    def jacobian(self, row: Floats, /) -> Floats: ...

class Ensemble:
    # The scalings are the offsets and scales of the inputs, then those of the outputs.
    def __init__(
        self, networks: list[Network], scalings: Sequence[list[float]], single: bool, /
    ) -> None: ...
    def fields(self) -> tuple[list[Network], tuple[list[float], ...], bool]: ...
    def member(self, index: int, /) -> Ensemble: ...

class History:
    losses: list[float]
    validation_scores: list[float]
    rows_seen: int
    solver: str
    stop: str

class Fit:
    ensemble: Ensemble
    histories: list[History]
    def fields(self) -> tuple[Any, ...]: ...

def fit(
    start: Fit | None,
    X: NDArray[Any],
    y: NDArray[Any],
    classes: int,
    output: str,
    weights: Floats | None,
    parameters: dict[str, Any],
    one_epoch: bool,
    n_jobs: int,
    /,
) -> Fit: ...
def make_model(ensemble: Ensemble, output: Output | None, /) -> Model: ...
