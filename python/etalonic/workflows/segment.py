"""Labelling every tile of an image."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from etalonic._typing import FilePath, Floats, Progress
from etalonic.errors import InputError
from etalonic.io.images import Frame, depth_name, open_image, open_images, require_same_depth
from etalonic.model import Model
from etalonic.region import Region
from etalonic.workflows.patches import learn_tiles
from etalonic.workflows.tiling import UNKNOWN, label_tiles, tile_size

if TYPE_CHECKING:
    import pandas as pd

Example = tuple[str, Region | Path]
"""A class's name, and a rectangle of the image or a file or folder of patches."""


@dataclass(frozen=True)
class Segmentation:
    """`labels` is the grid of tiles, as indices into `classes`, with -1 for unknown."""

    image: str
    region: Region
    tile_height: int
    tile_width: int
    in_colour: bool
    classes: list[str]
    shares: dict[str, float]
    labels: NDArray[np.int32]
    scores: Floats = field(repr=False)
    frame: Frame = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """A row for each tile: its place in the whole image, its class, and each class's score."""
        import pandas as pd

        row, column = np.indices(self.labels.shape).reshape(2, -1)
        x, y = column * self.tile_width, row * self.tile_height
        columns = {
            "x": self.region.x + x,
            "y": self.region.y + y,
            "width": np.minimum(self.tile_width, self.region.width - x),
            "height": np.minimum(self.tile_height, self.region.height - y),
            "class": np.array([*self.classes, UNKNOWN], object)[self.labels.ravel()],
        }
        for index, name in enumerate(self.classes):
            columns[f"score {name}"] = self.scores[..., index].ravel().round(4)
        return pd.DataFrame(columns)


def learn_examples(image: FilePath, examples: Iterable[Example], **options: Any) -> Model:
    """Learn in colour if the image and all patches have it. Options are those of `learn_tiles`."""
    whole = open_image(image)  # its rectangles share one decoding
    patches: dict[str, list[Frame]] = defaultdict(list)
    for name, source in examples:
        if name.casefold() in ("", UNKNOWN):
            raise InputError(f"{source}: a class cannot be named {name!r}")
        if isinstance(source, Region):
            patches[name].append(replace(whole.cropped(source), name=f"{name}={source}"))
        else:
            patches[name] += open_images(source)
    frames = [whole, *(frame for group in patches.values() for frame in group)]
    require_same_depth(frames)
    if any(frame.ndim == 2 for frame in frames):
        patches = {name: [frame.in_grey() for frame in group] for name, group in patches.items()}
    return learn_tiles(patches, **options).with_metadata({"depth": depth_name(whole.dtype)})


def segment_image(
    model: Model,
    image: FilePath,
    region: Region | None = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Segmentation:
    """Label each tile of the image, or of a region of it."""
    frame = open_image(image, region=region)
    grid = label_tiles(model, frame, n_jobs, progress)
    classes = [str(name) for name in model.outputs]
    counts = np.bincount(grid.classes.ravel() % (len(classes) + 1), minlength=len(classes) + 1)
    return Segmentation(
        frame.name,
        region or Region(0, 0, frame.shape[1], frame.shape[0]),
        *tile_size(model),
        in_colour=bool(model.tiles and model.tiles["channels"] > 1),
        classes=classes,
        shares=dict(zip([*classes, UNKNOWN], (counts / counts.sum()).tolist(), strict=True)),
        labels=grid.classes,
        scores=grid.scores,
        frame=frame,
    )
