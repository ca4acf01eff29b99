"""Finding the header and the data among titles, export details and units."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile, zip_longest
from statistics import mode

from etalonic.io.cells import Cell, is_value, parse_number, resembles_number, text_of
from etalonic.io.grid import Grid

_EDGE_COLUMNS = 100  # at each side of a wide table, enough to tell its layout
_MOST_ROWS_OF_UNITS = 4  # descriptions, units, the columns' numbers


@dataclass(frozen=True)
class Layout:
    """Positions in the grid, from 0. The header takes no rows, one or two."""

    header: Sequence[int]
    start: int

    def names(self, grid: Grid) -> list[str]:
        """In a header of two rows, an upper name spans the empty cells to its right."""
        rows = [list(map(text_of, grid[row])) for row in self.header]
        if len(rows) < 2:
            return rows[0] if rows else []
        names, spanning = [], ""
        for upper, lower in zip_longest(*rows, fillvalue=""):
            spanning = upper or (lower and spanning)
            names.append(f"{spanning} {lower}".strip())
        return names


def find_layout(
    grid: Grid, is_blank: Callable[[str], bool], header: int | None, first_row: int | None
) -> Layout:
    """`header` and `first_row` are the user's row numbers, if given."""
    rows = _Rows(grid, is_blank)
    if header is None:
        positions = rows.header(before=first_row - 1 if first_row else len(grid))
    else:
        positions = [header - 1] if header else []
    if first_row:
        return Layout(positions, first_row - 1)
    if not positions:
        return Layout([], next(filter(rows.could_be_data, rows.filled), 0))
    below = positions[-1] + 1
    units = takewhile(rows.describes_columns, range(below, below + _MOST_ROWS_OF_UNITS))
    return Layout(positions, below + len(list(units)))


def _in_order(steps: Sequence[float]) -> bool:
    return len(steps) >= 2 and (min(steps) > 0 or max(steps) < 0)


class _Rows:
    """The first rows of a file, each cell known to be a value (number or date) or a word."""

    def __init__(self, grid: Grid, is_blank: Callable[[str], bool]) -> None:
        self.grid = grid
        width = max(map(len, grid), default=0)
        judged = [c for c in range(width) if min(c, width - 1 - c) < _EDGE_COLUMNS]
        marked = (
            {c: is_value(row[c]) for c in judged if c < len(row) and not is_blank(text_of(row[c]))}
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
        """Words where the rows below have values."""
        return sum(not resembles_number(cell) for cell in self._others(row))

    def could_be_data(self, row: int) -> bool:
        return self.readings(row) > 0 or self.filled[row].keys() == self.used

    def header(self, before: int) -> list[int]:
        rows = [row for row in self.filled if row < before]
        if not self.numeric:
            least = len(self.used) - (len(self.used) > 3)
            return [row for row in rows if self._breadth(row) >= least][:1]
        candidates = []
        for row in rows:
            if self._names_columns(row):
                candidates.append(row)
            elif self.readings(row) and not self._is_detail(row):
                break
        if not candidates:
            return []
        best = max(candidates, key=self._merit)
        pairs = ([row, row + 1] for row in (best, best - 1) if row + 1 < before)
        return next((pair for pair in pairs if self._interlock(*pair)), [best])

    def describes_columns(self, row: int) -> bool:
        """Units or descriptions; or 1, 2, 3 and so on, as printed forms have under the names."""
        if row not in self.filled:
            return False
        if not self.readings(row):
            return self.words(row) >= min(2, len(self.filled[row]))
        numbers, last = (
            [text_of(self.grid[r][c]) for c in self.filled[r]] for r in (row, max(self.filled))
        )
        counting = numbers == [str(n + 1) for n in range(max(len(self.used), 4))]
        return counting and not all(map(str.isdigit, last))

    def _others(self, row: int) -> list[Cell]:
        cells = self.filled[row].items()
        return [self.grid[row][c] for c, value in cells if c in self.numeric and not value]

    def _interlock(self, upper: int, lower: int) -> bool:
        """Merged cells leave gaps in each row of a header, which the other row fills."""
        if any(row not in self.filled or self.readings(row) for row in (upper, lower)):
            return False
        above, below = self.filled[upper].keys(), self.filled[lower].keys()
        return len(above) > 1 and bool(above - below) and bool(below - above)

    def _breadth(self, row: int) -> int:
        """Filled cells, counting an empty corner above a column of row names."""
        return len(self.filled[row]) + (min(self.used, default=0) not in self.filled[row])

    def _merit(self, row: int) -> tuple[bool, bool, int, bool]:
        distinct = len({self.grid[row][column] for column in self.filled[row]})
        return (
            len(self.grid[row]) == len(self.grid[max(self.filled)]),
            not str(self.grid[row][0]).startswith("# "),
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
        ranges = len(set(self._others(row))) == len(self.numeric) > 2  # 30-32, 32-34, 34-36
        return ranges or self.words(row) > self.readings(row) or self._is_axis(row)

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
        lambda row: len(row) != width and not (row and all(map(is_value, row))), grid
    )
    count = len(list(titles))
    return [[] for _ in range(count)] + grid[count:]
