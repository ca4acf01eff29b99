"""A table that has been read: its columns as numbers, as names, or as they were written."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etalonic._typing import Floats, Indices
from etalonic.errors import InputError, naming
from etalonic.io.cells import name_key
from etalonic.io.column import Column, Kind, Notation
from etalonic.io.selection import no_such_column, select_columns
from etalonic.wording import listed

_CODE = r"\s*(0\d|\d{16}|\+\d)"  # a spreadsheet would drop the zero, the 16th digit or the plus


@dataclass(eq=False)
class Table:
    """Made by `read_table`. A column is checked only when it is used.

    Attributes
    ----------
    source
        The file's name, for messages.
    has_header
        False if the names were made up: "column 1", "column 2" and so on.
    notes
        What the reader skipped or assumed, as sentences for the user.
    """

    source: str
    has_header: bool
    notes: list[str]
    notation: Notation = field(repr=False)
    _parsed: pd.DataFrame = field(repr=False)
    _read_cells: Callable[[], pd.DataFrame] = field(repr=False)
    _read_lines: Callable[[], list[str] | None] = field(repr=False)
    _categories: Sequence[str] = field(repr=False)
    _columns: dict[str, Column] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        self._categories = self.select(self._categories)

    def __len__(self) -> int:
        return len(self._parsed)

    @property
    def names(self) -> list[str]:
        return list(self._parsed.columns)

    @property
    def rows(self) -> Indices:
        """Each row's number in the file, from 1, as a spreadsheet shows it."""
        return np.asarray(self._parsed.index, np.intp)

    def select(self, choices: str | Iterable[str]) -> list[str]:
        """Column names, from names, numbers from 1, `last`, ranges (`2-5`) and lists of them."""
        with naming(self.source):
            return select_columns(self.names, choices)

    def select_one(self, choice: str) -> str:
        names = self.select(choice)
        if len(names) > 1:
            raise InputError(f"{self.source}: {choice!r} picks {len(names)} columns, not one")
        return names[0]

    def match(self, wanted: Sequence[str]) -> list[str]:
        """This table's spelling of each wanted name. Letter case and spacing do not matter."""
        names = self.names
        known = {name_key(name): name for name in names} | {name: name for name in names}
        found = [known.get(name) or known.get(name_key(name), "") for name in wanted]
        absent = [name for name, own in zip(wanted, found, strict=True) if not own]
        if len(absent) > 1:
            raise InputError(f"{self.source} lacks the columns {listed(list(map(repr, absent)))}")
        if absent:
            spare = [name for name in names if name not in found]
            raise InputError(f"{self.source}: {no_such_column(absent[0], spare or names)}")
        return found

    def kind(self, name: str) -> Kind:
        """What a column holds: "number" (even if a few cells do not), "text", "date" or "empty"."""
        if name in self._empty:
            return "empty"
        if name in self._categories:
            return "text"
        return "number" if name in self._numbers else self._column(name).kind()

    def numbers(self, name: str) -> Floats:
        """A column's numbers, NaN where empty. Other cells are an error that names them."""
        if name in self._numbers:
            return np.array(self._numbers[name], np.float64)
        with naming(self.source):
            return self._column(name).numbers()

    def matrix(self, names: Sequence[str]) -> Floats:
        """Several columns of numbers, side by side."""
        return np.column_stack([self.numbers(name) for name in names])

    def labels(self, name: str, *, exact: bool = False) -> NDArray[np.object_]:
        """A column's cells as strings, None where empty.

        `Good` and `good` take the commoner spelling, which `notes` then tells, and 1.0 is "1";
        but not if `exact`, nor in a column that the reading lists among its categories.
        """
        if exact or name in self._categories:
            return self._column(name).labels({})
        if name in self._numbers and self._is_short(name):
            return Column(name, self._parsed[name].astype(float), self.notation).labels({})
        respelled = self._column(name).respellings()
        changes = listed([f"{old!r} as {new!r}" for old, new in respelled.items()], 4)
        note = f"In {name}, read {changes}; --categories keeps them apart."
        if respelled and note not in self.notes:
            self.notes.append(note)
        return self._column(name).labels(respelled)

    def count_distinct(self, name: str) -> int:
        """How many different cells a column has, the empty ones aside."""
        return int(self._parsed[name].nunique())

    def to_frame(self, names: Sequence[str] | None = None) -> pd.DataFrame:
        """Float columns for numbers and string columns for the rest, indexed by row number."""
        kinds = {name: self.kind(name) for name in (self.names if names is None else names)}
        plain = {name for name, kind in kinds.items() if kind == "number"} & self._numbers.keys()
        others = {
            name: self.labels(name, exact=kind == "date")
            if kind in ("text", "date")
            else self.numbers(name)
            for name, kind in kinds.items()
            if name not in plain
        }
        numbers = self._parsed[[name for name in kinds if name in plain]].astype(np.float64)
        if others:
            numbers = pd.concat([numbers, pd.DataFrame(others, numbers.index)], axis=1)[list(kinds)]
        return numbers.rename_axis("row")

    def as_written(self) -> pd.DataFrame:
        """Every cell as the file has it, so that sample 007 can be passed on as 007."""
        return self._cells.copy(deep=False)

    def as_lines(self) -> list[str] | None:
        """Each row's own text, where that can be passed on without being split into cells."""
        return self._read_lines()

    def as_values(self) -> pd.DataFrame:
        """As written, but with numbers in each column that loses nothing by it."""
        cells = self.as_written()
        for name in self.names if self.notation.separator else ():
            if self.kind(name) == "number" and not cells[name].str.match(_CODE).any():
                with suppress(InputError):
                    numbers = self.numbers(name)
                    cells[name] = cells[name].where(np.isnan(numbers), numbers)
        return cells

    @cached_property
    def _cells(self) -> pd.DataFrame:
        return self._read_cells()

    @cached_property
    def _numbers(self) -> dict[str, NDArray[Any]]:
        """The columns that the parser took whole as finite numbers."""
        columns = (
            (name, c.to_numpy()) for name, c in self._parsed.items() if c.dtype.kind in "iuf"
        )
        return {name: values for name, values in columns if not np.isinf(values).any()}

    @cached_property
    def _empty(self) -> set[str]:
        suspects = self._parsed.loc[:, self._parsed.iloc[0].isna()]
        return set(suspects.columns[suspects.isna().all()])

    def _is_short(self, name: str) -> bool:
        """Whether a float holds every digit, as it does not of a long serial number."""
        return not (self._parsed[name].abs() >= 2**53).any()

    def _column(self, name: str) -> Column:
        if name not in self._columns:
            intact = pd.api.types.infer_dtype(self._parsed[name]) == "string"
            cells = (self._parsed if intact else self._cells)[name]
            self._columns[name] = Column(name, cells, self.notation)
        return self._columns[name]
