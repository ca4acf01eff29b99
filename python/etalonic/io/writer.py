"""Writing tables that are safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from math import inf
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO

import pandas as pd

from etalonic._typing import FilePath
from etalonic.errors import InputError
from etalonic.io.atomic import replacing
from etalonic.io.cells import distinct_names, parse_number, text_of
from etalonic.io.delimited import SPACES
from etalonic.io.table import Table

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_table(
    frame: pd.DataFrame, path: FilePath, separator: str = ",", decimal: str = "."
) -> None:
    """Write a frame, without its index: xlsx or TSV if the name ends so, and otherwise CSV.

    Text such as `=1+1` stays text: as a text cell in xlsx, and after an apostrophe in CSV.
    """
    suffix = require_table_name(path)
    if suffix != ".xlsx":
        _write_text(to_csv(frame, "\t" if suffix == ".tsv" else separator, decimal), path)
    elif len(frame) >= _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        raise InputError(f"cannot write {path}: the table is larger than a sheet; choose .csv")
    else:
        with replacing(path) as file:
            _write_sheet(frame, file)


def write_beside(table: Table, added: pd.DataFrame, path: FilePath) -> None:
    """Write a table with new columns. Text keeps its separator and decimal mark.

    A table that has all of them is an earlier output, and they take the old ones' place.
    """
    suffix = require_table_name(path)
    stale = list(added) if set(added) <= set(table.names) else []
    kept = [name for name in table.names if name not in stale]
    added = added.set_axis(distinct_names([*kept, *added])[len(kept) :], axis=1)
    own, decimal = table.notation.separator, table.notation.decimal
    if own is None or suffix == ".xlsx":
        write_table(_beside(table.as_values()[kept], added), path)
        return
    separator = own if own != SPACES else ";" if decimal == "," else ","
    separator = "\t" if suffix == ".tsv" else separator
    lines = table.as_lines() if separator == own and not stale else None
    if lines is None or _has_formulas(lines, separator):
        write_table(_beside(table.as_written()[kept], added), path, separator, decimal)
    else:  # several times quicker than splitting each row only to join it again
        header = to_csv(pd.DataFrame(columns=table.names), separator).removesuffix("\n")
        rows = zip(chain([header], lines), _lines(added, separator, decimal), strict=True)
        _write_text("".join(map(separator.join, rows)), path)


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> str:
    """A frame as separated text, with formulas guarded."""
    return "".join(_lines(frame, separator, decimal))


def require_table_name(path: FilePath) -> str:
    """The name's ending in lower case, unless it promises a format that is not written."""
    suffix = Path(path).suffix.lower()
    if suffix in (".xls", ".xlsm", ".xlsb", ".ods"):
        raise InputError(f"cannot write {path}: choose .xlsx, .csv or .tsv")
    return suffix


def _beside(cells: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([cells, added.set_axis(cells.index)], axis=1)


def _write_text(text: str, path: FilePath) -> None:
    with replacing(path) as file:
        # Without the byte-order mark, Excel takes UTF-8 for the local code page.
        file.write(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _lines(frame: pd.DataFrame, separator: str, decimal: str) -> Iterator[str]:
    writer = csv.writer(SimpleNamespace(write=str), delimiter=separator, lineterminator="\n")
    names = [_guarded(str(name)) for name in frame.columns]
    rows = zip(*(_texts(column, decimal) for _, column in frame.items()), strict=True)
    return map(writer.writerow, chain([names], rows))


def _texts(column: pd.Series, decimal: str) -> list[str]:
    texts = column.to_numpy(object, na_value="").tolist()
    if column.dtype.kind == "f":
        return [str(number).replace(".", decimal) for number in texts]
    if pd.api.types.infer_dtype(texts, skipna=False) != "string":  # a sheet's sample 12 is not 12.0
        texts = [
            text_of(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)
            for cell in texts
        ]
    return list(map(_guarded, texts)) if _has_formulas(texts, "\0") else texts


def _has_formulas(texts: Iterable[str], separator: str) -> bool:
    """Whether any cell may need a guard. One search spares a look at each of a million numbers."""
    joined, mark = separator.join(["", *texts, ""]), re.escape(separator)
    number = rf"[\d.,]*?([eE][-+]?\d+)?{mark}"
    return bool(re.search(rf"{mark} *([=+@\r]|(?!{mark})\t|-(?!{number}))", joined))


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
