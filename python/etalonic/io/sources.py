"""The rows of a text file or of a sheet, behind one face."""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import islice, repeat
from pathlib import Path

import pandas as pd

from etalonic.errors import InputError
from etalonic.io.cells import BLANKS, parse_number
from etalonic.io.column import Notation
from etalonic.io.delimited import SPACES, Delimited, open_delimited
from etalonic.io.grid import Grid
from etalonic.io.reading import Reading
from etalonic.io.workbook import is_workbook, read_sheets
from etalonic.wording import listed


@dataclass(frozen=True)
class TextSource:
    """`path` holds the same bytes, if given. From a path, pandas parses on several threads."""

    file: Delimited
    path: Path | None

    @property
    def separator(self) -> str:
        return self.file.separator

    def head(self, rows: int) -> Grid:
        return [list(row) for row in islice(self.file.rows(), rows)]

    def body(self, start: int, width: int, notation: Notation | None) -> pd.DataFrame:
        """The rows from `start`, indexed by their numbers; as written if there is no notation."""
        typing = (
            {"decimal": notation.decimal, "na_values": BLANKS | notation.markers}
            if notation
            else {"dtype": object, "na_filter": False}
        )
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    self.path or BytesIO(self.file.data),
                    compression=None,
                    sep=r"\s+" if self.separator == SPACES else self.separator,
                    names=range(width),
                    skiprows=start,
                    skip_blank_lines=False,
                    skipinitialspace=self._has_padding(),
                    keep_default_na=False,
                    **typing,
                )
        except pd.errors.ParserError as error:
            if ragged := re.search(r"line (\d+), saw (\d+)", str(error)):
                raise self._ragged(int(ragged[1]), int(ragged[2]), width) from None
            if opened := re.search(r"inside string starting at row (\d+)", str(error)):
                raise InputError(f"a quote in row {int(opened[1]) + 1} is never closed") from None
            raise InputError(str(error).strip()) from None
        if not isinstance(frame.index, pd.RangeIndex):  # where pandas puts a first row's surplus
            raise self._ragged(start + 1, width + frame.index.nlevels, width)
        return frame.set_axis(frame.index + start + 1)

    def lines(self, numbers: Iterable[int], width: int) -> list[str] | None:
        """The text of these rows, if each is a line of `width` cells without quotes."""
        if self.separator == SPACES or b'"' in self.file.data:
            return None
        lines = self.file.data.splitlines()
        chosen = [lines[number - 1].decode() for number in numbers]
        counts = set(map(str.count, chosen, repeat(self.separator)))
        return chosen if counts == {width - 1} else None

    def _has_padding(self) -> bool:
        """Whether a cell starts with a space. Skipping spaces takes pandas half as long again."""
        data, after = self.file.data, re.escape(self.separator.encode())
        padded = re.compile(rb" (?<![^\n" + after + rb"] )")
        return bool(padded.search(data, 0, data.rfind(b" ") + 1))

    def bare_rows(self, numbers: Sequence[int]) -> list[int]:
        """Those of these rows that have nothing written in them."""
        if b'"' in self.file.data:  # a row may then take several lines
            wanted = set(numbers)
            rows = enumerate(islice(self.file.rows(), numbers[-1]), 1)
            return [n for n, row in rows if n in wanted and not "".join(row).strip()]
        lines, padding = self.file.data.splitlines(), b" \t" + self.separator.encode()
        return [n for n in numbers if n > len(lines) or not lines[n - 1].strip(padding)]

    def check_widths(self, frame: pd.DataFrame, width: int) -> None:
        """Refuse rows whose cells could have slid into the wrong columns."""
        suspects = frame.iloc[:, width:].notna().any(axis=1)
        if self.separator == SPACES:  # where a cell cannot be empty
            suspects |= frame[width - 1].isna()
        if numbers := set(frame.index[suspects]):
            for number, row in enumerate(self.file.rows(), 1):
                if number in numbers and len(row) != width:
                    raise self._ragged(number, len(row), width)

    def _ragged(self, row: int, cells: int, width: int) -> InputError:
        name = {SPACES: "spaces", "\t": "tabs"}.get(self.separator, repr(self.separator))
        return InputError(
            f"row {row} has {cells} cells where the table has {width} columns, split at {name}; "
            "correct the row, or give --separator or --header"
        )


@dataclass(frozen=True)
class SheetSource:
    grid: Grid
    separator = None

    def head(self, rows: int) -> Grid:
        return self.grid[:rows]

    def body(self, start: int, width: int, notation: Notation | None) -> pd.DataFrame:
        numbers = range(start + 1, len(self.grid) + 1)
        frame = pd.DataFrame(self.grid[start:], numbers, range(width), dtype=object)
        if notation is None:
            return frame
        blanks = [*BLANKS, *notation.markers, *map(parse_number, notation.markers)]
        return frame.mask(frame.isin(blanks)).infer_objects()

    def lines(self, numbers: Iterable[int], width: int) -> None:
        """A sheet has no text to pass on."""

    def bare_rows(self, numbers: Sequence[int]) -> list[int]:
        return [n for n in numbers if all(cell == "" for cell in self.grid[n - 1])]

    def check_widths(self, frame: pd.DataFrame, width: int) -> None:
        """A sheet's cells cannot slide."""


def open_source(path: Path, reading: Reading) -> tuple[TextSource | SheetSource, list[str]]:
    """The source, and notes on the choices made for the user."""
    data = path.read_bytes()
    if not is_workbook(data):
        file = open_delimited(data, reading)
        guessed = reading.encoding is None and file.encoding.endswith("1251")
        source = TextSource(file, path.absolute() if file.data is data and path.is_file() else None)
        return source, ["Read as Windows-1251; --encoding names another."] * guessed
    sheets = read_sheets(data, reading.sheet)
    if not sheets:
        raise InputError("there are no rows of data")
    first = next((name for name, grid in sheets.items() if _has_numbers(grid)), next(iter(sheets)))
    others = [name for name in sheets if name != first]
    note = f"Read the sheet {first!r}; --sheet chooses among the others: {listed(others)}."
    return SheetSource(sheets[first]), [note] * bool(others)


def _has_numbers(grid: Grid) -> bool:
    """Unlike a cover sheet."""
    return sum(any(parse_number(cell) is not None for cell in row) for row in grid[:100]) > 1
