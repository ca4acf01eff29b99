"""The look that all plots share."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

P = ParamSpec("P")

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#f0e442", "#555555")

_SETTINGS: Any = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "figure.figsize": (8, 4),
    "legend.frameon": False,
    "text.parse_math": False,  # a dollar sign in a user's label is a dollar sign
}


def house_style() -> AbstractContextManager[None]:
    return mpl.rc_context(_SETTINGS)


def styled(plot: Callable[P, Figure]) -> Callable[P, Figure]:
    """Decorate a function that builds a `Figure`, without pyplot, to draw in the house style."""

    @wraps(plot)
    def draw(*args: P.args, **kwargs: P.kwargs) -> Figure:
        with house_style():
            return plot(*args, **kwargs)

    return draw


def label_cells(
    axes: Axes, rows: Sequence[Any], columns: Sequence[Any], texts: Any, size: str = "small"
) -> list[Text]:
    """Name the rows and columns of a picture of a matrix, and write a text in each cell."""
    axes.set_xticks(range(len(columns)), map(str, columns), rotation=30, ha="right")
    axes.set_yticks(range(len(rows)), map(str, rows))
    cells = np.ndenumerate(texts)
    return [axes.text(x, y, text, ha="center", va="center", size=size) for (y, x), text in cells]


def add_panels(figure: Figure, count: int, columns: int, **options: Any) -> list[Axes]:
    """Axes in rows of `columns`, the last of which may be short. Options are for `subplots`."""
    panels = figure.subplots(-(-count // columns), columns, squeeze=False, **options).ravel()
    for spare in panels[count:]:
        spare.remove()
    return list(panels[:count])
