"""Whether classes differ on rows that the sweep has not seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from etalonic import _core
from etalonic._typing import Progress
from etalonic.iei.sweeps.classes import Stack, as_stacks
from etalonic.iei.sweeps.single import core_options
from etalonic.jobs import EVERY_CORE, checked_jobs

MIN_ROWS = _core.sweep.min_rows_to_check
_SAMPLE_VALUES, _SAMPLE_BLOCKS = 1 << 22, 20


@dataclass(frozen=True)
class Separability:
    """The share of held-out rows given their own class: `by_class`, and their mean `accuracy`.

    The classes are `separable` when `accuracy` exceeds `chance` by more than `margin`. `rows` is
    how many were tested.
    """

    separable: bool
    accuracy: float
    chance: float
    margin: float
    by_class: tuple[float, ...]
    rows: int


def separability(
    classes: Iterable[Any],
    deltas: ArrayLike | None = None,
    levels: ArrayLike | None = None,
    base: int = 0,
    scale: ArrayLike | None = None,
    criterion: str = "shannon",
    n_jobs: int | None = None,
    *,
    progress: Progress | None = None,
) -> Separability:
    """Sweep five times, each time without one block of rows, and recognise the rows left out.

    The arguments are those of `sweep`. Each class needs at least 10 rows. A class of more than
    four million values is represented by 20 evenly spaced runs of its rows.
    """
    options = core_options(deltas, levels, base, scale, criterion)
    samples = [_sample(stack) for stack in as_stacks(classes)]
    fields = _core.sweep.separability(samples, options, checked_jobs(n_jobs, EVERY_CORE), progress)
    return Separability(**fields)


def _sample(stack: Stack) -> NDArray[Any]:
    rows, columns = stack.shape
    run = max(2, _SAMPLE_VALUES // max(1, columns) // _SAMPLE_BLOCKS)
    if run * _SAMPLE_BLOCKS >= rows:
        return stack.rows(0, rows)
    starts = np.linspace(0, rows - run, _SAMPLE_BLOCKS).astype(int).tolist()
    return np.concatenate([np.array(stack.rows(start, start + run)) for start in starts])
