"""A file's cells as they lie, for readers that find their own way among them."""

from pathlib import Path
from typing import TypeAlias

from etalonic._typing import FilePath
from etalonic.errors import InputError, naming
from etalonic.io.cells import Cell
from etalonic.io.delimited import open_delimited
from etalonic.io.reading import GUESSING, Reading
from etalonic.io.workbook import MAX_CELLS, is_workbook, read_sheets

Grid: TypeAlias = list[list[Cell]]
"""Rows of cells. Empty rows are kept, so grid[0] is row 1; a text file's rows may be ragged."""


def read_grids(
    path: FilePath, reading: Reading = GUESSING, max_cells: int = MAX_CELLS
) -> dict[str, Grid]:
    """Each sheet of a workbook by its name, or a text file as one sheet with an empty name."""
    data = Path(path).read_bytes()
    with naming(path):
        if is_workbook(data):
            return read_sheets(data, reading.sheet, max_cells)
        file = open_delimited(data, reading)
        if file.data.count(file.separator.encode()) + file.data.count(b"\n") > max_cells:
            raise InputError(f"there are more than {max_cells:,} cells")
        return {"": [[cell.strip() for cell in row] for row in file.rows()]}
