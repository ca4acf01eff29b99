"""Which columns of a table may serve as inputs."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.io.table import Table
from etalonic.wording import listed_with

MAX_CATEGORIES = 1000
_MOST_FEATURE_CELLS = 200_000_000  # each name becomes a column of its own
_FEW_NAMES = 10

_SERIAL_NAME = re.compile(
    r"(.*[ _.-])?(id|no\.|nr\.?)|(№|#|номер ).*|no|номер|п/п"
    r"|(sample|specimen|serial|row|run|index|batch|lot|проба|образец|зразок|парт[иі]я)"
    r"[ _]?(no|number|name|code|№|#)?",
    re.IGNORECASE,
)
_DATE_NAME = re.compile(r"(.*[ _])?(date|datetime|timestamp|дата)([ _,].*)?", re.IGNORECASE)
_TIME_NAME = re.compile(r"(.*[ _])?(time|day|время|день|час)([ _,].*)?", re.IGNORECASE)
_EARLIEST_SERIAL_DATE = 32_874  # 1990, as a spreadsheet counts days; Unix seconds lie higher


def choose_inputs(
    table: Table,
    inputs: Sequence[str] | None,
    ignore: Sequence[str] | None,
    reserved: Sequence[str],
) -> tuple[list[str], dict[str, str]]:
    """The input columns, and the reason for each column left out unasked.

    Sample numbers and dates would let a model recognise rows instead of learning the process.
    Columns named in `inputs` are trusted if they can be used at all; `reserved` ones never serve.
    """
    excluded = {*table.select(ignore or ()), *reserved}
    names = [n for n in (table.select(inputs) if inputs else table.names) if n not in excluded]
    reasons = {n: _unusable(table, n) or (None if inputs else _suspect(table, n)) for n in names}
    left_out = {name: reason for name, reason in reasons.items() if reason}
    if len(left_out) == len(names):
        why = f"; left out: {describe_left_out(left_out)}; see --inputs" if left_out else ""
        raise InputError(f"{table.source}: no column is left to serve as an input{why}")
    return [name for name in names if name not in left_out], left_out


def describe_left_out(left_out: dict[str, str]) -> str:
    return listed_with(left_out, 20)


def _unusable(table: Table, name: str) -> str | None:
    kind = table.kind(name)
    most = min(MAX_CATEGORIES, max(_MOST_FEATURE_CELLS // len(table), _FEW_NAMES))
    if kind == "text" and table.count_distinct(name) > most:
        return f"over {most} different names"
    return {"date": "dates or times", "empty": "empty"}.get(kind)


def _suspect(table: Table, name: str) -> str | None:
    if _DATE_NAME.fullmatch(name):
        return "dates or times"
    named = bool(_SERIAL_NAME.fullmatch(name)) and name != "NO"  # which is nitric oxide
    if table.kind(name) == "text":
        labels = pd.Series(table.labels(name)).dropna()
        if labels.nunique() > max(0.5 * len(labels), 5) or labels.is_unique:
            return "a different name in most rows"
        return _as_serial(table, name) if named and labels.nunique() > _FEW_NAMES else None
    try:
        values = table.numbers(name)
    except InputError:
        if named:  # 12, 12a, 13
            return _as_serial(table, name)
        raise
    values = values[~np.isnan(values)]
    if _TIME_NAME.fullmatch(name) and (values >= _EARLIEST_SERIAL_DATE).all():
        return "dates or times"
    serial = is_whole(values[:100]) and is_whole(values) and (named or _counts_rows(values))
    return _as_serial(table, name) if serial else None


def _as_serial(table: Table, name: str) -> str:
    """Rows of one sample in different folds flatter the scores even when it is not an input."""
    repeats = table.count_distinct(name) < 0.8 * len(table)
    return "sample numbers" + "; they repeat, so consider --group" * repeats


def is_whole(values: Floats) -> bool:
    return bool((values == np.round(values)).all())


def _counts_rows(values: Floats) -> bool:
    """Distinct numbers that mostly step by one, in any order, or a clock's rising seconds."""
    if len(values) < 10 or len(np.unique(values[:1000])) < len(values[:1000]):
        return False
    steps = np.diff(np.sort(values))
    clock = values.min() > 1e9 and (np.diff(values) > 0).all()
    return bool(clock or (steps.min() == 1 and np.mean(steps == 1) >= 0.8))
