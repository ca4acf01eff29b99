"""Where the rules of a neuro-fuzzy model apply."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from etalonic.fuzzy import memberships
from etalonic.report.fuzzy import input_names
from etalonic.report.style import COLOURS, styled

if TYPE_CHECKING:
    from etalonic.fuzzy import NeuroFuzzyRegressor

_MOST_PANELS, _MOST_ROWS = 3, 1000


@styled
def plot_memberships(estimator: NeuroFuzzyRegressor, X: Any) -> Figure:
    """The fitted `estimator`'s memberships in the rows of `X`: against inputs, and row by row."""
    every_row = estimator.model_.steps.encode(X)
    shown = np.arange(0, len(every_row), len(every_row) // _MOST_ROWS + 1)
    rows, names, rules = every_row[shown], input_names(estimator, X), estimator.rules_
    shares = memberships(estimator.model_, rows)
    many = colormaps["turbo"](np.linspace(0, 1, len(rules)))
    colours: list[Any] = list(COLOURS if len(rules) <= len(COLOURS) else map(tuple, many))
    columns = list(estimator.region_inputs_[:_MOST_PANELS]) or [0]

    figure = Figure(figsize=(9, 5.5))
    grid = figure.add_gridspec(2, len(columns))
    for position, column in enumerate(columns):
        axes = figure.add_subplot(grid[0, position])
        for k, colour in enumerate(colours[: len(rules)]):
            applies = shares[:, k] > 0.02
            axes.plot(rows[applies, column], shares[applies, k], ".", color=colour, markersize=3)
        axes.set(xlabel=names[column], ylabel="" if position else "membership", ylim=(0, 1.03))
    axes = figure.add_subplot(grid[1, :])
    bands = axes.stackplot(shown + 1, shares.T, colors=colours, step="mid", linewidth=0)
    axes.set(xlabel="row", ylabel="membership", ylim=(0, 1))
    axes.margins(x=0)
    labels = [f"rule {rule.name}" for rule in rules]
    figure.legend(bands[:24], labels[:24], loc="outside upper center", ncols=8)
    return figure
