"""Finding a saved model's inputs and targets in a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.io.cells import label_key, parse_number
from etalonic.io.table import Table
from etalonic.model import Model, Steps
from etalonic.model.rows import UNSEEN
from etalonic.wording import listed


@dataclass(frozen=True)
class Matched:
    """The table's column for each input, and the rows as the model takes them."""

    columns: list[str]
    rows: Floats
    notes: list[str]


def match_inputs(
    model: Model | Steps, table: Table, inputs: Sequence[str] | None = None
) -> Matched:
    """By name; by position if `inputs` picks the columns, or if either side has no names."""
    wanted = [column.name for column in model.inputs]
    numbered = all(name.startswith("column ") for name in wanted)  # learned without a header
    unnamed = not wanted[0] or not table.has_header or (numbered and wanted[0] not in table.names)
    notes = list(table.notes)
    if inputs or (unnamed and len(table.names) == len(wanted)):
        columns = table.select(inputs) if inputs else table.names
        if len(columns) != len(wanted):
            raise InputError(
                f"--inputs picks {len(columns)} columns; the model takes {len(wanted)}"
            )
    elif unnamed and (table.has_header or not numbered):
        named = wanted[0] and not numbered
        lacking = "the table has no header" if named else "the model's inputs have no names"
        raise InputError(
            f"{table.source}: {lacking}, so pick the model's {len(wanted)} columns out of "
            f"{len(table.names)}, in order, with --inputs"
        )
    else:
        columns = table.match(wanted)
    if unnamed and not inputs:
        notes.append(f"Inputs taken by position: {listed(columns, 4)}.")
    rows = np.empty((len(table), len(columns)))
    for position, (name, column) in enumerate(zip(columns, model.inputs, strict=True)):
        categories = column.categories
        rows[:, position] = (
            category_codes(table.labels(name, exact=True), categories)
            if categories
            else table.numbers(name)
        )
    return Matched(columns, rows, notes)


def category_codes(labels: NDArray[Any], categories: Sequence[str]) -> Floats:
    """Letter case and a number's spelling matter only where they tell two categories apart."""
    positions, distinct = pd.factorize(labels)
    exact = {category: code for code, category in enumerate(categories)}
    loose: dict[object, int] = {}
    for category, code in exact.items():
        key = _loosely(category)
        loose[key] = UNSEEN if key in loose else code
    codes = [exact.get(label, loose.get(_loosely(label), UNSEEN)) for label in distinct]
    return np.array([*codes, np.nan])[np.asarray(positions, np.intp)]


def _loosely(label: str) -> object:
    number = parse_number(label)
    return label_key(label) if number is None else number


def find_truth(model: Model, table: Table, used: Sequence[str]) -> pd.DataFrame | None:
    """The true answers, if the table has usable columns of them; NaN where a cell is empty."""
    names = [model.target] if model.one_class else list(map(str, model.outputs))
    try:
        columns = table.match(names)
        if not table.has_header and set(columns) & set(used):
            return None
        if not model.one_class:
            return pd.DataFrame(table.matrix(columns), columns=names)
    except InputError:
        return _one_hot_truth(model, table) if model.one_class else None
    labels, classes = table.labels(columns[0], exact=True), list(map(str, model.outputs))
    codes = category_codes(labels, classes)
    labels[codes >= 0] = np.array(classes, object)[codes[codes >= 0].astype(int)]
    return pd.DataFrame({names[0]: labels})


def _one_hot_truth(model: Model, table: Table) -> pd.DataFrame | None:
    classes = list(map(str, model.outputs))
    try:
        marks = table.matrix(table.match(classes)) == 1
    except InputError:
        return None
    labels = pd.Series(np.take(classes, marks.argmax(axis=1)), name=model.target)
    return labels.where(marks.sum(axis=1) == 1).to_frame()
