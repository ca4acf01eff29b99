"""The options that override what the table reader would guess."""

from collections.abc import Sequence
from dataclasses import dataclass

from etalonic.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read a table. Whatever is left as None is guessed from the file.

    Attributes
    ----------
    sheet
        A workbook's sheet, by name or by number from 1.
    encoding
        A text file's encoding, by its Python name.
    separator
        One character, or "tab", or "space" for any run of spaces and tabs.
    decimal
        The decimal mark, "." or ",".
    header
        The row that holds the column names, from 1; 0 if there is none.
    first_row
        The first row of data, from 1.
    missing
        Cells that count as empty, beside NA, N/A, #N/A, NaN and null.
    categories
        Columns whose cells are names even where they look like numbers.
    """

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    first_row: int | None = None
    missing: Sequence[str] = ()
    categories: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"the decimal mark is '.' or ',', not {self.decimal!r}")
        if self.header is not None and self.header < 0:
            raise InputError("the header's row counts from 1, with 0 for no header")
        if self.first_row is not None and self.first_row <= (self.header or 0):
            raise InputError("the first row of data counts from 1 and lies below the header")


GUESSING = Reading()
