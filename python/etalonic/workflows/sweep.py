"""A sweep of image files: one file or folder for each class."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from etalonic import iei
from etalonic._typing import Progress
from etalonic.errors import InputError
from etalonic.iei.sweeps.held_out import MIN_ROWS
from etalonic.iei.sweeps.single import MEMORY_BUDGET
from etalonic.io.images import Frame, open_images, require_same_depth
from etalonic.region import Region
from etalonic.workflows.cluster import connected
from etalonic.workflows.scan_lines import image_metadata
from etalonic.workflows.tiling import UNKNOWN


@dataclass(frozen=True)
class SweepSettings:
    deltas: Sequence[float] | None = None
    levels: Sequence[float] | None = None
    base: str | None = None
    """A name or, if nothing has that name, a number from 1. By default the first."""
    criterion: str = "shannon"
    region: Region | None = None
    memory_budget: int = MEMORY_BUDGET
    n_jobs: int = -1
    scheduler: str | None = None

    def grid(self) -> dict[str, Any]:
        return {"deltas": self.deltas, "levels": self.levels, "criterion": self.criterion}

    def base_among(self, names: Sequence[str]) -> int:
        if self.base is None:
            return 0
        if self.base in names:
            return names.index(self.base)
        if self.base.isdecimal() and 1 <= int(self.base) <= len(names):
            return int(self.base) - 1
        raise InputError(
            f"--base {self.base}: give a number from 1 to {len(names)}, or a name like {names[0]}"
        )


@dataclass(frozen=True)
class SweptClass:
    name: str
    images: int
    rows: int
    first_image: Frame | NDArray[Any] = field(repr=False)


@dataclass(frozen=True)
class SweepStudy:
    classes: list[SweptClass]
    base: int
    criterion: str
    sweep: "iei.Sweep"
    separability: "iei.Separability | None"
    """None when the check was not asked for, or a class has too few rows for it."""
    seconds: float
    notes: list[str]


def sweep_files(
    paths: Sequence[Path],
    settings: SweepSettings,
    check: bool = True,
    model_path: Path | None = None,
    progress: Progress | None = None,
) -> SweepStudy:
    if len(paths) < 2:
        raise InputError(
            "a sweep needs at least two classes: give a file or folder for each, "
            "or compare the parts of one with --each-frame or --windows"
        )
    names = class_names(paths)
    if model_path and UNKNOWN in map(str.casefold, names):
        raise InputError(
            f"a model answers {UNKNOWN!r} for no class, so rename the class of that name"
        )
    classes = [open_images(path, grey=True, region=settings.region) for path in paths]
    frames = [frame for images in classes for frame in images]
    require_comparable(frames)
    fits = (
        sum(np.prod(frame.shape) * frame.dtype.itemsize for frame in frames)
        <= settings.memory_budget
    )
    # Decoding costs more than sweeping, so what fits in the budget is read only once.
    parts = (
        [[np.asarray(frame) for frame in images] for images in classes]
        if fits and not settings.scheduler
        else classes
    )
    with _naming_pixels(classes):
        study = sweep_images(dict(zip(names, parts, strict=True)), settings, check, progress)
    if any(frame.raster.shape[2] >= 3 for frame in frames):
        study.notes.append("Colour images were read as grey (luma), at their own depth.")
    if settings.region and settings.region.x:
        study.notes.append(f"Column 0 here is column {settings.region.x} of the images.")
    if model_path:
        _save(study, image_metadata(classes, settings.region), model_path)
    return study


def sweep_images(
    classes: Mapping[str, Sequence[Any]],
    settings: SweepSettings,
    check: bool = True,
    progress: Progress | None = None,
) -> SweepStudy:
    """Sweep named classes, each a list of frames or arrays, and check them on held-out rows."""
    stacks = [iei.Stack(images) for images in classes.values()]
    base = settings.base_among(list(classes))
    options: dict[str, Any] = settings.grid() | {"base": base, "n_jobs": settings.n_jobs}
    notes = []
    if check and min(stack.shape[0] for stack in stacks) < MIN_ROWS:
        notes.append(f"Separability was not checked: that takes {MIN_ROWS} rows in each class.")
        check = False
    tell, share = progress or (lambda _: None), 0.7 if check else 1
    with connected(settings.scheduler) as client:
        started = time.perf_counter()
        found = iei.sweep(
            stacks,
            **options,
            memory_budget=settings.memory_budget,
            scheduler=client,
            progress=lambda done: tell(share * done),
        )
        seconds = time.perf_counter() - started
    held_out = None
    if check:
        held_out = iei.separability(
            stacks, **options, progress=lambda done: tell(share + (1 - share) * done)
        )
    described = [
        SweptClass(name, len(stack.parts), stack.shape[0], stack.parts[0])
        for name, stack in zip(classes, stacks, strict=True)
    ]
    return SweepStudy(described, base, settings.criterion, found, held_out, seconds, notes)


def require_comparable(frames: Sequence[Frame]) -> None:
    require_same_depth(frames)
    for frame in frames:
        if frame.shape[1] != frames[0].shape[1]:
            raise InputError(
                f"{frame.name} is {frame.shape[1]} pixels wide and {frames[0].name} is "
                f"{frames[0].shape[1]}; all need one width, which --region can cut"
            )


def class_names(paths: Sequence[Path]) -> list[str]:
    """The shortest form of the paths that tells them apart."""
    whole = [path.resolve() for path in paths]
    for names in (
        [path.name if path.is_dir() else path.stem for path in whole],
        [path.name for path in whole],
        [str(path) for path in paths],
    ):
        if len(set(names)) == len(names):
            return names
    return [f"{path} ({number})" for number, path in enumerate(paths, 1)]


@contextmanager
def _naming_pixels(classes: list[list[Frame]]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.item is None or error.row is None or error.column is None:
            raise
        row, frames = error.row, iter(classes[error.item])
        while row >= len(frame := next(frames)):
            row -= len(frame)
        top, left = (side.start for side in frame.window)
        place = f"{frame.name}, row {top + row}, column {left + error.column}"
        raise InputError(f"{place}: {error.reason}") from None


def _save(study: SweepStudy, metadata: dict[str, str], path: Path) -> None:
    if study.sweep.best is None:
        raise InputError(f"no container exists anywhere on the grid, so {path} was not written")
    model = iei.containers_model(study.sweep, [each.name for each in study.classes])
    model.with_metadata(metadata).save(path)
    study.notes.append(f"The model was saved as {path}.")
