"""Spreadsheet workbooks: xlsx, and the older xls."""

import re
import zlib
from io import BytesIO
from typing import IO
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from etalonic.errors import InputError
from etalonic.io.cells import Cell, name_key

MAX_CELLS = 50_000_000
_CELL_BYTES = 64
_SMALL_SHEET, _LEAST_FILLED = 1_000_000, 0.02
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]{0,200}>')
_BARE_FORMULA = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_DAMAGE = (CalamineError, BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheets(
    data: bytes, wanted: str | None, max_cells: int = MAX_CELLS
) -> dict[str, list[list[Cell]]]:
    """The wanted sheet, or else every visible one that holds something; rows start at A1."""
    try:
        _check_size(data, max_cells)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [_find(wanted, book.sheet_names)] if wanted else _visible(book)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in names
        }
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"cannot read this workbook: {error}") from None
    for rows in filter(None, sheets.values()):  # an xls sheet is small enough to look at first
        _check_filling(len(rows), len(rows[0]), sum(len(row) - row.count("") for row in rows))
    return {name: [list(map(_cell, row)) for row in rows] for name, rows in sheets.items() if rows}


def _visible(book: CalamineWorkbook) -> list[str]:
    return [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _find(wanted: str, names: list[str]) -> str:
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    found = (numbered | {name_key(name): name for name in names}).get(name_key(wanted))
    if found is None:
        raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(names)}")
    return found


def _cell(value: Cell | CellError) -> Cell:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    return float(value) if isinstance(value, int) else value


def _check_size(data: bytes, max_cells: int) -> None:
    """A sheet is held as a full rectangle, so one stray far cell could take all the memory."""
    if not data.startswith(b"PK"):
        return
    with ZipFile(BytesIO(data)) as archive:
        if {"content.xml", "xl/workbook.bin"} & set(archive.namelist()):
            raise InputError("ods and xlsb workbooks are not read; save this one as xlsx")
        if sum(part.file_size for part in archive.infolist()) > (most := _CELL_BYTES * max_cells):
            raise InputError(f"the workbook unpacks to more than {most // 10**6:,} MB")
        cells = 0
        for name in archive.namelist():
            with archive.open(name) as part:
                rows, columns, filled = _extent(part)
            cells += rows * columns
            if cells > max_cells:
                raise InputError(
                    f"a sheet reaches cell {_address(rows, columns)}, "
                    f"past the limit of {max_cells:,} cells in a workbook"
                )
            _check_filling(rows, columns, filled)


def _check_filling(rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(_SMALL_SHEET, filled / _LEAST_FILLED):
        raise InputError(
            f"a sheet reaches cell {_address(rows, columns)} but has only {filled:,} filled cells; "
            "clear the stray ones in its last row or column"
        )


def _address(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(65 + letter) + letters
    return f"{letters}{row}"


def _extent(part: IO[bytes]) -> tuple[int, int, int]:
    """Rows, columns and filled cells. The size that a sheet declares may be absent or stale."""
    columns, rows, filled, rest = {b""}, 0, 0, b""
    while piece := part.read(1 << 22):
        whole, _, rest = (rest[-256:] + piece).rpartition(b"<")
        if b"</f>" in whole and (bare := _BARE_FORMULA.search(whole)):  # it would read as empty
            raise InputError(
                f"the formula in cell {bare[1].decode()} was never calculated; "
                "open the workbook in a spreadsheet and save it"
            )
        if found := _FILLED_CELL.findall(whole):
            letters, numbers = zip(*found, strict=True)
            columns.update(letters)
            rows, filled = max(rows, *map(int, set(numbers))), filled + len(found)
    last = max(columns, key=lambda column: (len(column), column))
    return rows, sum((letter - 64) * 26**k for k, letter in enumerate(last[::-1])), filled
