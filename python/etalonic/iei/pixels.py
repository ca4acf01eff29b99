"""Arrays of pixels as the core takes them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic.errors import InputError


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
