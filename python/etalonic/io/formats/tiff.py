"""TIFF, through tifffile. Uncompressed pages are mapped."""

import math
import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tifffile import COMPRESSION, PHOTOMETRIC, PLANARCONFIG, TiffFile, TiffPage

from etalonic.errors import InputError
from etalonic.io.formats.raster import Raster, map_frame


def rasters(path: Path) -> list[Raster]:
    with TiffFile(path) as file:
        if _interleaves_channels(file):
            raise InputError("it is a stack with several channels; save each channel on its own")
        pages = (page.aspage() for page in file.pages)
        found = [
            raster
            for page in pages
            if not (page.is_reduced or page.is_mask)
            for raster in _page_rasters(path, page)
        ]
        # tifffile stops quietly at a link that leads past the end of the file.
        file.filehandle.seek(file.pages.next_page_offset or 0)
        if file.filehandle.read(file.tiff.offsetsize) != bytes(file.tiff.offsetsize):
            raise EOFError("pages are missing")
    return found


def _interleaves_channels(file: TiffFile) -> bool:
    """Channels alone may be frames: that is how tifffile labels a stack unless told otherwise."""
    if layout := file.imagej_metadata:
        return bool(1 < layout.get("channels", 1) < layout.get("images", 1))
    sizes = dict(re.findall(r'Size([CZT])="(\d+)"', file.ome_metadata or "")[:3])
    channels = int(sizes.pop("C", 1)) // file.pages.first.samplesperpixel
    # With fewer pages than that, each channel has a file of its own.
    return 1 < channels < channels * math.prod(map(int, sizes.values())) <= len(file.pages)


def _page_rasters(path: Path, page: TiffPage) -> list[Raster]:
    _require_grey_or_rgb(page)
    count = _frames_behind(page)
    ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))
    if max(ends) + (count - 1) * page.nbytes > page.parent.filehandle.size:
        raise EOFError("pixels are missing")
    size, channels, dtype = (
        (page.imagelength, page.imagewidth),
        page.samplesperpixel,
        np.dtype(page.dtype),
    )
    orientation = int(page.tags.valueof("Orientation", 1))
    plain = page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB)
    if plain and page.is_final and not _in_planes(page):
        shape, dtype = (*size, channels), dtype.newbyteorder(page.parent.byteorder)
        fetch = partial(map_frame, path, page.dataoffsets[0], dtype, (count, *shape))
        return [Raster(shape, dtype, partial(fetch, i), True, orientation) for i in range(count)]
    if page.photometric == PHOTOMETRIC.PALETTE:
        palette = _palette(page)
        channels, dtype = palette.shape[1], palette.dtype
    return [
        Raster((*size, channels), dtype, partial(_decode, path, page.offset, i), False, orientation)
        for i in range(count)
    ]


def _require_grey_or_rgb(page: TiffPage) -> None:
    if page.dtype is None or page.imagedepth > 1:
        raise InputError("its pages are volumes or have an unknown sample format")
    decodes_to_rgb = (page.photometric, page.compression) == (PHOTOMETRIC.YCBCR, COMPRESSION.JPEG)
    grey = page.photometric in (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE)
    if not (grey or page.photometric == PHOTOMETRIC.RGB or decodes_to_rgb):
        raise InputError(f"its colours are {PHOTOMETRIC(page.photometric).name}; save it as RGB")
    # Extra samples of kind 0 are measurements, not alpha; but after RGB, one may be mere padding.
    if page.samplesperpixel > (2 if grey else 4) or (grey and 0 in page.extrasamples):
        raise InputError(f"it has {page.samplesperpixel} bands; save one band, or RGB")


def _frames_behind(page: TiffPage) -> int:
    """ImageJ describes only the first page of a stack that is over 4 GB."""
    file = page.parent
    if len(file.pages) > 1 or not page.is_final:
        return 1
    if file.imagej_metadata:
        return int(file.imagej_metadata.get("images", 1))
    return int(file.series[0].size // page.size) if file.is_shaped else 1


def _in_planes(page: TiffPage) -> bool:
    return page.samplesperpixel > 1 and page.planarconfig == PLANARCONFIG.SEPARATE


def _palette(page: TiffPage) -> NDArray[Any]:
    """A row per colour, in 8 bits where that is what the 16-bit entries were widened from."""
    colours = np.asarray(page.colormap).T
    high, low = colours >> 8, colours & 255
    if ((low == high) | (low == 0)).all():
        colours = high.astype(np.uint8)
    return colours[:, :1] if (colours == colours[:, :1]).all() else colours


def _decode(path: Path, offset: int, frame: int) -> NDArray[Any]:
    with TiffFile(path) as file:
        file.filehandle.seek(offset)  # asking for page n would walk the n pages before it
        page = TiffPage(file, index=0)
        page.dataoffsets = tuple(start + frame * page.nbytes for start in page.dataoffsets)
        pixels: NDArray[Any] = page.asarray()
        if _in_planes(page):
            pixels = np.moveaxis(pixels, 0, -1)
        if page.photometric == PHOTOMETRIC.PALETTE:
            pixels = _palette(page).take(pixels, axis=0)
        elif page.photometric == PHOTOMETRIC.MINISWHITE:
            pixels = ~pixels if pixels.dtype.kind != "f" else -pixels
            if pixels.dtype.kind == "u":
                pixels &= 2**page.bitspersample - 1
        return pixels
