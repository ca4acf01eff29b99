"""Arrays of pixels as the core takes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic.errors import InputError

DEPTHS = ("uint8", "uint16", "floating")


def as_pixels(image: NDArray[Any]) -> NDArray[Any]:
    """An image with an axis of channels, contiguous rows and a type that holds its values."""
    if image.dtype.kind not in "buif":
        raise InputError(f"pixels must be real numbers, not {image.dtype}")
    image = np.atleast_3d(image)
    dtype = np.dtype(image.dtype.char if image.dtype.char in "BHf" else np.float64)
    in_rows = image[:1].flags.c_contiguous and image.strides[0] > 0 and image.flags.aligned
    return image if in_rows and image.dtype == dtype else np.array(image, dtype, order="C")


def depth_of(dtype: np.dtype[Any]) -> str:
    """The scale of grey levels, as the core names it."""
    return dtype.name if dtype.char in "BH" else "floating"


def stacked_tiles(tiles: Any, settings: Mapping[str, Any]) -> NDArray[Any]:
    """Tiles of an encoder's size and depth, as an image that is one tile wide."""
    stack = np.asarray(tiles)
    height, width, channels = settings["height"], settings["width"], settings["channels"]
    shape = (height, width, channels) if stack.ndim == 4 or channels > 1 else (height, width)
    if stack.shape[1:] != shape or not len(stack):
        wanted = ", ".join(map(str, shape))
        raise InputError(f"this model takes tiles in the shape (n, {wanted}), not {stack.shape}")
    if stack.dtype.kind != "f" and depth_of(stack.dtype) != settings["depth"]:
        raise InputError(f"this model takes {settings['depth']} pixels, not {stack.dtype}")
    return as_pixels(stack.reshape(-1, width, channels))
