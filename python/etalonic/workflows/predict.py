"""Applying a saved model to a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etalonic._typing import FilePath, Flags
from etalonic.io.table import Table
from etalonic.io.writer import write_beside
from etalonic.model import Input, Model, Prediction, Status
from etalonic.wording import listed
from etalonic.workflows.dataset import Task
from etalonic.workflows.matching import Matched, find_truth, match_inputs
from etalonic.workflows.scores import UNKNOWN, measure

FLAGS = "flags"


@dataclass(frozen=True)
class Predictions:
    """A model's answers for a table.

    Attributes
    ----------
    predictions
        The row's number in the file, the answers, and what makes them doubtful.
    outside
        Rows with a reading outside the training range, or a category never seen.
    imputed
        Rows predicted in spite of an empty cell.
    unusable
        Rows left without a prediction.
    scores
        For each target that the table holds, how well it was predicted.
    """

    task: Task
    predictions: pd.DataFrame
    outside: list[int]
    imputed: list[int]
    unusable: list[int]
    scores: dict[str, dict[str, float]]
    notes: list[str]
    output: FilePath | None
    truth: pd.DataFrame | None = field(repr=False)
    predicted: NDArray[Any] | None = field(repr=False)


def predict(
    model: Model,
    table: Table,
    output: FilePath | None = None,
    inputs: Sequence[str] | None = None,
    n_jobs: int = -1,
) -> Predictions:
    """`output` gets the table as it was written, with the answers and flags in new columns."""
    matched = match_inputs(model, table, inputs)
    prediction = model.assess(matched.rows, n_jobs=n_jobs)
    task: Task = model.answer if model.answer in ("quantities", "labels") else "classes"
    usable = prediction.status != Status.UNUSABLE
    low, high = np.array([_limits(column) for column in model.inputs]).T
    outside, empty = (matched.rows < low) | (matched.rows > high), np.isnan(matched.rows)
    added = _answers(model, prediction, usable)
    added[FLAGS] = _flags(matched, outside, empty)
    if output:
        write_beside(table, added, output)
    added.insert(0, "row", table.rows)

    truth, predicted = find_truth(model, table, matched.columns), None
    scores = {}
    if truth is not None and (known := truth.notna().all(axis=1).to_numpy() & usable).any():
        truth = truth[known]
        answers = added.iloc[known, 1 : 1 + truth.shape[1]]
        predicted = (answers.astype(str) if task == "classes" else answers.astype(float)).to_numpy()
        scores = measure(task, truth.columns, truth.to_numpy(), predicted)
    return Predictions(
        task=task,
        predictions=added,
        outside=table.rows[outside.any(axis=1)].tolist(),
        imputed=table.rows[empty.any(axis=1) & usable].tolist(),
        unusable=table.rows[~usable].tolist(),
        scores=scores,
        notes=matched.notes,
        output=output,
        truth=truth,
        predicted=predicted,
    )


def _limits(column: Input) -> tuple[float, float]:
    return (0, np.inf) if column.categories else (column.low, column.high)


def _answers(model: Model, prediction: Prediction, usable: Flags) -> pd.DataFrame:
    scores, names = prediction.scores, list(map(str, model.outputs))
    if model.answer == "quantities":
        unnamed = names == ["0"]
        return pd.DataFrame(
            scores, columns=["predicted"] if unnamed else _titled("predicted", names)
        )
    if model.answer == "labels":
        labels = pd.DataFrame(prediction.answers, columns=_titled("predicted", names), dtype="Int8")
        labels[~usable] = None
        return labels.join(pd.DataFrame(scores, columns=_titled("probability of", names)))
    classes = pd.Series(prediction.answers, dtype=object)
    classes[classes.isna() & usable] = UNKNOWN
    certainty = "probability" if model.answer == "probabilities" else "membership"
    return pd.DataFrame(
        {f"predicted {model.target}".strip(): classes, certainty: scores.max(axis=1)}
    )


def _titled(title: str, names: list[str]) -> list[str]:
    return [f"{title} {name}" for name in names]


def _flags(matched: Matched, outside: Flags, empty: Flags) -> NDArray[np.object_]:
    """For each row, the columns to blame. Each pattern is put in words once."""
    flags = np.full(len(outside), "", object)
    flagged = (outside | empty).any(axis=1)
    faults = np.stack([outside[flagged], empty[flagged]], axis=1)
    packed = np.packbits(faults, axis=2).reshape(len(faults), 2 * -(-outside.shape[1] // 8))
    _, first, which = np.unique(packed.view(f"V{packed.shape[1]}"), True, True)
    texts = [
        "; ".join(
            f"{fault}: {listed(np.compress(columns, matched.columns).tolist(), 4)}"
            for fault, columns in zip(("outside", "empty"), pattern, strict=True)
            if columns.any()
        )
        for pattern in faults[first]
    ]
    flags[flagged] = np.array(texts, object)[which.ravel()]
    return flags
