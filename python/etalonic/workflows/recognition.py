"""The class of whole images, by a model of tiles or of scan lines."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from etalonic._typing import FilePath, Flags, Floats, Progress
from etalonic.errors import InputError
from etalonic.io.images import Frame, open_images
from etalonic.model import Model
from etalonic.region import Region
from etalonic.workflows.scan_lines import exposed_like
from etalonic.workflows.tiling import UNKNOWN, label_tiles, require_depth

if TYPE_CHECKING:
    import pandas as pd

_BLOCK_PIXELS = 2**21
_Verdict = tuple[object, Flags, Floats]  # the label, the parts that agree with it, the mean scores


@dataclass(frozen=True)
class ImageClass:
    """`label` is None for unknown. `agreement` is the share of tiles or lines with that answer."""

    image: str
    label: str | None
    agreement: float
    scores: dict[str, float]
    frame: Frame = field(repr=False)


@dataclass(frozen=True)
class Recognition:
    """`parts` is "tiles" or "scan lines", and `score` is "probability" or "membership"."""

    parts: str
    score: str
    images: list[ImageClass]

    def rows(self) -> tuple[list[str], list[list[object]]]:
        """The names of the columns, and a row for each image."""
        scores = [f"{self.score} {name}" for name in self.images[0].scores]
        return ["image", "class", "agreement", *scores], [
            [found.image, found.label or UNKNOWN, found.agreement, *found.scores.values()]
            for found in self.images
        ]

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        columns, rows = self.rows()
        return pd.DataFrame(rows, columns=columns)


def recognise(
    model: Model,
    paths: Iterable[FilePath],
    region: Region | None = None,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> Recognition:
    """Classify every frame of these files, stacks and folders by its mean scores."""
    if not model.one_class or not (model.tiles or "depth" in model.metadata):
        raise InputError(
            "this model does not classify images; make one with `etalonic sweep -o` "
            "or `etalonic segment -o`"
        )
    frames = [frame for path in paths for frame in open_images(path, region=region)]
    if not frames:
        raise InputError("there are no images to classify")
    names = [str(name) for name in model.outputs]
    images = []
    for done, frame in enumerate(frames):
        if progress:
            progress(done / len(frames))
        if region is None and "region" in model.metadata:
            frame = _cropped_as_in_training(frame, Region.parse(model.metadata["region"]))
        label, agreeing, scores = (_by_tiles if model.tiles else _by_lines)(model, frame, n_jobs)
        by_class = dict(zip(names, scores.tolist(), strict=True))
        name = None if label is None else str(label)
        images.append(ImageClass(frame.name, name, float(agreeing.mean()), by_class, frame))
    score = "membership" if model.answer == "memberships" else "probability"
    return Recognition("tiles" if model.tiles else "scan lines", score, images)


def _cropped_as_in_training(frame: Frame, region: Region) -> Frame:
    return frame if frame.shape[:2] == (region.height, region.width) else frame.cropped(region)


def _by_tiles(model: Model, frame: Frame, n_jobs: int | None) -> _Verdict:
    """An unfamiliar tile belongs to no class, and an image mostly made of them is unknown."""
    grid = label_tiles(model, frame, n_jobs)
    familiar = grid.classes >= 0
    scores = grid.scores[familiar].sum(axis=0) / familiar.size
    if familiar.mean() < 0.5:
        return None, ~familiar, scores
    return model.outputs[scores.argmax()], grid.classes == scores.argmax(), scores


def _by_lines(model: Model, frame: Frame, n_jobs: int | None) -> _Verdict:
    require_depth(frame, model.metadata["depth"])
    frame = frame.in_grey()
    height, width = frame.shape
    if width != len(model.inputs):
        raise InputError(
            f"{frame.name} is {width} pixels wide but the model's scan lines have "
            f"{len(model.inputs)}; choose a region of that width"
        )
    step = max(1, _BLOCK_PIXELS // width)
    blocks = [model.assess(frame[y : y + step], n_jobs=n_jobs) for y in range(0, height, step)]
    scores = np.vstack([block.scores for block in blocks]).mean(axis=0, dtype=np.float64)
    if np.isnan(scores).any():
        raise InputError(f"{frame.name}: a pixel is NaN or infinite")
    label = model.choose(scores)
    if label is not None and not exposed_like(model, label, frame):
        label = None
    return label, np.concatenate([block.answers == label for block in blocks]), scores
