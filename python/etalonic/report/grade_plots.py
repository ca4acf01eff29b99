"""Plots of quality levels and of screening."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from etalonic.analysis import Quality, Screening
from etalonic.analysis.quality import LEVEL
from etalonic.analysis.screening import STRONG
from etalonic.report.style import COLOURS, label_cells, styled

_MOST_RANGES, _MOST_CLASSES, _MOST_GROUPS = 24, 12, 30


@styled
def plot_quality(quality: Quality, grades: Mapping[str, float] | None = None) -> Figure:
    """The levels in `quality`, with the borders of `grades`, beside each group's indicator."""
    groups = quality.groups.iloc[:, :_MOST_GROUPS]
    figure = Figure(figsize=(9, max(3.5, 1 + 0.28 * groups.shape[1])))
    levels, *others = figure.subplots(1, 2 if groups.shape[1] else 1, squeeze=False)[0]
    levels.hist(quality.products[LEVEL].dropna(), 30, color=COLOURS[5])
    levels.margins(y=0.25)
    levels.set(xlabel=LEVEL, ylabel="products")
    for grade, level in (grades or {}).items():
        if level > 0:
            levels.axvline(level, color="grey", linewidth=1)
            place = levels.get_xaxis_transform()
            levels.text(level, 1, f" {grade}", transform=place, rotation=90, va="top")
    for axes in others:
        places = np.arange(groups.shape[1])
        low, middle, high = groups.quantile([0.1, 0.5, 0.9]).to_numpy()
        axes.hlines(places, low, high, label="80% of products")
        axes.plot(middle, places, "o", label="median")
        axes.plot([quality.base_groups[g] for g in groups], places, "|", ms=12, mew=2, label="base")
        axes.set_yticks(places, groups.columns)
        axes.set(xlabel="determining indicator", xlim=(0, 1.02))
        axes.invert_yaxis()
        figure.legend(loc="outside upper right", ncols=3)
    return figure


@styled
def plot_screening(screening: Screening) -> Figure:
    """The strongest features of a `screening` against its classes; above 0.7, r is in bold."""
    classes = screening.classes[:_MOST_CLASSES]
    shown = screening.support(threshold=1, at_least=max(_MOST_RANGES // len(screening.classes), 1))
    features = np.flatnonzero(shown)[:_MOST_RANGES]
    r = screening.r[features, : len(classes)]
    figure = Figure(figsize=(4 + 0.7 * len(classes), 1 + 0.28 * len(features)))
    axes = figure.subplots()
    axes.imshow(r, cmap="RdBu", vmin=-1.6, vmax=1.6, aspect="auto")
    names = [screening.features[k] for k in features]
    texts = label_cells(axes, names, classes, np.char.mod("%.2f", r), "medium")
    for strong in np.flatnonzero(abs(r) > STRONG):
        texts[strong].set_fontweight("bold")
    return figure
