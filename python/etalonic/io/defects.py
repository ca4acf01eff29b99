"""Reading a defect table."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

import pandas as pd

from etalonic._typing import FilePath
from etalonic.analysis.defects import DASHES, MAX_ROWS, DefectTable, terms_in
from etalonic.analysis.terms import TERMS
from etalonic.errors import InputError, naming
from etalonic.io.cells import label_key, name_key
from etalonic.io.reader import read_table
from etalonic.wording import listed


def read_defects(path: FilePath, factors: Collection[str] = ()) -> DefectTable:
    """Read a table with a row for each defect and a column of terms for each factor.

    Parameters
    ----------
    path
        Any table that `read_table` reads. Cells are as in `DefectTable.from_words`.
    factors
        The factors' names, if known. They settle the spelling, and reveal a table that has its
        factors in rows.
    """
    table = read_table(path)
    if len(table) > MAX_ROWS:
        raise InputError(f"{path}: a defect table has at most {MAX_ROWS} rows, not {len(table)}")
    known = {name_key(factor): factor for factor in factors}
    cells = pd.DataFrame({name: table.labels(name, exact=True) for name in table.names}, table.rows)
    with naming(path):
        title, worded = _layout(cells.mask(cells.isin(DASHES)), known)
        if cells[title].isna().any():
            raise InputError(f"row {cells[title].isna().idxmax()} has no name in {title!r}")
        names = cells[title].groupby(cells[title].map(label_key)).transform("first")
        # The reader tells repeated headings apart by their column's number.
        headings = {n: n.removesuffix(f" ({k})") for k, n in enumerate(table.names, 1)}
        repeats = {name: first for name, first in headings.items() if first in headings}
        words = cells[worded].set_axis(names).rename(columns=repeats)
        if not known.keys() & map(name_key, worded) and known.keys() & map(name_key, names):
            words = words.T
        words = words.rename(columns=lambda name: known.get(name_key(name), name))
        if twice := words.columns[words.columns.duplicated()].tolist():
            raise InputError(f"the factor {twice[0]!r} is given twice")
        defects = DefectTable.from_words(words)
    notes = list(table.notes)
    if unused := [name for name in cells.dropna(axis=1, how="all") if name not in (title, *worded)]:
        notes.append(f"Columns without terms, left out: {listed(unused)}.")
    if empty := int(words.isna().sum().sum()):
        notes.append(f"Empty cells read as optimal: {empty}. Write any where a factor is free.")
    return replace(defects, notes=notes)


def _layout(cells: pd.DataFrame, known: Collection[str]) -> tuple[str, list[str]]:
    """The column of names, and the columns of terms."""
    shares = {name: _share_of_terms(cells[name]) for name in cells if cells[name].notna().any()}
    # A defect may be called "normal", so names need only hold something besides terms.
    titles = [name for name, share in shares.items() if share < 1]
    title = min(titles, key=lambda n: (shares[n] > 0.5, _counts_rows(cells[n])), default=None)
    expected = [name for name in cells.loc[:, title:] if name_key(name) in known]
    worded = [n for n in cells if n != title and (n in expected or shares.get(n, 0) >= 0.5)]
    if not title or not worded:
        raise InputError(
            f"a defect table needs a column of names, and columns of the terms {', '.join(TERMS)}"
        )
    return title, worded


def _share_of_terms(cells: pd.Series) -> float:
    """A misspelt term counts, so that it is refused rather than left out with its column."""
    counts = cells.value_counts()
    like = [
        terms_in(c) is not None or bool(get_close_matches(c.casefold(), TERMS, 1, 0.7))
        for c in counts.index
    ]
    return float(counts[like].sum() / counts.sum())


def _counts_rows(cells: pd.Series) -> bool:
    return bool(cells.dropna().astype(str).str.fullmatch(r"\d+\.?").all())
