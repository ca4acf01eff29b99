"""Plots of a model's explanation."""

from math import ceil

from matplotlib.figure import Figure

from etalonic.analysis import Explanation
from etalonic.report.style import COLOURS, add_panels, styled

_MOST_BARS, _MOST_CURVES, _MOST_TICKS = 20, 12, 20


@styled
def plot_factors(explanation: Explanation, output: str | None = None) -> Figure:
    """The falls and the probes of an `explanation`, for one `output` (the last by default)."""
    output = output or explanation.outputs[-1]
    frame = explanation.to_frame()
    frame = frame[frame.output == output].head(_MOST_BARS)[::-1]
    figure = Figure(figsize=(8, 1.2 + 0.3 * len(frame)))
    falls, probes = figure.subplots(1, 2, sharey=True)
    falls.barh(frame.factor, frame.fall.fillna(0))
    falls.set_xlabel("fall in R², percentage points")
    probes.barh(frame.factor, frame.probe.fillna(0), color=COLOURS[1])
    probes.axvline(0, color="grey", linewidth=1)
    probes.set_xlabel("response to a unit input")
    return figure


@styled
def plot_curves(explanation: Explanation, output: str | None = None) -> Figure:
    """The leading factors' curves in an `explanation`, for one `output` (the last by default)."""
    output = output or explanation.outputs[-1]
    column = explanation.outputs.index(output)
    frame = explanation.to_frame()
    names = frame.factor[frame.output == output].head(_MOST_CURVES)
    columns = min(len(names), 3 if len(names) in (5, 6, 9) else 4)
    rows = ceil(len(names) / columns)
    figure = Figure(figsize=(min(9, 4 * columns), 0.6 + 2.2 * rows))
    panels = add_panels(figure, len(names), columns, sharey=True)
    curves = {curve.factor: curve for curve in explanation.curves}
    for axes, name in zip(panels, names, strict=True):
        curve, base = curves[name], explanation.base[name]
        axes.plot(curve.values, curve.responses[:, column], "s" if isinstance(base, str) else "-")
        axes.plot([base], [explanation.at_base[column]], "o")
        axes.set_xlabel(name)
        if isinstance(base, str):
            axes.tick_params(
                "x", rotation=90, labelsize=7, labelbottom=len(curve.values) <= _MOST_TICKS
            )
    figure.supylabel(output, fontsize="medium")
    return figure
