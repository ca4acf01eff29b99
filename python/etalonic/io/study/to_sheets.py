"""A study as matrices one below another, with a sheet for each expert."""

import math
from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import NamedTuple

from etalonic.ahp.scale import LEGEND, as_typed
from etalonic.ahp.study import SETTINGS, Expert, Study
from etalonic.io.study.answers import direction_of


class Field(NamedTuple):
    """A cell that the expert fills in."""

    value: str | float | None


Rows = Iterator[Sequence[str | float | Field | None]]

_NOTES = ("Each cell says how many times the row's item is better than the column's.", *LEGEND)


def delimited(study: Study) -> bytes:
    import pandas as pd

    from etalonic.io.writer import to_csv

    rows = [
        [cell.value if isinstance(cell, Field) else cell for cell in row]
        for sheet in _sheets(study)
        for row in sheet
    ]
    width = max(map(len, rows))
    header, *body = (row + [""] * (width - len(row)) for row in rows)
    return to_csv(pd.DataFrame(body, columns=header, dtype=object)).encode("utf-8-sig")


def workbook(study: Study) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font, PatternFill

    book = Workbook()
    book.remove(book.active)
    bold, shade = Font(bold=True), PatternFill("solid", fgColor="FFF4CC")
    for number, rows in enumerate(_sheets(study), 1):
        sheet = book.create_sheet(f"Expert {number}" if study.experts[1:] else "Study")
        sheet.sheet_format.defaultColWidth = 18
        for i, row in enumerate(rows, 1):
            for j, entry in enumerate(row, 1):
                cell = sheet.cell(i, j, entry.value if isinstance(entry, Field) else entry)
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # never a formula
                if isinstance(entry, Field):
                    cell.fill, cell.number_format = shade, "@"  # as text, 1/3 stays a fraction
                elif isinstance(entry, str) and len(row) > 1:
                    cell.font = bold
    data = BytesIO()
    book.save(data)
    return data.getvalue()


def _sheets(study: Study) -> Iterator[Rows]:
    return (_sheet(study, expert) for expert in study.experts)


def _sheet(study: Study, expert: Expert) -> Rows:
    first = expert is study.experts[0]
    yield from ((note,) for note in _NOTES)
    yield []
    if first:
        for key in ("goal", *SETTINGS):
            if getattr(study, key) != getattr(Study, key):
                yield [key, getattr(study, key)]
        if len(study.alternatives):
            yield ["alternatives", *study.alternatives]
    if expert.name:
        yield ["expert", expert.name]
        yield ["weight", expert.weight]
    for name, items in study.matrices.items():
        if first or name not in study.measured:
            yield []
            yield [name, *items]
            yield from (
                _measured(study, name) if name in study.measured else _judged(study, expert, name)
            )
    yield []


def _measured(study: Study, name: str) -> Rows:
    measurement = study.measured[name]
    values = [Field(None if math.isnan(value) else float(value)) for value in measurement.values]
    yield [direction_of(measurement), *values]


def _judged(study: Study, expert: Expert, name: str) -> Rows:
    cells = study.judgments(expert, name)
    for i, item in enumerate(study.matrices[name]):
        yield [item, *[None] * i, 1, *(Field(as_typed(value)) for value in cells[i, i + 1 :])]
