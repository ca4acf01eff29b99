"""Images made fit to look at, and the classes of their tiles drawn over them."""

from colorsys import hsv_to_rgb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic._typing import FilePath
from etalonic.io.atomic import replacing
from etalonic.io.images import Frame
from etalonic.workflows.segment import Segmentation

_LARGEST_OVERLAY = 8192
# Saturated, so that they show through any picture.
_TINTS = {
    "blue": (0, 90, 255),
    "orange": (255, 120, 0),
    "green": (0, 200, 60),
    "magenta": (240, 0, 220),
    "yellow": (255, 240, 0),
    "cyan": (0, 230, 240),
    "red": (230, 0, 20),
    "violet": (120, 30, 200),
}


def tint(index: int) -> tuple[str, tuple[int, ...]]:
    """The name and the RGB of a class's colour."""
    if index < len(_TINTS):
        return list(_TINTS.items())[index]
    colour = tuple(int(255 * part) for part in hsv_to_rgb(index * 0.618 % 1, 0.7, 0.8))
    return f"#{bytes(colour).hex()}", colour


def preview(frame: Frame, step: int) -> NDArray[np.uint8]:
    """Every `step`th pixel. Any depth but 8 bits is stretched to the range that it uses."""
    pixels: NDArray[Any] = frame[::step, ::step]
    if pixels.dtype == np.uint8:
        return pixels
    low, high = np.percentile(pixels, [0.5, 99.5])
    return np.asarray(np.interp(pixels, [low, high], [0, 255]), np.uint8)


def overlay(result: Segmentation, longest_side: int = _LARGEST_OVERLAY) -> NDArray[np.uint8]:
    """The image in RGB, with each tile tinted by its class and unknown tiles hatched."""
    height, width = result.frame.shape[:2]
    step = -(-max(height, width) // longest_side)
    grey = preview(result.frame.in_grey(), step)
    y, x = np.ogrid[0:height:step, 0:width:step]
    labels = result.labels[y // result.tile_height, x // result.tile_width]
    tints = np.array([*(tint(i)[1] for i in range(len(result.classes))), (255, 255, 255)])
    picture: NDArray[np.uint8] = (0.4 * tints).astype(np.uint8).take(labels, axis=0)
    picture += (np.arange(256) * 0.6).astype(np.uint8).take(grey)[..., None]
    picture[(labels < 0) & (y // step % 6 == -x // step % 6)] = 0
    return picture


def write_overlay(result: Segmentation, path: FilePath) -> None:
    """Write the overlay as PNG."""
    from PIL import Image

    with replacing(path) as file:
        Image.fromarray(overlay(result)).save(file, "PNG", compress_level=1)
