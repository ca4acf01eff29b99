"""Opening image files, array files and folders of them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic._typing import FilePath
from etalonic.errors import InputError
from etalonic.io.formats.raster import Raster
from etalonic.io.frame import Frame, naming_faults
from etalonic.region import Region

__all__ = [
    "Frame",
    "Region",
    "depth_name",
    "in_series_order",
    "is_image",
    "open_image",
    "open_images",
    "read_image",
    "require_same_depth",
]

_SIGNATURE = re.compile(
    rb"(?P<PNG>\x89PNG)|(?P<JPEG>\xff\xd8\xff)|(?P<BMP>BM.{13}\0\0\0)"
    rb"|(?P<TIFF>II[*+]\0|MM\0[*+])|(?P<NPY>\x93NUMPY)",
    re.DOTALL,
)
# A file that is named like an image is never passed over as a stray one.
_IMAGE_SUFFIX = re.compile(
    r"\.(png|jpe?g|bmp|tiff?|np[yz]|gif|webp|hei[cf]|avif|jp2|jxl|p[bgp]m)", re.IGNORECASE
)


def open_images(path: FilePath, *, grey: bool = False, region: Region | None = None) -> list[Frame]:
    """Every frame of a file, or of a folder's files in natural order. Only headers are read.

    `grey` turns colour into luma at the same depth, and `region` crops each frame.
    """
    path = Path(path)
    files = _image_files(path) if path.is_dir() else [path]
    frames = [frame for file in files for frame in _frames(file, grey, region)]
    if not frames:
        raise InputError(f"{path}: it holds no images")
    require_same_depth(frames)
    return frames


def open_image(path: FilePath, *, grey: bool = False, region: Region | None = None) -> Frame:
    """The frame of a file that holds one image, with the options of `open_images`."""
    frames = open_images(path, grey=grey, region=region)
    if len(frames) > 1:
        raise InputError(f"{path}: expected one image, but it holds {len(frames)}")
    return frames[0]


def read_image(path: FilePath, *, grey: bool = False, region: Region | None = None) -> NDArray[Any]:
    """The pixels of a file that holds one image, with the options of `open_images`."""
    return np.array(open_image(path, grey=grey, region=region))


def in_series_order(paths: Iterable[FilePath]) -> list[Path]:
    """The order given, unless it is a shell's alphabetical one, which puts 10 before 2."""
    given = [Path(path) for path in paths]
    names = [str(path) for path in given]
    letters = [re.sub(r"[\W_]", "", name).casefold() for name in names]  # as most locales compare
    numbered_alike = len({re.sub(r"[0-9]+", "0", name) for name in names}) == 1
    if numbered_alike and (names == sorted(names) or letters == sorted(letters)):
        return sorted(given, key=_natural)
    return given


def is_image(path: FilePath) -> bool:
    """Whether this is a folder, or a file that is an image by its content or its name."""
    path = Path(path)
    return path.is_dir() or bool(_IMAGE_SUFFIX.fullmatch(path.suffix) or _kind(path))


def require_same_depth(frames: Iterable[Frame]) -> None:
    """Refuse to compare frames whose grey levels are on different scales."""
    examples = {depth_name(frame.dtype): frame.name for frame in frames}
    if len(examples) > 1:
        (depth, name), (other_depth, other), *_ = examples.items()
        raise InputError(
            f"{name} is {depth} but {other} is {other_depth}, so their grey levels "
            "cannot be compared; save them at one depth"
        )


def depth_name(dtype: np.dtype[Any]) -> str:
    if dtype.kind == "f":
        return "floating-point"
    return f"{'signed ' * (dtype.kind == 'i')}{8 * dtype.itemsize}-bit"


def _image_files(folder: Path) -> list[Path]:
    visible = (file for file in folder.iterdir() if not file.name.startswith("."))
    return sorted((file for file in visible if not file.is_dir() and is_image(file)), key=_natural)


def _natural(file: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", str(file.parent / file.stem).casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], file.name


def _kind(file: Path) -> str | None:
    if file.exists() and not file.is_file():  # peeking into a pipe would use up its start
        return None
    with file.open("rb") as stream:
        match = _SIGNATURE.match(stream.read(18))
    return match.lastgroup if match else None


def _frames(file: Path, grey: bool, region: Region | None) -> list[Frame]:
    kind = _kind(file)
    with naming_faults(str(file)):
        rasters = _rasters(file.absolute(), kind)
    frames = []
    for number, raster in enumerate(rasters, 1):
        name = f"{file} page {number}" if len(rasters) > 1 else str(file)
        height, width = raster.upright_size
        frame = Frame(name, raster, (slice(0, height), slice(0, width)), grey)
        frames.append(frame.cropped(region) if region else frame)
    return frames


def _rasters(file: Path, kind: str | None) -> list[Raster]:
    if kind is None:
        raise InputError("this is not a PNG, JPEG, BMP, TIFF or .npy file")
    if kind == "NPY":
        from etalonic.io.formats import npy

        return npy.rasters(file)
    if kind == "TIFF":
        from etalonic.io.formats import tiff

        return tiff.rasters(file)
    from etalonic.io.formats import pictures

    return pictures.rasters(file, kind)
