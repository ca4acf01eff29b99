"""Scores' titles and plots."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from etalonic.report.document import Plot
from etalonic.workflows.dataset import Task
from etalonic.workflows.scores import confusion

_TITLES = {"r_squared": "R²", "rmse": "RMSE", "mae": "MAE"}


def measure_titles(measures: Mapping[str, float]) -> list[str]:
    return [_TITLES.get(name, name.replace("_", " ")) for name in measures]


def plot_answers(
    task: Task, truth: pd.DataFrame, predicted: NDArray[Any], of: str
) -> Iterator[Plot]:
    """A parity plot or a confusion matrix. `of` says whose predictions these are."""
    from etalonic.report.score_plots import plot_confusion, plot_parity

    if task == "quantities":
        yield Plot(plot_parity(truth, predicted), f"{of} against the true values")
    elif task == "classes":
        matrix = confusion(truth.to_numpy(object).ravel(), predicted.ravel())
        yield Plot(plot_confusion(matrix), f"{of} against the true classes")
