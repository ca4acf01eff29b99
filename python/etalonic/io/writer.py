"""Writing tables that are safe to open in a spreadsheet."""

import re
from math import inf
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from etalonic._typing import FilePath
from etalonic.errors import InputError
from etalonic.io.atomic import replacing
from etalonic.io.cells import parse_number

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_table(
    frame: pd.DataFrame, path: FilePath, separator: str = ",", decimal: str = "."
) -> None:
    """Write a frame, without its index: xlsx or TSV if the name ends so, and otherwise CSV.

    Text such as `=1+1` stays text: as a text cell in xlsx, and after an apostrophe in CSV.
    """
    suffix = Path(path).suffix.lower()
    if suffix in (".xls", ".xlsm", ".xlsb", ".ods"):
        raise InputError(f"cannot write {path}: choose .xlsx, .csv or .tsv")
    if suffix == ".xlsx" and (len(frame) >= _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS):
        raise InputError(f"cannot write {path}: the table is larger than a sheet; choose .csv")
    with replacing(path) as file:
        if suffix == ".xlsx":
            _write_sheet(frame, file)
        else:
            text = to_csv(frame, "\t" if suffix == ".tsv" else separator, decimal)
            # Without the byte-order mark, Excel takes UTF-8 for the local code page.
            file.write(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> str:
    """A frame as separated text, with formulas guarded."""
    columns = {k: _guarded_column(column) for k, (_, column) in enumerate(frame.items())}
    header = [_guarded(str(name)) for name in frame.columns]
    return str(
        pd.DataFrame(columns).to_csv(
            sep=separator, decimal=decimal, header=header, index=False, lineterminator="\n"
        )
    )


def _guarded_column(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":
        return column
    cells = column.astype(object)
    # One search of the whole column spares a look at each cell of a million plain numbers.
    joined = "\0" + "\0".join(map(str, cells.tolist())) + "\0"
    return cells.map(_guarded) if re.search(r"\0([=+@\t\r]|-(?![\d.,]*\0))", joined) else cells


def _guarded(cell: object) -> object:
    if isinstance(cell, str) and len(cell) > 1 and cell.startswith(_FORMULA_STARTS):
        return cell if parse_number(cell) is not None else f"'{cell}"
    return cell


def _write_sheet(frame: pd.DataFrame, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet("table")

    def cell(value: Any) -> object:
        if not isinstance(value, str):
            return None if pd.isna(value) else str(value) if value in (inf, -inf) else value
        if len(value) > _CELL_CHARACTERS:
            raise InputError(f"a sheet's cell holds {_CELL_CHARACTERS} characters; choose .csv")
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(_escaped, value))
        text.data_type = "s"
        return text if value else None

    sheet.append([cell(str(name)) for name in frame.columns])
    for row in frame.itertuples(index=False, name=None):
        sheet.append(list(map(cell, row)))
    book.save(file)


def _escaped(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"
