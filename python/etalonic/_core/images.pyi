from typing import Any

from numpy.typing import NDArray

from etalonic._typing import Floats

class TileEncoder:
    def __init__(
        self, height: int, width: int, channels: int, depth: str, ignore_rotation: bool
    ) -> None: ...
    def feature_names(self) -> list[str]: ...
    def encode_all(self, pixels: NDArray[Any], n_jobs: int) -> Floats: ...
