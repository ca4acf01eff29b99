"""The `n_jobs` argument as the core takes it."""

from typing import Any

import numpy as np

from etalonic.errors import InputError

EVERY_CORE = -1


def checked_jobs(n_jobs: Any, default: int = 1) -> int:
    if n_jobs is None:
        return default
    if not isinstance(n_jobs, int | np.integer) or not 0 < abs(int(n_jobs)) < 2**31:
        raise InputError(f"n_jobs must be a number of threads, or -1 for all cores, not {n_jobs!r}")
    return int(n_jobs)
