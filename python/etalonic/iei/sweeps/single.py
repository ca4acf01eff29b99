"""One sweep."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from etalonic import _core
from etalonic._typing import Floats, Progress
from etalonic.errors import InputError
from etalonic.iei.sweeps.classes import as_stacks, is_dask
from etalonic.iei.sweeps.passes import Passes
from etalonic.iei.sweeps.results import Sweep, from_core
from etalonic.iei.sweeps.streamed import Streamed
from etalonic.jobs import EVERY_CORE, checked_jobs

MEMORY_BUDGET = _core.sweep.default_memory_budget


def sweep(
    classes: Iterable[Any],
    deltas: ArrayLike | None = None,
    levels: ArrayLike | None = None,
    base: int = 0,
    scale: ArrayLike | None = None,
    criterion: str = "shannon",
    n_jobs: int | None = None,
    *,
    memory_budget: int = MEMORY_BUDGET,
    scheduler: Any = None,
    progress: Progress | None = None,
) -> Sweep:
    """The exact criterion at every tolerance and selection level, and the best point among them.

    The criterion is in-sample, and finds an optimum even in noise: see `separability`.

    Parameters
    ----------
    classes
        A matrix of rows for each class, all of one width: an array of any number type and layout,
        a memory map, a Dask array or a `Stack`.
    deltas
        Tolerances, in any order. By default they follow the data's range.
    levels
        Selection levels in [0, 1]. By default 0.05, 0.1, ..., 0.95.
    base
        The class whose column means are the centre of the tolerance field.
    scale
        A factor on delta for each column.
    criterion
        "shannon" or "kullback".
    n_jobs
        Threads; by default every core.
    memory_budget
        About how many bytes the counts and histograms may take. Rows that are not in memory are
        read in blocks of a quarter of it.
    scheduler
        A Dask client or scheduler name to run on. Dask arrays use Dask's default without it.
    progress
        Called with the share of work done.
    """
    stacks = as_stacks(classes)
    options = core_options(deltas, levels, base, scale, criterion, memory_budget)
    n_jobs = checked_jobs(n_jobs, EVERY_CORE)
    block_bytes = memory_budget // 4
    passes: Passes
    if scheduler is not None or any(is_dask(part) for stack in stacks for part in stack.parts):
        from etalonic.iei.sweeps.distributed import Distributed

        passes = Distributed(stacks, block_bytes, scheduler)
    elif sum(stack.bytes_to_load() for stack in stacks) <= block_bytes:
        arrays = [stack.rows(0, stack.shape[0]) for stack in stacks]
        return from_core(_core.sweep.in_memory(arrays, options, n_jobs, progress))
    else:
        passes = Streamed(stacks, block_bytes, n_jobs)
    return from_core(_core.sweep.in_passes(passes, options, n_jobs, progress))


def core_options(
    deltas: ArrayLike | None,
    levels: ArrayLike | None,
    base: int,
    scale: ArrayLike | None,
    criterion: str,
    memory_budget: int = MEMORY_BUDGET,
) -> "_core.sweep.Options":
    for name, number in (("base", base), ("memory_budget", memory_budget)):
        if not isinstance(number, Integral) or not 0 <= number < 2**63:
            raise InputError(f"{name} must be a whole number, not negative; it is {number!r}")
    for name, grid in (("deltas", deltas), ("levels", levels)):
        if isinstance(grid, range) and len(grid) > _core.sweep.max_grid_points:
            raise InputError(f"the grid is too large: {name} has {len(grid):,} values")
    return _core.sweep.Options(
        _numbers(deltas, "deltas"),
        _numbers(levels, "levels"),
        base,
        _numbers(scale, "scale"),
        str(criterion),
        memory_budget,
    )


def _numbers(values: ArrayLike | None, name: str) -> Floats:
    """The core takes an empty list for the default."""
    if values is None:
        return np.empty(0)
    array = np.atleast_1d(values)
    if array.dtype.kind not in "uif" or array.ndim != 1 or not array.size:
        raise InputError(f"{name} must be a list of one or more numbers")
    return array.astype(np.float64)
