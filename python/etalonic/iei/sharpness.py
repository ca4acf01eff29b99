"""The sharpest frame of a focus series."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from etalonic import _core
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.iei.sweeps.single import sweep
from etalonic.jobs import EVERY_CORE, checked_jobs
from etalonic.model.pixels import as_pixels
from etalonic.region import Region

_BATCH_BYTES = 2**25
_FIELD = (100, 310)  # rows and columns, as in the original electron-microscope experiment


@dataclass(frozen=True)
class Focus:
    """What `focus` found.

    Attributes
    ----------
    best
        The index of the sharpest frame.
    sharpness
        Each frame's smoothed gradient energy, in grey levels squared per pixel squared.
    at_end
        The best frame is the first or the last, so the true focus may lie outside the series.
    distinct
        The frames differ in sharpness by more than noise would make them.
    criterion
        If asked for, each frame's best IEI criterion against the first frame, or 0 where no
        container exists. It measures difference, not sharpness.
    """

    best: int
    sharpness: Floats
    at_end: bool
    distinct: bool
    criterion: Floats | None


def focus(
    frames: Iterable[ArrayLike],
    region: Region | tuple[int, int, int, int] | None = None,
    criterion: bool = False,
    n_jobs: int | None = None,
) -> Focus:
    """Find the sharpest frame of a series, despite noise, hot pixels and changes of exposure.

    Parameters
    ----------
    frames
        Images of one size and depth, each (height, width) or (height, width, channels). They are
        read a few at a time, so a memory map or a generator may be of any length.
    region
        The rectangle (x, y, width, height) to judge by. By default, the whole frame.
    criterion
        Also sweep each frame against the first, over the central 310x100 pixels of the region.
    n_jobs
        Threads to use. By default, every core.
    """
    if isinstance(region, tuple | list):
        region = Region(*region)
    details: list[_core.images.FrameDetail] = []
    criteria: list[float] = []
    first = None
    # A generator may refill one buffer, so each of its frames is measured before the next is drawn.
    batch_bytes = _BATCH_BYTES if isinstance(frames, np.ndarray | list | tuple) else 0
    for batch in _batches(_cropped(frames, region), batch_bytes):
        try:
            details += _core.images.measure_detail(batch, checked_jobs(n_jobs, EVERY_CORE))
        except InputError as error:
            if error.item is None:
                raise
            raise _fault(len(details) + error.item, error.reason) from None
        if criterion:
            first = _field(batch[0]) if first is None else first
            criteria += [_criterion(first, _field(frame), n_jobs) for frame in batch]
    return Focus(*_core.images.focus(details), np.array(criteria) if criterion else None)


def _fault(index: int, reason: str) -> InputError:
    return InputError(f"frame {index}: {reason}", reason, index)


def _cropped(frames: Iterable[ArrayLike], region: Region | None) -> Iterator[NDArray[Any]]:
    for index, frame in enumerate(map(np.asarray, frames)):
        if frame.ndim not in (2, 3):
            raise _fault(index, f"an image has two or three axes, not shape {frame.shape}")
        kind = "x".join(map(str, (*frame.shape[1::-1], *frame.shape[2:])))
        kind += (
            " floating-point pixels" if frame.dtype.kind == "f" else f" {frame.dtype.name} pixels"
        )
        if index == 0:
            expected = kind
        if kind != expected:
            raise _fault(index, f"it has {kind}, but the first frame has {expected}")
        yield as_pixels(frame[region.within(frame.shape, f"frame {index}")] if region else frame)


def _batches(frames: Iterator[NDArray[Any]], size: int) -> Iterator[list[NDArray[Any]]]:
    """Enough small frames to keep the threads busy, without holding a whole series."""
    for frame in frames:
        yield [frame, *islice(frames, size // max(1, frame.nbytes))]


def _field(frame: NDArray[Any]) -> NDArray[Any]:
    top, left = (
        max(0, size - wanted) // 2 for size, wanted in zip(frame.shape[:2], _FIELD, strict=True)
    )
    field = frame[top : top + _FIELD[0], left : left + _FIELD[1]]
    return field[..., 0].copy() if field.shape[2] == 1 else field.mean(axis=2)


def _criterion(first: NDArray[Any], field: NDArray[Any], n_jobs: int | None) -> float:
    best = sweep([first, field], n_jobs=n_jobs).best
    return 0.0 if best is None else best.criterion
