"""Learning classes of tiles from a few example patches."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from etalonic import iei
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.io.images import Frame
from etalonic.model import Model

_TILE_SIZES = (32, 24, 16, 12, 8)
_TILES_PER_CLASS = 1000


def learn_tiles(
    patches: Mapping[str, Sequence[Frame]],
    tile: int | None = None,
    *,
    ignore_rotation: bool = False,
    tolerance: float = 1,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Model:
    """A model that names a tile's class, or answers unknown when it is unlike that class's patches.

    `tile` is the side in pixels; by default, the largest that the patches allow, up to 32.
    `tolerance` scales how far from its class a tile may lie.
    """
    if len(patches) < 2:
        raise InputError(f"give examples of at least two classes, not {len(patches)}")
    if not 0 < tolerance < math.inf:
        raise InputError(f"the tolerance must be a number above 0, not {tolerance}")
    tile = tile or _largest_tile(patches)
    _require_room(patches, tile)
    encoder = iei.TileEncoder(ignore_rotation, n_jobs)
    classes = [_features(encoder, frames, tile) for frames in patches.values()]
    forest = iei.ContainerForestClassifier(
        class_weight="balanced", random_state=seed, n_jobs=n_jobs
    )
    forest.fit(np.vstack(classes), np.repeat(np.arange(len(classes)), list(map(len, classes))))
    centres, scales, radii = _familiar(classes, [_area(p) / tile**2 for p in patches.values()])
    model: Model = forest.model_.with_outputs(list(patches))
    return model.with_tiles(encoder.settings_, familiar=(centres, scales, tolerance * radii))


def _area(frames: Sequence[Frame]) -> int:
    return sum(frame.shape[0] * frame.shape[1] for frame in frames)


def _largest_tile(patches: Mapping[str, Sequence[Frame]]) -> int:
    """It fits in every patch, and four times in each class's patches."""
    side = min(min(frame.shape[:2]) for frames in patches.values() for frame in frames)
    room = min(side, *(math.isqrt(_area(frames) // 4) for frames in patches.values()))
    return next((size for size in _TILE_SIZES if size <= room), _TILE_SIZES[-1])


def _require_room(patches: Mapping[str, Sequence[Frame]], tile: int) -> None:
    for name, frames in patches.items():
        for frame in frames:
            height, width = frame.shape[:2]
            if min(height, width) < tile:
                raise InputError(
                    f"{frame.name}: this patch of {name} is {width}x{height}, "
                    f"smaller than a tile of {tile}x{tile}"
                )
        if _area(frames) < 2 * tile**2:
            raise InputError(
                f"the patches of {name} cover less than two tiles of {tile}x{tile}, which cannot "
                "show how the class varies; give more of them or use a smaller tile"
            )


def _features(encoder: "iei.TileEncoder", frames: Sequence[Frame], tile: int) -> Floats:
    """Of overlapping tiles, so that small patches show each detail in several positions."""
    step = max(1, tile // 4, math.isqrt(_area(frames) // _TILES_PER_CLASS))
    rows = []
    for frame in frames:
        pixels: NDArray[Any] = np.atleast_3d(frame[:])
        windows = sliding_window_view(pixels, (tile, tile, pixels.shape[2]))[::step, ::step]
        try:
            rows.append(encoder.fit_transform(windows.reshape(-1, *windows.shape[-3:])))
        except InputError as error:
            raise InputError(f"{frame.name}: {error.reason}") from None
    return np.vstack(rows)


def _familiar(classes: list[Floats], whole_tiles: list[float]) -> tuple[Floats, Floats, Floats]:
    """Each class's centre and scale by feature, and the root mean square deviation it allows."""
    centres = np.array([rows.mean(axis=0) for rows in classes])
    # A feature that never varied in a class is allowed a little of what separates the classes.
    least = 0.02 * centres.std(axis=0) + 1e-5 * np.abs(centres).max(axis=0) + 1e-12
    scales = np.maximum([rows.std(axis=0) for rows in classes], least)
    seen = [
        np.sqrt(np.mean(((rows - centre) / scale) ** 2, axis=1)).max()
        for rows, centre, scale in zip(classes, centres, scales, strict=True)
    ]
    # The fewer the examples, the more they understate how far their class spreads.
    return centres, scales, np.maximum(2.2 + 8 / np.array(whole_tiles), 1.01 * np.array(seen))
