"""What a model of scan lines remembers about its images, beyond their containers."""

import json
from collections.abc import Sequence

import numpy as np

from etalonic.errors import InputError
from etalonic.io.images import Frame, depth_name
from etalonic.model import Model
from etalonic.region import Region

_FRAMES_SAMPLED, _LINES_SAMPLED = 32, 256


def image_metadata(classes: Sequence[Sequence[Frame]], region: Region | None) -> dict[str, str]:
    """What `recognise` needs of a model that learned from these grey frames of each class."""
    notes = {
        "depth": depth_name(classes[0][0].dtype),
        "exposure": json.dumps([_limits(frames) for frames in classes]),
    }
    return notes | ({"region": str(region)} if region else {})


def exposed_like(model: Model, label: object, frame: Frame) -> bool:
    """Whether the frame has about the brightness and contrast of that class's images.

    Containers cannot tell: a blank frame is out of tolerance everywhere, as a real class may be.
    """
    if "exposure" not in model.metadata:
        return True
    try:
        limits = np.array(json.loads(model.metadata["exposure"]), float)
        low, high = limits.reshape(len(model.outputs), 2, 2)[list(model.outputs).index(label)]
    except (ValueError, TypeError):
        raise InputError("the model's exposure limits are damaged") from None
    exposure = _exposure(frame)
    return bool(np.all((low <= exposure) & (exposure <= high)))


def _exposure(frame: Frame) -> tuple[float, float]:
    """The mean grey level and the mean deviation from it, both without the extreme pixels."""
    pixels = frame[:: -(-len(frame) // _LINES_SAMPLED)].astype(np.float64)
    pixels = pixels.clip(*np.percentile(pixels, [1, 99]))
    return pixels.mean(), np.abs(pixels - pixels.mean()).mean()


def _limits(frames: Sequence[Frame]) -> list[list[float]]:
    means, deviations = np.transpose(
        [_exposure(frame) for frame in frames[:: -(-len(frames) // _FRAMES_SAMPLED)]]
    )
    margin = 2 * deviations.max() + np.ptp(means)
    return [
        [means.min() - margin, deviations.min() / 3],
        [means.max() + margin, deviations.max() * 3],
    ]
