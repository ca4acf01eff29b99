"""Plots of a focus series."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from etalonic.iei import Focus
from etalonic.report.style import COLOURS, styled


@styled
def plot_focus(focus: Focus) -> Figure:
    """Sharpness along the series, beside the IEI criterion if `iei.focus` was asked for it."""
    curves = {"Sharpness": focus.sharpness}
    if focus.criterion is not None:
        curves["IEI criterion against the first frame"] = focus.criterion
    figure = Figure(figsize=(8, 3.2))
    panels = figure.subplots(1, len(curves), squeeze=False)[0]
    for axes, (title, values), colour in zip(panels, curves.items(), COLOURS, strict=False):
        axes.plot(np.arange(1, len(values) + 1), values, ".-", color=colour)
        axes.axvline(focus.best + 1, color="grey", linestyle=":", label="sharpest")
        axes.set(title=title, xlabel="Frame")
        axes.set_ylim(bottom=0)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    panels[0].legend()
    return figure


@styled
def plot_frames(frames: Mapping[str, NDArray[Any]]) -> Figure:
    """Grey images side by side under their titles, on one scale that hot pixels do not stretch."""
    height, width = next(iter(frames.values())).shape
    step = 1 + max(height, width) // 2000
    shown = {title: frame[::step, ::step] for title, frame in frames.items()}
    low, high = np.percentile(list(shown.values()), [0.5, 99.5])
    figure = Figure(figsize=(8, min(5, 8 / len(shown) * height / width) + 0.5))
    panels = figure.subplots(1, len(shown), squeeze=False)[0]
    for axes, (title, frame) in zip(panels, shown.items(), strict=True):
        axes.imshow(frame, cmap="gray", vmin=low, vmax=high)
        axes.set_title(title)
        axes.set_axis_off()
    return figure
