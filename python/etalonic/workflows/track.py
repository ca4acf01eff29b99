"""Replaying a table, row by row, through an online learner."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from etalonic._core.online import Learner
from etalonic._typing import FilePath, Flags, Floats, Progress
from etalonic.errors import InputError
from etalonic.io.table import Table
from etalonic.io.writer import write_table
from etalonic.model import Input, Model, Status, Steps
from etalonic.wording import listed, listed_rows
from etalonic.workflows.columns import choose_inputs, describe_left_out
from etalonic.workflows.matching import Matched, match_inputs

_ROWS_AT_A_TIME, _TIMES_CHECKED = 5000, 1000


@dataclass(frozen=True)
class Errors:
    """Of the predictions, and of repeating the last result, on the same `results`."""

    results: int
    rmse: float
    bias: float
    baseline_rmse: float
    baseline_bias: float


@dataclass(frozen=True)
class Tracking:
    """What became of a stream.

    Attributes
    ----------
    results
        How many came, without repeats if they are held; `learned` of them were used.
    repeats
        Results that equal the one before, yet were taken as new.
    gaps
        The number of empty cells in each input that has any.
    errors
        Over all results that had a prediction and a baseline; `later_errors` over the second half
        of them.
    stream
        For each row, its prediction and baseline, and the result that proved to be its own.
    """

    target: str
    inputs: list[str]
    law: str
    delay: int
    held: bool
    rows: int
    unpredicted: int
    results: int
    learned: int
    repeats: int
    gaps: dict[str, int]
    errors: Errors | None
    later_errors: Errors | None
    notes: list[str]
    output: FilePath | None
    table_output: FilePath | None
    stream: pd.DataFrame = field(repr=False)


def track(
    table: Table,
    target: str,
    options: Mapping[str, Any],
    *,
    inputs: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    start: Model | None = None,
    output: FilePath | None = None,
    table_output: FilePath | None = None,
    progress: Progress | None = None,
) -> Tracking:
    """`options` are parameters of `OnlineRegressor`. `start` is a learner or a trained network."""
    target = table.select_one(target)
    results = table.numbers(target)
    disorder = _check_order(table)
    if start:
        learner, matched = _started(start, table, target, options, inputs, ignore)
    else:
        learner, matched = _new(table, target, options, inputs, ignore)
    predictions, baselines, status, new, learned = _run(learner, matched.rows, results, progress)
    settings = learner.describe()[2]
    counts = zip(matched.columns, np.isnan(matched.rows).sum(axis=0).tolist(), strict=True)
    gaps = {name: count for name, count in sorted(counts, key=lambda pair: -pair[1]) if count}
    if not (start or learned.any()):
        blamed = f"; most empty cells are in {listed(list(gaps), 3)}" if gaps else ""
        lack = "results with complete inputs at their lags and delay" if new.any() else "results"
        raise InputError(f"{table.source}: {target!r} has no {lack} to learn from{blamed}")
    own_results = pd.Series(np.where(new, results, np.nan)).shift(-settings["delay"])
    stream = pd.DataFrame(
        {
            "row": table.rows,
            "prediction": predictions,
            "baseline": baselines,
            "result": own_results,
            "status": pd.Categorical.from_codes(status, [s.name.lower() for s in Status]),
        }
    )
    if table_output:
        write_table(stream, table_output)
    if output:
        learner.model().save(output)
    scored = stream.dropna()
    return Tracking(
        target=target,
        inputs=matched.columns,
        law=settings["law"],
        delay=settings["delay"],
        held=settings["held"],
        rows=len(table),
        unpredicted=int(np.isnan(predictions).sum()),
        results=int(new.sum()),
        learned=int(learned.sum()),
        repeats=int((np.diff(results[new]) == 0).sum()),
        gaps=gaps,
        errors=_errors(scored),
        later_errors=_errors(scored.iloc[len(scored) // 2 :]),
        notes=[*matched.notes, *disorder],
        output=output,
        table_output=table_output,
        stream=stream,
    )


def _new(
    table: Table,
    target: str,
    options: Mapping[str, Any],
    inputs: Sequence[str] | None,
    ignore: Sequence[str] | None,
) -> tuple[Learner, Matched]:
    names, left_out = choose_inputs(table, inputs, ignore, [target])
    frame = table.to_frame(names)
    steps = Steps.learn(frame, impute=False)
    notes = [f"Not used as inputs: {describe_left_out(left_out)}."] if left_out else []
    learner = Learner([column[:2] for column in steps.inputs], target, dict(options))
    return learner, Matched(
        names, np.asarray(steps.encode(frame), np.float64), [*table.notes, *notes]
    )


def _started(
    start: Model,
    table: Table,
    target: str,
    options: Mapping[str, Any],
    inputs: Sequence[str] | None,
    ignore: Sequence[str] | None,
) -> tuple[Learner, Matched]:
    resumes = Learner.can_resume(start.core)
    learner = Learner.resume(start.core) if resumes else Learner(start.core, dict(options))
    columns, known_target, settings = learner.describe()
    fixed = [name for name, value in options.items() if value != settings.get(name)]
    if fixed or ignore:
        flags = [f"--{name.replace('_', '-')}" for name in fixed or ["ignore"]]
        raise InputError(f"the model in --from settles {listed(flags)}; leave that out")
    if known_target and table.has_header and not inputs and table.match([known_target]) != [target]:
        raise InputError(f"the model in --from predicts {known_target!r}, not {target!r}")
    steps = Steps([Input(name, tuple(categories)) for name, categories in columns])
    matched = match_inputs(steps, table, inputs)
    if target in matched.columns:
        raise InputError(f"{table.source}: {target!r} cannot be both the target and an input")
    for column, codes in zip(steps.inputs, matched.rows.T, strict=True):
        if column.categories and len(new := table.rows[codes < 0]):
            rows = listed_rows(new.tolist())
            matched.notes.append(f"New categories of {column.name}, taken as none known: {rows}.")
    return learner, matched


def _run(
    learner: Learner, rows: Floats, results: Floats, progress: Progress | None
) -> tuple[Floats, Floats, Any, Flags, Flags]:
    pieces = []
    for first in range(0, len(rows), _ROWS_AT_A_TIME):
        piece = slice(first, first + _ROWS_AT_A_TIME)
        pieces.append(learner.track(rows[piece], results[piece]))
        if progress:
            progress(first / len(rows))
    return tuple(map(np.concatenate, zip(*pieces, strict=True)))  # type: ignore[return-value]


def _check_order(table: Table) -> list[str]:
    """Historians often list the newest row first, and learning from those would see the future."""
    notes = []
    for name in (name for name in table.names if table.kind(name) == "date"):
        cells = pd.Series(table.labels(name)).dropna().drop_duplicates().head(_TIMES_CHECKED)
        with warnings.catch_warnings(action="ignore"):  # pandas remarks on each guessed format
            readings = [pd.to_datetime(cells, "coerce", first, utc=True) for first in (False, True)]
        # Shares, since midnight, a change of clocks or a slip of the pen gives a step back.
        steps = [t.diff()[1:] for t in readings if t.notna().all() and len(t) > 2]
        backward = [(step < pd.Timedelta(0)).mean() for step in steps]
        if min(backward, default=1) < 0.1:
            return []
        if max(backward, default=0) > 0.9:
            raise InputError(f"{table.source}: {name!r} runs backward; put the oldest row first")
        if backward and len(cells) > 20:
            notes.append(f"The rows are not in order of {name}. Out of order, the errors flatter.")
    return notes


def _errors(scored: pd.DataFrame) -> Errors | None:
    if scored.empty:
        return None
    ours, baseline = (scored[name] - scored["result"] for name in ("prediction", "baseline"))
    rmse, baseline_rmse = (float(np.sqrt(np.mean(errors**2))) for errors in (ours, baseline))
    return Errors(len(scored), rmse, float(ours.mean()), baseline_rmse, float(baseline.mean()))
