"""Reading a defect table."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

import pandas as pd

from etalonic._typing import FilePath
from etalonic.analysis.defects import DefectTable, terms_in
from etalonic.analysis.terms import TERMS
from etalonic.errors import InputError
from etalonic.io.cells import label_key, name_key
from etalonic.io.grid import naming
from etalonic.io.reader import read_table
from etalonic.io.selection import listed


def read_defects(path: FilePath, factors: Collection[str] = ()) -> DefectTable:
    """Read a table with a row for each defect and a column of terms for each factor.

    Args:
        path: Any table that `read_table` reads. Cells are as in `DefectTable.from_words`.
        factors: The factors' names, if known. They settle the spelling, and reveal a table that
            has its factors in rows.
    """
    table = read_table(path)
    known = {name_key(factor): factor for factor in factors}
    cells = pd.DataFrame({name: table.labels(name, exact=True) for name in table.names}, table.rows)
    worded = [name for name in cells if name_key(name) in known or _holds_terms(cells[name])]
    others = [name for name in cells if name not in worded and table.kind(name) != "empty"]
    with naming(path):
        if not worded or not others or not table.has_header:
            raise InputError(
                "a defect table needs a header, a column of names, and columns of the terms "
                + ", ".join(TERMS)
            )
        title = next((name for name in others if not _counts_rows(cells[name])), others[0])
        if cells[title].isna().any():
            raise InputError(f"row {cells[title].isna().idxmax()} has no name in {title!r}")
        names = cells[title].groupby(cells[title].map(label_key)).transform("first")
        words = cells[worded].set_axis(names)
        if not known.keys() & map(name_key, worded) and known.keys() & map(name_key, names):
            words = words.T
        words = words.rename(columns=lambda name: known.get(name_key(name), name))
        if words.columns.has_duplicates:
            raise InputError(
                f"the factor {words.columns[words.columns.duplicated()][0]!r} is given twice"
            )
        defects = DefectTable.from_words(words)
    notes = list(table.notes)
    if unused := [name for name in others if name != title]:
        notes.append(f"Columns without terms, left out: {listed(unused)}.")
    if empty := int(words.isna().sum().sum()):
        notes.append(f"Empty cells read as optimal: {empty}. Write any where a factor is free.")
    return replace(defects, notes=notes)


def _holds_terms(cells: pd.Series) -> bool:
    """A misspelt term counts, so that it is refused rather than left out with its column."""
    return any(
        terms_in(cell) is not None or get_close_matches(cell.casefold(), TERMS, 1, 0.7)
        for cell in cells.dropna().unique()
    )


def _counts_rows(cells: pd.Series) -> bool:
    return bool(cells.dropna().astype(str).str.fullmatch(r"\d+\.?").all())
