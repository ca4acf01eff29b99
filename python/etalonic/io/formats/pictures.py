"""PNG, JPEG and BMP."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile

from etalonic.errors import InputError
from etalonic.io.formats.raster import Raster


def rasters(path: Path, kind: str) -> list[Raster]:
    with _open(path, kind) as image:
        if getattr(image, "is_animated", False):
            raise InputError("it is an animation; save its frames as files or as a TIFF stack")
        size = (image.height, image.width)
        # The base class reads the header alone, where PNG's own method decodes the whole image.
        orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)
        mode = "L" if _is_grey(image) else "RGB"
        stored = str(image.tile[0].args) if kind == "PNG" else ""
    if stored.startswith("LA"):  # Pillow presents 16-bit grey with alpha as RGBA
        mode = "L"
    dtype = np.dtype(np.uint16 if stored.endswith(";16B") else np.uint8)
    fetch = partial(_decode_png, path, mode) if stored else partial(_decode, path, kind, mode)
    return [Raster((*size, len(mode)), dtype, fetch, False, orientation)]


def _open(path: Path, kind: str) -> ImageFile.ImageFile:
    """Unlike Image.open, this loads one plugin and leaves the size limit to Raster."""
    if kind == "PNG":
        from PIL.PngImagePlugin import PngImageFile

        return PngImageFile(path)
    if kind == "JPEG":
        from PIL.JpegImagePlugin import JpegImageFile

        return JpegImageFile(path)
    from PIL.BmpImagePlugin import BmpImageFile

    return BmpImageFile(path)


def _is_grey(image: Image.Image) -> bool:
    if image.mode != "P" or image.palette is None:
        return image.mode in ("1", "L", "LA", "I;16")
    layout, entries = image.palette.getdata()
    colours = np.frombuffer(bytes(entries), np.uint8).reshape(-1, len(layout))[:, :3]
    return bool((colours == colours[:, :1]).all())


def _decode(path: Path, kind: str, mode: str) -> NDArray[Any]:
    with _open(path, kind) as image:
        return np.asarray(image if image.mode == mode else image.convert(mode))


def _decode_png(path: Path, mode: str) -> NDArray[Any]:
    """Unlike Pillow, libpng keeps 16-bit colour and verifies the pixels' checksums."""
    from imagecodecs import png_decode

    return np.atleast_3d(png_decode(path.read_bytes()))[..., : len(mode)]
