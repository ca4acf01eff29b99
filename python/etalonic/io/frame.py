"""One image of a file, read only when its pixels are asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from etalonic.errors import InputError
from etalonic.io.formats.raster import Raster
from etalonic.region import Region

# BT.601 luma in 65536ths. They sum to one, so a grey pixel keeps its value.
_LUMA = (19595, 38470, 7471)
_LEAST_MAPPED_BYTES = 2**24


@dataclass(frozen=True, eq=False)
class Frame:
    """An image of shape (height, width), or (height, width, 3) in colour.

    `frame[first:last]` reads those rows, and `np.asarray(frame)` all of them. Large arrays may
    be read-only views of the file. A frame pickles as its path and layout, without pixels.
    """

    name: str
    raster: Raster
    window: tuple[slice, slice]
    grey: bool

    @property
    def shape(self) -> tuple[int, ...]:
        size = tuple(side.stop - side.start for side in self.window)
        return size if self.grey or self.raster.shape[2] < 3 else (*size, 3)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        stored = self.raster.dtype.newbyteorder("=")
        return np.dtype({"?": np.uint8, "e": np.float32}.get(stored.char, stored))

    def in_grey(self) -> "Frame":
        return replace(self, grey=True)

    def cropped(self, region: Region) -> "Frame":
        rows, columns = (
            slice(old.start + new.start, old.start + new.stop)
            for old, new in zip(self.window, region.within(self.shape, self.name), strict=True)
        )
        return replace(self, window=(rows, columns))

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, key: slice | tuple[slice, ...]) -> NDArray[Any]:
        key = key if isinstance(key, tuple) else (key,)
        mapped = self.raster.mapped
        whole = (len(range(len(self))[key[0]]), self.shape[1]) == self.raster.upright_size
        with naming_faults(self.name):
            pixels = self.raster.upright() if whole or mapped else _remembered(self.raster)
        pixels = self._converted(pixels[self.window][key[:2]])
        # Each view keeps its file open, or the whole decoded image in memory.
        if pixels.nbytes < _LEAST_MAPPED_BYTES if mapped else not whole:
            pixels = pixels.copy()
        return pixels[..., key[2]] if len(key) > 2 else pixels

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self[:], dtype, copy=copy)

    def _converted(self, pixels: NDArray[Any]) -> NDArray[Any]:
        if pixels.dtype == bool:
            pixels = pixels * np.uint8(255)
        pixels = pixels.astype(self.dtype, copy=False)
        if pixels.shape[2] < 3:
            return pixels[..., 0]
        return to_grey(pixels) if self.grey else pixels[..., :3]


@lru_cache(maxsize=2)
def _remembered(raster: Raster) -> NDArray[Any]:
    """Reading a compressed image part by part decodes it once."""
    return raster.upright()


def to_grey(pixels: NDArray[Any]) -> NDArray[Any]:
    """The luma of an RGB image, at the same depth."""
    grey = np.empty(pixels.shape[:2], pixels.dtype)
    step = 1 + 2**16 // max(1, grey.shape[1])  # the wide intermediate values stay in the cache
    for first in range(0, len(grey), step):
        grey[first : first + step] = _luma(pixels[first : first + step])
    return grey


def _luma(pixels: NDArray[Any]) -> Any:
    if pixels.dtype in (np.uint8, np.uint16):
        return sum((pixels[..., i] * np.uint32(w) for i, w in enumerate(_LUMA)), 2**15) >> 16
    red, green, blue = (pixels[..., i].astype(np.float64) for i in range(3))
    luma = green + ((red - green) * _LUMA[0] + (blue - green) * _LUMA[2]) / 2**16
    return luma if pixels.dtype.kind == "f" else np.rint(luma)


@contextmanager
def naming_faults(name: str) -> Iterator[None]:
    """Turn whatever a decoder raises on a bad file into an error that names the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "filename", None):
            raise
        raise InputError(f"{name}: the file is damaged or cut short ({error})") from error
