from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from etalonic._core.images import TileEncoder
from etalonic._typing import FilePath

_Method = TypeVar("_Method", bound=Callable[..., Any])
_Rows = NDArray[np.floating[Any]]
_Fields = tuple[Any, ...]
_Wanted = tuple[bool, bool, bool]
_Results = tuple[_Rows, NDArray[np.int32], NDArray[np.uint8]]

class Answer(Enum):
    quantities = 0
    probabilities = 1
    memberships = 2
    labels = 3

class LabelType(Enum):
    text = 0
    integer = 1
    real = 2
    boolean = 3

class Output:
    answer: Answer
    names: list[str]
    label_type: LabelType
    target: str
    unknown_below: float
    def __init__(
        self,
        answer: Answer,
        names: Sequence[str],
        label_type: LabelType,
        target: str,
        unknown_below: float,
        /,
    ) -> None: ...

class Model:
    kind: str
    may_be_unknown: bool
    output: Output
    metadata: dict[str, str]
    @staticmethod
    def load(path: FilePath, /) -> Model: ...
    @staticmethod
    def from_json(text: bytes | str, /) -> Model: ...
    def save(self, path: FilePath, /) -> None: ...
    def to_json(self) -> bytes: ...
    def inputs(self) -> list[_Fields]: ...
    def features(self) -> list[_Fields]: ...
    def with_inputs(self, inputs: Sequence[_Fields], features: Sequence[_Fields], /) -> Model: ...
    def with_output(self, output: Output, /) -> Model: ...
    def with_metadata(self, metadata: Mapping[str, str], /) -> Model: ...
    def fitted_on(self, X: _Rows, names: Sequence[str], /) -> Model: ...
    def choose(self, scores: NDArray[np.float64], /) -> int: ...
    def predict(self, X: _Rows, wanted: _Wanted, n_jobs: int, /) -> _Results: ...
    def predict_columns(
        self, columns: Sequence[_Rows], wanted: _Wanted, n_jobs: int, /
    ) -> _Results: ...
    def predict_tiles(self, image: NDArray[Any], wanted: _Wanted, n_jobs: int, /) -> _Results: ...
    def tiles(self) -> tuple[int, int, int, int, bool] | None: ...
    def with_tiles(
        self, encoder: TileEncoder, centres: _Rows, scales: _Rows, radii: Sequence[float], /
    ) -> Model: ...

def inputs_of(X: _Rows, /) -> list[_Fields]: ...
def make_features(X: _Rows, features: Sequence[_Fields], /) -> _Rows: ...
def with_shortcut(predict: _Method, /) -> _Method: ...
