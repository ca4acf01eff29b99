"""Finding the header and the data among titles, export details, units and totals."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import mode

from etalonic.io.cells import Cell, is_date, parse_number, text_of
from etalonic.io.grid import Grid

_EDGE_COLUMNS = 100  # at each side of a wide table, enough to tell its layout
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|итого|всего|разом|всього):?", re.I)
_AVERAGE = re.compile(r"(average|среднее|середнє):?", re.I)
_NEAR_NUMBER = re.compile(r"[<>≤≥~≈]?=? ?[-+]?\d[\d .,]*([-–±/] ?\d[\d.,]*)?\*?")


@dataclass(frozen=True)
class Layout:
    """Positions in the grid, from 0."""

    header: int | None
    start: int


def resembles_number(cell: Cell) -> bool:
    """True for <0,5 and 32-33 as well as for numbers."""
    return bool(_NEAR_NUMBER.fullmatch(text_of(cell)))


def find_layout(
    grid: Grid, is_blank: Callable[[str], bool], header: int | None, first_row: int | None
) -> Layout:
    """`header` and `first_row` are the user's row numbers, if given."""
    rows = _Rows(grid, is_blank)
    if header is None:
        position = rows.header(before=first_row - 1 if first_row else len(grid))
    else:
        position = header - 1 if header else None
    if first_row:
        return Layout(position, first_row - 1)
    if position is None:
        return Layout(None, next(filter(rows.could_be_data, rows.filled), 0))
    return Layout(position, position + 1 + rows.holds_units(position + 1))


def is_footer(row: Sequence[Cell], above: Sequence[Cell], after_gap: bool) -> bool:
    """Whether a table's last row is a total or a remark. Empty cells are empty strings."""
    filled = [column for column, cell in enumerate(row) if cell != ""]
    if not filled or len(row) == 1 or _is_value(first := row[filled[0]]):
        return False
    apart = after_gap or _is_value(above[filled[0]])
    if _TOTAL.fullmatch(text_of(first)):
        return first != above[filled[0]]
    if _AVERAGE.fullmatch(text_of(first)):  # which may as well be a grade
        return apart
    return filled == [0] and (apart or first == "```")


def _is_value(cell: Cell) -> bool:
    return parse_number(cell) is not None or is_date(cell)


def _in_order(steps: Sequence[float]) -> bool:
    return len(steps) >= 2 and (min(steps) > 0 or max(steps) < 0)


class _Rows:
    """The first rows of a file, each cell known to be a value (number or date) or a word."""

    def __init__(self, grid: Grid, is_blank: Callable[[str], bool]) -> None:
        self.grid = grid
        width = max(map(len, grid), default=0)
        judged = [c for c in range(width) if min(c, width - 1 - c) < _EDGE_COLUMNS]
        marked = (
            {c: _is_value(row[c]) for c in judged if c < len(row) and not is_blank(text_of(row[c]))}
            for row in grid
        )
        self.filled = {r: cells for r, cells in enumerate(marked) if cells}
        lower = list(self.filled.values())[len(self.filled) // 2 :]  # clear of any preamble
        self.used = {column for cells in lower for column in cells}
        self.numeric = {
            column
            for column in self.used
            if sum(2 * cells[column] - 1 for cells in lower if column in cells) >= 0
        }

    def readings(self, row: int) -> int:
        return sum(value for c, value in self.filled[row].items() if c in self.numeric)

    def words(self, row: int) -> int:
        """Words where the rows below have values. A row of ranges, 30-32 32-34, is all words."""
        cells = self.filled[row].items()
        others = [self.grid[row][c] for c, value in cells if c in self.numeric and not value]
        if len(set(others)) == len(self.numeric) > 2:
            return len(others)
        return sum(not resembles_number(cell) for cell in others)

    def could_be_data(self, row: int) -> bool:
        return self.readings(row) > 0 or self.filled[row].keys() == self.used

    def header(self, before: int) -> int | None:
        rows = [row for row in self.filled if row < before]
        if not self.numeric:
            least = len(self.used) - (len(self.used) > 3)
            return next((row for row in rows if self._breadth(row) >= least), None)
        candidates = []
        for row in rows:
            if self._names_columns(row):
                candidates.append(row)
            elif self.readings(row) and not self._is_detail(row):
                break
        return max(candidates, key=self._merit, default=None)

    def holds_units(self, row: int) -> bool:
        if row not in self.filled or self.readings(row):
            return False
        words = self.words(row)
        return words >= 2 or words == len(self.filled[row])

    def _breadth(self, row: int) -> int:
        """Filled cells, counting an empty corner above a column of row names."""
        return len(self.filled[row]) + (min(self.used, default=0) not in self.filled[row])

    def _merit(self, row: int) -> tuple[bool, int, bool]:
        distinct = len({self.grid[row][column] for column in self.filled[row]})
        return (
            len(self.grid[row]) == len(self.grid[max(self.filled)]),
            distinct,
            row > 0 and row - 1 not in self.filled,
        )

    def _is_detail(self, row: int) -> bool:
        """A line such as `Samples, 120`."""
        cells = list(self.filled[row].values())
        return len(cells) <= 2 and not cells[0]

    def _names_columns(self, row: int) -> bool:
        if self._breadth(row) < max(len(self.used) / 2, min(2, len(self.used))):
            return False
        return self.words(row) > self.readings(row) or self._is_axis(row)

    def _is_axis(self, row: int) -> bool:
        """Columns named by numbers, such as wavelengths, run in order as the data do not."""
        steps = self._steps(row)
        if not _in_order(steps):
            return False
        last = self._steps(max(self.filled))
        even = len(steps) >= 4 and len(set(steps)) == 1 < len(set(last))
        return self.words(row) > 0 or even or (len(steps) >= 8 and not _in_order(last))

    def _steps(self, row: int) -> list[float]:
        numbers = [n for n in map(parse_number, self.grid[row]) if n is not None]
        return [round(b - a, 9) for a, b in pairwise(numbers)]


def without_spaced_titles(grid: Grid) -> Grid:
    """Where spaces part the cells, a title's words pass for cells, but their count is wrong."""
    width = mode([len(row) for row in reversed(grid) if row] or [0])
    titles = takewhile(
        lambda row: len(row) != width and not (row and all(map(_is_value, row))), grid
    )
    count = len(list(titles))
    return [[] for _ in range(count)] + grid[count:]
