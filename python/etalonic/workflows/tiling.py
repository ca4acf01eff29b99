"""Running a tile model over an image of any size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from etalonic._typing import Floats, Progress
from etalonic.errors import InputError
from etalonic.io.images import Frame, depth_name
from etalonic.jobs import checked_jobs
from etalonic.model import Model, Status
from etalonic.model.pixels import as_pixels

UNKNOWN = "unknown"

_BAND_PIXELS = 2**22
_DEPTH_NAMES = {"uint8": "8-bit", "uint16": "16-bit", "floating": "floating-point"}


@dataclass(frozen=True)
class TileGrid:
    """A class index (-1 for unknown) and every class's score, for each cell of a grid."""

    classes: NDArray[np.int32]
    scores: Floats


def label_tiles(
    model: Model, frame: Frame, n_jobs: int | None = None, progress: Progress | None = None
) -> TileGrid:
    """A cell that the image's edge cuts short is judged by the whole tile that ends there."""
    frame = _suited(frame, model)
    height, width = tile_size(model)
    across = -(-frame.shape[1] // width)
    classes, scores = [], []
    for rows in _bands(frame, height):
        band = frame[rows]
        if spare := frame.shape[1] % width:
            band = np.hstack([band[:, :-spare], band[:, -width:]])
        found = model.core.predict_tiles(as_pixels(band), (True, True, True), checked_jobs(n_jobs))
        if (found[2] == Status.UNUSABLE).any():
            raise InputError(f"{frame.name}: a pixel is NaN, infinite or too large")
        scores.append(found[0].reshape(-1, across, len(model.outputs)))
        classes.append(found[1].reshape(-1, across))
        if progress:
            progress(rows.stop / len(frame))
    return TileGrid(np.concatenate(classes), np.concatenate(scores, dtype=np.float64))


def tile_size(model: Model) -> tuple[int, int]:
    if model.tiles is None:
        raise InputError("this model was not trained on tiles; make one with `etalonic segment -o`")
    return model.tiles["height"], model.tiles["width"]


def require_depth(frame: Frame, depth: str) -> None:
    if depth_name(frame.dtype) != depth:
        raise InputError(
            f"{frame.name} is {depth_name(frame.dtype)} but the model learned from {depth} images, "
            "so their grey levels cannot be compared"
        )


def _bands(frame: Frame, tile_height: int) -> Iterator[slice]:
    step = tile_height * max(1, _BAND_PIXELS // (tile_height * frame.shape[1]))
    whole = len(frame) - len(frame) % tile_height
    yield from (slice(top, min(top + step, whole)) for top in range(0, whole, step))
    if whole < len(frame):
        yield slice(len(frame) - tile_height, len(frame))


def _suited(frame: Frame, model: Model) -> Frame:
    height, width = tile_size(model)
    assert model.tiles
    if frame.shape[0] < height or frame.shape[1] < width:
        raise InputError(f"{frame.name} is smaller than one tile of {width}x{height}")
    require_depth(frame, model.metadata.get("depth") or _DEPTH_NAMES[model.tiles["depth"]])
    if model.tiles["channels"] == 1:
        return frame.in_grey()
    if frame.shape[2:] != (model.tiles["channels"],):
        raise InputError(f"{frame.name} lacks the colour channels that the model learned from")
    return frame
