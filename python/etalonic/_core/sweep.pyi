from typing import Any

from numpy.typing import NDArray

from etalonic._typing import Floats, Progress

max_grid_points: int
default_memory_budget: int
min_rows_to_check: int

class Options:
    def __init__(
        self,
        deltas: Floats,
        levels: Floats,
        base: int,
        scale: Floats,
        criterion: str,
        budget: int,
        /,
    ) -> None: ...

def in_memory(
    classes: list[NDArray[Any]], options: Options, n_jobs: int, progress: Progress | None, /
) -> dict[str, Any]: ...
def in_passes(
    passes: object, options: Options, n_jobs: int, progress: Progress | None, /
) -> dict[str, Any]: ...
def separability(
    classes: list[NDArray[Any]], options: Options, n_jobs: int, progress: Progress | None, /
) -> dict[str, Any]: ...
