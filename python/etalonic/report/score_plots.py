"""Predictions against the truth."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from etalonic.report.style import add_panels, styled
from etalonic.workflows.scores import Confusion

_MOST_PANELS, _MOST_POINTS, _MOST_NUMBERED = 12, 20_000, 20


@styled
def plot_parity(truth: pd.DataFrame, predicted: ArrayLike) -> Figure:
    """`predicted` against `truth`, with a panel for each of the first twelve columns."""
    names = truth.columns[:_MOST_PANELS]
    columns = min(len(names), 3)
    rows = ceil(len(names) / columns)
    figure = Figure(figsize=(5, 4.6) if columns == 1 else (9, 8.4 / columns * rows))
    shown = slice(None, None, len(truth) // _MOST_POINTS + 1)
    answers = np.reshape(predicted, truth.shape)
    for k, axes in enumerate(add_panels(figure, len(names), columns)):
        true = truth.iloc[shown, k]
        axes.plot(true, answers[shown, k], ".", alpha=0.6 if len(true) < 2000 else 0.15)
        axes.axline((true.mean(), true.mean()), slope=1, color="grey", linewidth=1)
        axes.set(xlabel=f"true {names[k]}", ylabel="predicted")
    return figure


@styled
def plot_confusion(confusion: Confusion) -> Figure:
    """The `confusion` matrix, each cell shaded by its share of the true class."""
    counts, classes = confusion.counts, confusion.classes
    side = min(3.6 + 0.3 * len(classes), 10)
    figure = Figure(figsize=(side, side * 0.9))
    axes = figure.add_subplot()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    ticks = range(0, len(classes), len(classes) // 60 + 1)
    labels = [classes[k][:24] for k in ticks]
    axes.set_xticks(ticks, labels, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(ticks, labels)
    axes.set(xlabel="predicted", ylabel="true")
    if len(classes) <= _MOST_NUMBERED:
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.6 else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
    return figure
