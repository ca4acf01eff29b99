"""Explaining a saved model on a table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from etalonic.analysis import Explanation, Regression, explain, regress
from etalonic.errors import InputError
from etalonic.io.cells import parse_number
from etalonic.io.selection import select_columns
from etalonic.io.table import Table
from etalonic.model import Model
from etalonic.workflows.matching import Matched, category_codes, find_truth, match_inputs


@dataclass(frozen=True)
class Explained:
    """`regressions` are linear fits to the table's own answers, where it has them."""

    answer: str
    explanation: Explanation
    regressions: dict[str, Regression]
    notes: list[str]


def explain_table(
    model: Model,
    table: Table,
    inputs: Sequence[str] | None = None,
    row: int | None = None,
    settings: Sequence[str] = (),
) -> Explained:
    """The base situation is the file's `row`, or the medians, changed by NAME=VALUE `settings`."""
    if model.tiles:
        raise InputError("this model takes images; only a model of tables can be explained")
    matched = match_inputs(model, table, inputs)
    if not model.inputs[0].name:
        named = (c._replace(name=n) for c, n in zip(model.inputs, matched.columns, strict=True))
        model = Model(model.core.with_inputs(list(named), model.steps.features))
    base = {} if row is None else _row(model, table, matched, row)
    base |= dict(_setting(model, setting) for setting in settings)
    truth = find_truth(model, table, matched.columns) if model.answer == "quantities" else None
    regressions = {} if truth is None else _regressions(model, matched, truth)
    return Explained(model.answer, explain(model, matched.rows, base), regressions, matched.notes)


def _row(model: Model, table: Table, matched: Matched, row: int) -> dict[str, float | str]:
    if row not in table.rows:
        first, last = table.rows[[0, -1]]
        raise InputError(f"{table.source}: row {row} is not among the data, rows {first} to {last}")
    values = matched.rows[table.rows == row][0]
    return {
        column.name: column.categories[int(value)] if column.categories else value
        for column, value in zip(model.inputs, values, strict=True)
        if value >= (0 if column.categories else -np.inf)
    }


def _setting(model: Model, setting: str) -> tuple[str, float | str]:
    choice, equals, text = setting.rpartition("=")
    if not equals:
        raise InputError(f"--at takes NAME=VALUE, not {setting!r}")
    columns = {column.name: column for column in model.inputs}
    name, *others = select_columns(list(columns), choice)
    if others:
        raise InputError(f"--at sets one input at a time, not {choice!r}")
    if categories := columns[name].categories:
        code = int(category_codes(np.array([text], object), categories)[0])
        return name, text if code < 0 else categories[code]
    number = parse_number(text, "," if "," in text else ".")
    return name, text if number is None else number


def _regressions(model: Model, matched: Matched, truth: pd.DataFrame) -> dict[str, Regression]:
    """On complete rows, with each category measured against the first."""
    rows = pd.DataFrame(matched.rows)
    terms = {}
    for k, column in enumerate(model.inputs):
        if not column.categories:
            terms[column.name] = rows[k]
        for code, category in enumerate(column.categories[1:], 1):
            terms[f"{column.name} = {category}"] = (rows[k] == code).where(rows[k] >= 0)
    X = pd.DataFrame(terms, rows.index, dtype=float)
    complete = X.notna().all(axis=1) & truth.notna().all(axis=1)
    if complete.sum() < X.shape[1] + 2 or not set(truth).isdisjoint(X):
        return {}
    return {name: regress(X[complete], y[complete]) for name, y in truth.items()}
