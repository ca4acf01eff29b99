"""Writing tables that are safe to open in a spreadsheet."""

import csv
import re
from io import StringIO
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
    text = StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(_guarded(str(name)) for name in frame.columns)
    writer.writerows(zip(*(_texts(column, decimal) for _, column in frame.items()), strict=True))
    return text.getvalue()


def _texts(column: pd.Series, decimal: str) -> list[str]:
    texts = column.tolist()
    if column.dtype != object or pd.api.types.infer_dtype(column, skipna=False) != "string":
        texts = [
            "" if empty else str(cell)
            for cell, empty in zip(texts, column.isna().tolist(), strict=True)
        ]
    if column.dtype.kind == "f":
        return [text.replace(".", decimal) for text in texts]
    # One search of the whole column spares a look at each cell of a million plain numbers.
    joined = "\0".join(["", *texts, ""])
    suspect = re.search(r"\0([=+@\t\r]|-(?![\d.,]*\0))", joined)
    return list(map(_guarded, texts) if suspect else texts)


def _guarded(text: str) -> str:
    formula = len(text) > 1 and text.startswith(_FORMULA_STARTS) and parse_number(text) is None
    return f"'{text}" if formula else text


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
