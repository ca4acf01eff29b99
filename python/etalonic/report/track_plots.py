"""A tracked stream beside the baseline."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from etalonic.report.style import COLOURS, styled

_MOST_POINTS = 4000
_LINES = (("baseline", "last result", COLOURS[1]), ("prediction", "learner", COLOURS[0]))


@styled
def plot_tracking(stream: pd.DataFrame, target: str = "result") -> Figure:
    """The columns `prediction`, `baseline` and `result` against `row`, and their recent errors.

    `stream` is what `etalonic track --table` writes. `target` labels the axis.
    """
    figure = Figure(figsize=(9, 6))
    values, errors = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    shown, known = _thinned(stream), _thinned(stream.dropna(subset="result"))
    scored = stream.dropna(subset=["prediction", "baseline", "result"])
    window = max(len(scored) // 20, 5)
    for column, label, colour in _LINES:
        values.plot(shown["row"], shown[column], color=colour, linewidth=1, label=label)
        squares = (scored[column] - scored["result"]) ** 2
        recent = np.sqrt(squares.rolling(window, min_periods=1).mean())
        errors.plot(_thinned(scored)["row"], _thinned(pd.DataFrame(recent)), color=colour)
    values.plot(known["row"], known["result"], ".", color="black", markersize=3, label="result")
    values.set_ylabel(target)
    figure.legend(loc="outside upper center", ncols=3)
    errors.set(xlabel="row", ylabel=f"RMSE of the last {window}", ylim=(0, None))
    return figure


def _thinned(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[:: len(frame) // _MOST_POINTS + 1]
