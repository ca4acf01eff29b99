"""The one reader of users' tables."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from statistics import mode

import pandas as pd

from etalonic._typing import FilePath
from etalonic.errors import InputError
from etalonic.io.cells import Cell, decimal_marks, is_ambiguous, name_key, text_of
from etalonic.io.column import Notation
from etalonic.io.delimited import SPACES
from etalonic.io.grid import Grid, naming
from etalonic.io.layout import find_layout, is_footer, without_spaced_titles
from etalonic.io.reading import GUESSING, Reading
from etalonic.io.selection import listed_rows
from etalonic.io.sources import SheetSource, TextSource, open_source
from etalonic.io.table import Table

_SAMPLE_ROWS = 100
_FOOTER_ROWS = 5


def read_table(path: FilePath, reading: Reading = GUESSING) -> Table:
    """Read CSV, TSV, whitespace-separated text or a workbook, as people save them.

    The encoding, separator, decimal mark and header are guessed; `reading` overrides each guess.
    """
    with naming(path):
        source, notes = open_source(Path(path), reading)
        sample = source.head((reading.first_row or reading.header or 0) + _SAMPLE_ROWS)
        notation = _notation(source.separator, sample, reading)
        grid = without_spaced_titles(sample) if source.separator == SPACES else sample
        layout = find_layout(grid, notation.is_blank, reading.header, reading.first_row)
        if not any(text_of(cell) for row in sample[layout.start :] for cell in row):
            raise InputError("there are no rows of data")
        header = None if layout.header is None else sample[layout.header]
        width = max(map(len, [header or [], *sample[layout.start :]]))
        parsed = _without_empty_rows(source.body(layout.start, width, notation), source)
        footer = _footer(parsed)
        parsed = parsed.iloc[: len(parsed) - len(footer)]
        source.check_widths(parsed, len(header) if header else width)
        names = _names(header, parsed)
    above = enumerate(sample[: layout.start])
    titles = [r + 1 for r, row in above if r != layout.header and any(map(text_of, row))]
    for rows, reason in ((titles, "titles or units"), (footer, "totals or remarks")):
        if rows:
            notes.append(f"Skipped as {reason}: {listed_rows(rows)}.")

    def named(frame: pd.DataFrame) -> pd.DataFrame:
        return frame[list(names)].set_axis(list(names.values()), axis=1)

    def read_cells() -> pd.DataFrame:
        return named(source.body(layout.start, width, None).loc[parsed.index])

    has_header = header is not None
    return Table(
        str(path), has_header, notes, notation, named(parsed), read_cells, reading.categories
    )


def _notation(separator: str | None, sample: Grid, reading: Reading) -> Notation:
    cells = [cell for row in sample for cell in row[:200]]
    marks = decimal_marks(cells)
    if not marks and separator == ";":  # which is chosen where the comma is taken
        marks = ["," if "," in str(cell) else "." for cell in cells if is_ambiguous(cell)]
    decimal = reading.decimal or (mode(marks) if marks else ".")
    sure = bool(reading.decimal) or (separator == "," and set(marks) == {"."})
    # One option may list several markers, but the comma in <0,5 parts nothing.
    parts = (re.split(r";|(?<!\d),|,(?!\d)", markers) for markers in reading.missing)
    markers = frozenset(map(name_key, chain(reading.missing, *parts)))
    return Notation(separator, decimal, sure, markers)


def _without_empty_rows(frame: pd.DataFrame, source: TextSource | SheetSource) -> pd.DataFrame:
    """A row of blank markers stays: it is a sample whose readings were lost."""
    suspects = frame[frame[0].isna()]
    empty = suspects.index[suspects.isna().all(axis=1)]
    if len(empty) == len(frame):
        raise InputError("there are no rows of data")
    return frame.drop(source.bare_rows(empty)) if len(empty) else frame


def _footer(frame: pd.DataFrame) -> list[int]:
    """The numbers of the rows that close the table without being data."""
    tail = frame.iloc[-_FOOTER_ROWS - 1 :]
    numbers = tail.index.tolist()
    rows = [
        ["" if pd.isna(cell) else text_of(cell) for cell in row] for row in tail.to_numpy(object)
    ]
    for k in range(1, len(rows)):
        gap = numbers[k] > numbers[k - 1] + 1
        if all(is_footer(row, rows[k - 1], gap) for row in rows[k:]):
            return list(numbers[k:])
    return []


def _names(header: Sequence[Cell] | None, frame: pd.DataFrame) -> dict[int, str]:
    """A distinct name for each position, but for the margins, which have no name and no cells."""
    given = dict(enumerate(map(text_of, header or ())))
    ends = [
        next(c for c in order if given.get(c) or frame[c].notna().any())
        for order in (frame.columns, frame.columns[::-1])
    ]
    names: dict[int, str] = {}
    taken: set[str] = set()
    for number, position in enumerate(range(ends[0], ends[1] + 1), 1):
        name = given.get(position) or f"column {number}"
        while name in taken:
            name = f"{name} ({number})"
        names[position] = name
        taken.add(name)
    return names
