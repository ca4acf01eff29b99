"""A sweep that needs no files: two simulated electron-microscope frames of a grating."""

import numpy as np
from numpy.typing import NDArray

from etalonic.workflows.sweep import SweepSettings, SweepStudy, sweep_images


def grating(blur: float, seed: int, width: int = 310, height: int = 100) -> NDArray[np.uint8]:
    """Bars with the bright edges that secondary electrons give, blurred by `blur` pixels."""
    phase = np.arange(width) % 31
    profile = np.where(phase < 15, 125.0, 85.0) + 45 * np.isin(phase, (0, 1, 13, 14))
    response = np.exp(-2 * (np.pi * blur * np.fft.rfftfreq(width)) ** 2)
    brightness = np.fft.irfft(np.fft.rfft(profile) * response, width)
    per_electron = 0.8
    electrons = np.random.default_rng(seed).poisson(brightness / per_electron, (height, width))
    return np.array(np.rint(electrons * per_electron).clip(0, 255), np.uint8)


def run_demo() -> SweepStudy:
    frames = {"defocused": [grating(2.2, seed=1)], "sharper": [grating(1.0, seed=2)]}
    study = sweep_images(frames, SweepSettings(range(1, 129), [k / 100 for k in range(1, 100)]))
    study.notes.append(
        "Both frames are simulated: a grating under an electron microscope, 310 by 100 pixels."
    )
    return study
