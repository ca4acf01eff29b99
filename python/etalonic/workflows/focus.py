"""Choosing the sharpest of some image files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from etalonic import iei
from etalonic._typing import FilePath, Progress
from etalonic.errors import InputError
from etalonic.io.images import Frame, in_series_order, open_images, require_same_depth
from etalonic.region import Region


@dataclass(frozen=True)
class FocusSeries:
    sharpest: str
    names: list[str]
    focus: iei.Focus
    frames: list[Frame] = field(repr=False)


def find_focus(
    paths: Sequence[FilePath],
    region: Region | None = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> FocusSeries:
    """Take the frames of these files, stacks and folders as one series."""
    paths = in_series_order(paths)
    frames = [frame for path in paths for frame in open_images(path, grey=True, region=region)]
    require_same_depth(frames)
    if len(frames) == 1:
        raise InputError(f"{frames[0].name} is one image, and a series needs at least two frames")

    def reported() -> Iterator[Frame]:
        for done, frame in enumerate(frames):
            if progress:
                progress(done / len(frames))
            yield frame

    try:
        found = iei.focus(reported(), criterion=True, n_jobs=n_jobs)
    except InputError as error:
        if error.item is None:
            raise
        raise InputError(f"{frames[error.item].name}: {error.reason}") from None
    return FocusSeries(frames[found.best].name, [frame.name for frame in frames], found, frames)
