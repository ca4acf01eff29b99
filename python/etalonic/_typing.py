"""Type names shared by the whole package."""

from collections.abc import Callable
from os import PathLike
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
FilePath: TypeAlias = str | PathLike[str]
Progress: TypeAlias = Callable[[float], None]
"""Told the share of work done, from 0 to 1."""
