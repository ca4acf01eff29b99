"""A table as a training set: inputs, targets, and what kind of thing is to be predicted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etalonic._typing import Flags, Indices
from etalonic.analysis.training_set import Audit, audit
from etalonic.errors import InputError
from etalonic.io.table import Table
from etalonic.wording import listed, listed_rows
from etalonic.workflows.columns import MAX_CATEGORIES, choose_inputs, describe_left_out, is_whole

Task: TypeAlias = Literal["quantities", "classes", "labels"]

_MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Dataset:
    """The frames are indexed by the file's row numbers.

    Attributes
    ----------
    inputs
        Float columns, and categorical ones for text. Empty cells are NaN.
    targets
        Floats for quantities and labels; one column of strings for classes.
    reason
        Why this is the task.
    groups
        A number for each row, equal for rows that must be held out together.
    notes
        What was skipped or left out, as sentences for the user.
    """

    inputs: pd.DataFrame
    targets: pd.DataFrame
    task: Task
    reason: str
    groups: Indices | None
    left_out: dict[str, str]
    notes: list[str]

    def take(self, rows: Flags) -> "Dataset":
        """These rows, less any text column with no name in them, which would pass for numbers."""
        groups = None if self.groups is None else self.groups[rows]
        inputs = self.inputs[rows]
        empty = inputs.select_dtypes("category").isna().all()
        if empty.any():
            inputs = inputs.drop(columns=empty.index[empty])
        return replace(self, inputs=inputs, targets=self.targets[rows], groups=groups)

    @property
    def answers(self) -> NDArray[Any]:
        """The targets as estimators take them: a vector for one, and else a column for each."""
        values: NDArray[Any] = self.targets.to_numpy(object if self.task == "classes" else float)
        return values[:, 0] if values.shape[1] == 1 else values

    def audit(self) -> Audit:
        return audit(self.inputs, self.targets, classes=self.task == "classes")


def prepare(
    table: Table,
    targets: Sequence[str],
    inputs: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    group: str | None = None,
    task: Task | None = None,
) -> Dataset:
    """Columns are chosen as in `Table.select`. Rows without a target are left out and named."""
    names = table.select(targets)
    group = table.select_one(group) if group else None
    ignore = [*(ignore or ()), *([group] if group and not inputs else ())]
    chosen, left_out = choose_inputs(table, inputs, ignore, names)
    task, reason = (task, "as asked") if task else _guess_task(table, names)
    answers = _targets(table, names, task)
    known = answers.notna().all(axis=1).to_numpy()
    frame = table.to_frame(chosen)[known]
    frame = frame.astype({name: "category" for name in chosen if table.kind(name) == "text"})
    frame = frame.copy()  # joins the columns into blocks, which each fold then takes at once
    groups = _groups(table, group, known) if group else None
    notes = list(table.notes)
    if left_out:
        notes.append(f"Not used as inputs: {describe_left_out(left_out)}.")
    if not known.all():
        notes.append(f"Left out for an empty target: {listed_rows(table.rows[~known].tolist())}.")
    if known.sum() < 2 or (answers[known].nunique() < 2).all():
        raise InputError(f"{table.source}: the target {listed(names)} needs two different values")
    return Dataset(frame, answers[known], task, reason, groups, left_out, notes)


def _groups(table: Table, name: str, rows: Flags) -> Indices:
    groups: Indices = pd.factorize(table.labels(name)[rows])[0]
    if (groups < 0).any():
        empty = listed_rows(table.rows[rows][groups < 0].tolist())
        raise InputError(f"{table.source}: the group {name!r} is empty in {empty}")
    return groups


def _guess_task(table: Table, names: list[str]) -> tuple[Task, str]:
    if len(names) == 1 and table.kind(names[0]) == "text":
        return "classes", "the target holds names"
    values = _numbers(table, names).dropna().to_numpy()
    if len(names) > 1 and np.isin(values, (0, 1)).all():
        if (values.sum(axis=1) == 1).all():
            return "classes", "each row has a 1 in just one target column"
        return "labels", "the targets hold only 0 and 1"
    distinct = np.unique(values)
    few = len(distinct) <= min(_MOST_NUMBERED_CLASSES, len(values) / 3)
    if len(names) == 1 and len(values) and few and is_whole(distinct) and np.ptp(distinct) <= 20:
        return "classes", f"the target holds only {len(distinct)} whole numbers"
    return "quantities", f"there are {len(distinct)} different numbers to predict"


def _numbers(table: Table, names: list[str]) -> pd.DataFrame:
    if len(names) > 1 and (texts := [name for name in names if table.kind(name) == "text"]):
        raise InputError(f"{table.source}: {texts[0]!r} holds names, so it must be the only target")
    return pd.DataFrame(table.matrix(names), table.rows, names)


def _targets(table: Table, names: list[str], task: Task) -> pd.DataFrame:
    if task == "classes" and len(names) == 1:
        classes = pd.DataFrame({names[0]: table.labels(names[0])}, table.rows)
        if (count := classes[names[0]].nunique()) > min(MAX_CATEGORIES, max(len(table) / 2, 20)):
            raise InputError(
                f"{table.source}: the target {names[0]!r} has {count} different values, too many "
                f"for classes in {len(table)} rows"
            )
        return classes
    numbers = _numbers(table, names)
    if task == "quantities":
        return numbers
    whole = numbers.dropna()
    wrong = ~whole.isin((0, 1)).all(axis=1) | ((whole.sum(axis=1) != 1) & (task == "classes"))
    if wrong.any():
        rule = "a single 1 among 0s" if task == "classes" else "only 0 and 1"
        rows = listed_rows(whole.index[wrong].tolist())
        raise InputError(f"{table.source}: {task} need {rule} in the targets; see {rows}")
    return (
        numbers if task == "labels" else whole.idxmax(axis=1).reindex(table.rows).to_frame("class")
    )
