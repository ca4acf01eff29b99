"""Plots of objective curves, linguistic terms and defect tables."""

from collections.abc import Mapping
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from etalonic.analysis import DefectTable, Objective, Terms
from etalonic.analysis.terms import OPTIMAL, TERMS
from etalonic.report.style import COLOURS, add_panels, label_cells, styled

_TERM_COLOURS = [COLOURS[k] for k in (0, 5, 2, 4, 1)]
_MOST_POINTS, _MOST_ROWS, _MOST_FACTORS = 2000, 40, 14


@styled
def plot_objectives(objectives: Mapping[str, Objective], x: str = "x", y: str = "y") -> Figure:
    """A panel for each of the named `objectives`, with the axes labelled `x` and `y`."""
    figure, panels = _panels(len(objectives), 4, 4 if len(objectives) == 1 else 2.3)
    for axes, (name, fit) in zip(panels, objectives.items(), strict=True):
        points = fit.to_frame()
        shown = points.iloc[:: len(points) // _MOST_POINTS + 1]
        along = np.linspace(points.x.min(), points.x.max(), 200)
        axes.plot(shown.x, shown.y, "o", markersize=4)
        axes.plot(along, fit.predict(along), "--" if fit.refusal else "-", color=COLOURS[7])
        if fit.optimum and not fit.refusal:
            axes.plot(*fit.optimum, "*", markersize=11, color=COLOURS[1])
            axes.plot(*points.loc[fit.reference, ["x", "y"]], "o", ms=12, mfc="none", c=COLOURS[2])
        for label in fit.worst if fit.refusal else [fit.reference]:
            place = tuple(points.loc[label, ["x", "y"]])
            axes.annotate(str(label), place, (7, 4), textcoords="offset points", size="small")
        axes.margins(0.1)
        axes.set_title(f"{name}: refused".removeprefix(": ") if fit.refusal else name)
    figure.supxlabel(x, fontsize="medium")
    figure.supylabel(y, fontsize="medium")
    return figure


@styled
def plot_terms(terms: Mapping[str, Terms]) -> Figure:
    """The five membership functions of each factor in `terms`."""
    figure, panels = _panels(len(terms), 3, 1.5)
    for axes, (factor, own) in zip(panels, terms.items(), strict=True):
        margin = (own.high - own.low) / 8
        along = np.r_[own.low - margin, own.peaks, own.high + margin]
        axes.set_prop_cycle(color=_TERM_COLOURS)
        lines = axes.plot(along, own.memberships(along))
        axes.set(xlabel=factor, yticks=[0, 1])
    figure.legend(lines, TERMS, loc="outside upper center", ncols=len(TERMS))
    return figure


@styled
def plot_defects(table: DefectTable) -> Figure:
    """The first rows and factors of a defect `table`, coloured from low (blue) to high (red)."""
    part = np.s_[:_MOST_ROWS, :_MOST_FACTORS]
    words, allowed = table.to_frame().iloc[part], table.allowed[part]
    figure = Figure(figsize=(3 + 0.8 * words.shape[1], 1.4 + 0.36 * len(words)))
    axes = figure.subplots()
    lean = (allowed * (np.arange(len(TERMS)) - OPTIMAL)).sum(axis=2) / allowed.sum(axis=2)
    axes.imshow(lean, cmap="RdBu_r", vmin=-4, vmax=4, aspect="auto")
    texts = words.replace("optimal", "").replace("/", "\n", regex=True)
    label_cells(axes, words.index, words.columns, texts)
    return figure


def _panels(count: int, across: int, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, across)
    rows = ceil(count / columns)
    figure = Figure(figsize=(9 if count > 1 else 7, 0.5 + height * rows))
    return figure, add_panels(figure, count, columns)
