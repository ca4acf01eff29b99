"""The one reader of users' tables."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from statistics import mode

import pandas as pd

from etalonic._typing import FilePath
from etalonic.errors import InputError, naming
from etalonic.io.cells import decimal_marks, distinct_names, is_ambiguous, name_key, text_of
from etalonic.io.column import Notation
from etalonic.io.delimited import SPACES
from etalonic.io.grid import Grid
from etalonic.io.layout import find_layout, without_spaced_titles
from etalonic.io.reading import GUESSING, Reading
from etalonic.io.sources import SheetSource, TextSource, open_source
from etalonic.io.table import Table
from etalonic.io.totals import find_totals
from etalonic.wording import listed, listed_rows

_SAMPLE_ROWS = 100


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
        header = layout.names(sample)
        width = max(len(header), *map(len, sample[layout.start :]))
        parsed = _without_empty_rows(source.body(layout.start, width, notation), source)
        if totals := find_totals(parsed):
            parsed = parsed.drop(totals)
        source.check_widths(parsed, len(header) or width)
    names = _names(header, parsed)
    above = enumerate(sample[: layout.start])
    titles = [r + 1 for r, row in above if r not in layout.header and any(map(text_of, row))]
    for rows, reason in ((titles, "titles or units"), (totals, "totals or remarks")):
        if rows:
            notes.append(f"Skipped as {reason}: {listed_rows(rows)}.")
    if repeats := [names[k] for k, name in enumerate(header) if name and names[k] != name]:
        notes.append(f"Repeated names got their column's number: {listed(repeats)}.")

    def named(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.loc[:, min(names) : max(names)].set_axis(list(names.values()), axis=1)

    return Table(
        source=str(path),
        has_header=bool(layout.header),
        notes=notes,
        notation=notation,
        _parsed=named(parsed),
        _read_cells=lambda: named(source.body(layout.start, width, None).loc[parsed.index]),
        _read_lines=lambda: source.lines(parsed.index, width) if len(names) == width else None,
        _categories=reading.categories,
    )


def _notation(separator: str | None, sample: Grid, reading: Reading) -> Notation:
    cells = [cell for row in sample for cell in row[:200]]
    marks = decimal_marks(cells)
    if not marks and separator == ";":  # which is chosen where the comma is taken
        marks = ["," if "," in str(cell) else "." for cell in cells if is_ambiguous(cell)] or [","]
    decimal = reading.decimal or (mode(marks) if marks else ".")
    sure = bool(reading.decimal) or (separator == "," and set(marks) == {"."})
    # One option may list several markers, but the comma in <0,5 parts nothing.
    parts = (
        re.split(r";|(?<!\d),|,(?!\d)|(?<=\d{3}),(?=\d{3})", markers) for markers in reading.missing
    )
    markers = frozenset(map(name_key, chain(reading.missing, *parts)))
    return Notation(separator, decimal, sure, markers)


def _without_empty_rows(frame: pd.DataFrame, source: TextSource | SheetSource) -> pd.DataFrame:
    """A row of blank markers stays: it is a sample whose readings were lost."""
    if not frame[0].hasnans:
        return frame
    suspects = frame[frame[0].isna()]
    empty = suspects.index[suspects.isna().all(axis=1)]
    if len(empty) == len(frame):
        raise InputError("there are no rows of data")
    return frame.drop(source.bare_rows(empty)) if len(empty) else frame


def _names(header: Sequence[str], frame: pd.DataFrame) -> dict[int, str]:
    """A distinct name for each position, but for the margins, which have no name and no cells."""
    given = dict(enumerate(header))
    ends = [
        next((c for c in order if given.get(c) or frame[c].notna().any()), 0)
        for order in (frame.columns, frame.columns[::-1])
    ]
    positions = range(ends[0], ends[1] + 1)
    names = (given.get(c) or f"column {number}" for number, c in enumerate(positions, 1))
    return dict(zip(positions, distinct_names(names), strict=True))
