"""NumPy's array files, which are always mapped."""

from functools import partial
from pathlib import Path

import numpy as np

from etalonic.errors import InputError
from etalonic.io.formats.raster import Raster, map_frame

MAX_FRAMES = 1_000_000


def rasters(path: Path) -> list[Raster]:
    array = np.lib.format.open_memmap(path, "r")
    match array.shape:
        case (height, width):
            count, channels = 1, 1
        case (height, width, 1 | 3 | 4 as channels):
            count = 1
        case (count, height, width):
            channels = 1
        case (count, height, width, 1 | 3 | 4 as channels):
            pass
        case _:
            raise InputError(f"an array of shape {array.shape} is not an image or a stack of them")
    if count > MAX_FRAMES:
        raise InputError(f"it holds {count:,} frames, and the limit is {MAX_FRAMES:,}")
    shape = (height, width, channels)
    fetch = partial(map_frame, path, array.offset, array.dtype, (count, *shape))
    return [
        Raster(shape, array.dtype, partial(fetch, i, "F" if np.isfortran(array) else "C"), True)
        for i in range(count)
    ]
