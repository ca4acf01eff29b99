"""What every format gives: where one image's pixels lie, and how to fetch them."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from etalonic.errors import InputError

MAX_DECODED_BYTES = 2**30


@dataclass(frozen=True)
class Raster:
    """An image as it is stored. Channels come last: grey or RGB, perhaps followed by alpha."""

    shape: tuple[int, int, int]
    dtype: np.dtype[Any]
    fetch: Callable[[], NDArray[Any]] = field(compare=False)
    mapped: bool = False
    orientation: int = 1  # as EXIF and TIFF number it
    token: bytes = field(default_factory=lambda: os.urandom(16))
    """Makes pickled copies equal, so that a cluster's worker decodes once for many windows."""

    def __post_init__(self) -> None:
        height, width, _ = self.shape
        if self.dtype.kind not in "buif" or self.dtype.itemsize > 8:
            raise InputError(f"it holds {self.dtype} values, not pixels")
        if 0 in self.shape:
            raise InputError("the image is empty")
        if not self.mapped and math.prod(self.shape) * self.dtype.itemsize > MAX_DECODED_BYTES:
            raise InputError(
                f"{width}x{height} pixels would take over {MAX_DECODED_BYTES >> 30} GiB to decode; "
                "save an image this large as uncompressed TIFF or .npy"
            )

    @property
    def upright_size(self) -> tuple[int, int]:
        height, width, _ = self.shape
        return (width, height) if self.orientation in (5, 6, 7, 8) else (height, width)

    def upright(self) -> NDArray[Any]:
        pixels = self.fetch().reshape(self.shape)
        if self.orientation in (3, 4, 6, 7):
            pixels = pixels[::-1]
        if self.orientation in (2, 3, 7, 8):
            pixels = pixels[:, ::-1]
        return pixels.swapaxes(0, 1) if self.orientation in (5, 6, 7, 8) else pixels


def map_frame(
    path: Path,
    offset: int,
    dtype: np.dtype[Any],
    stack_shape: tuple[int, ...],
    index: int,
    order: Literal["C", "F"] = "C",
) -> NDArray[Any]:
    """Map the file anew, so that the memory read through the view is released along with it."""
    frame: NDArray[Any] = np.asarray(np.memmap(path, dtype, "r", offset, stack_shape, order))[index]
    return frame
