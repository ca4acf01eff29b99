"""Finding the matrices and settings in a sheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from etalonic.ahp.scale import parse_judgment
from etalonic.ahp.study import MAX_NAMES, SETTINGS
from etalonic.errors import InputError
from etalonic.io.cells import Cell, name_key, parse_number, text_of
from etalonic.io.grid import Grid
from etalonic.io.study.answers import DIRECTIONS

KEYWORDS = ("goal", "alternatives", "expert", "weight", *SETTINGS)
_INLINE_SETTING = re.compile(r"(expert|weight) ?: ?(.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    number: int
    start: int
    """The first filled column."""
    cells: list[Cell]
    """From that column to the last filled one."""

    @property
    def label(self) -> str:
        return text_of(self.cells[0])


@dataclass(frozen=True)
class Setting:
    keyword: str
    values: list[Cell]


@dataclass(frozen=True)
class Block:
    """A header of items over labelled rows of judgments, or over one row of measured values."""

    titles: list[str]
    """What may be its name: the corner cell, the line above, the sheet's name."""
    items: list[str]
    rows: list[Row]

    @property
    def measured(self) -> bool:
        return name_key(self.rows[0].label) in DIRECTIONS


def scan(grid: Grid, sheet: str) -> Iterator[Setting | Block]:
    rows = _labelled([row for row in map(_trimmed, range(1, len(grid) + 1), grid) if row])
    title, position = "", 0
    while position < len(rows):
        row = rows[position]
        position += 1
        if items := _header(row, rows[position : position + 1]):
            corner = row.label if row.start == rows[position].start else ""
            height = 1 if name_key(rows[position].label) in DIRECTIONS else len(items)
            body = rows[position : position + height]
            _check(body, height, items, row)
            yield Block([name for name in (corner, title, sheet) if name], items, body)
            title, position = "", position + height
        elif (keyword := name_key(row.label).rstrip(":")) in KEYWORDS and row.cells[1:]:
            yield Setting(keyword, [cell for cell in row.cells[1:] if cell != ""])
        elif inline := _INLINE_SETTING.fullmatch(row.label):
            yield Setting(
                inline[1].lower(), [cell for cell in (inline[2], *row.cells[1:]) if cell != ""]
            )
        elif _holds_values(row):
            raise InputError(
                f"row {row.number}: {row.label[:40]!r} is followed by values, "
                "but is not among the columns of a matrix above it"
            )
        elif row.cells[1:] and (close := get_close_matches(keyword[:40], KEYWORDS, 1, 0.8)):
            raise InputError(f"row {row.number}: did you mean {close[0]!r} by {row.label[:40]!r}?")
        else:
            title = row.label


def _holds_values(row: Row) -> bool:
    """Unlike a note, which may be a label with one number next to it."""
    values = sum(map(_is_judgment, row.cells[1:]))
    return values > 1 or (values == 1 and row.cells[1] == "") or name_key(row.label) in DIRECTIONS


def _trimmed(number: int, cells: list[Cell]) -> Row | None:
    filled = [i for i, cell in enumerate(cells) if cell != "" and str(cell).strip()]
    return Row(number, filled[0], cells[filled[0] : filled[-1] + 1]) if filled else None


def _header(row: Row, below: list[Row]) -> list[str]:
    """The items that a row names, if the next row is labelled as the first of a block."""
    if not below or not 0 <= (skip := below[0].start + 1 - row.start) <= 1:
        return []
    items = [text_of(cell) for cell in row.cells[skip:]]
    return items if name_key(below[0].label) in {*map(name_key, items), *DIRECTIONS} else []


def _check(body: list[Row], height: int, items: list[str], header: Row) -> None:
    if len(items) > MAX_NAMES:
        raise InputError(f"row {header.number}: a matrix may have at most {MAX_NAMES} items")
    if len(body) < height:
        raise InputError(
            f"row {header.number} names {len(items)} items, but {len(body)} rows follow it"
        )
    for row in body:
        if row.start != body[0].start:
            raise InputError(f"row {row.number} has no label under that of row {body[0].number}")
        if len(row.cells) > len(items) + 1:
            raise InputError(f"row {row.number} has more cells than row {header.number} has items")


def _labelled(rows: list[Row]) -> list[Row]:
    """A lone matrix that lacks its header or its row labels, known by its diagonal, gets them."""
    first = next((i for i, row in enumerate(rows) if any(map(_is_judgment, row.cells[:2]))), 0)
    notes, body = rows[:first], rows[first:]
    if len(body) < 2 or len(body) > MAX_NAMES:
        return rows
    left, count = body[0].start, len(body)
    if _has_diagonal(body, left):
        header = notes.pop() if notes and len(notes[-1].cells) in (count, count + 1) else None
        items = header.cells[-count:] if header else [f"item {k + 1}" for k in range(count)]
        body = [
            Row(row.number, left - 1, [item, *[""] * (row.start - left), *row.cells])
            for item, row in zip(items, body, strict=True)
        ]
    elif _has_diagonal(body, left + 1) and not (notes and len(notes[-1].cells) >= count):
        items = [row.label for row in body]
    else:
        return rows
    return [*notes, Row(body[0].number, body[0].start + 1, [*items]), *body]


def _has_diagonal(rows: list[Row], left: int) -> bool:
    """Whether the rows fit a square from column `left`, with ones along its diagonal."""
    return all(
        0 <= (column := left + k - row.start) < len(row.cells) <= left + len(rows) - row.start
        and parse_number(row.cells[column]) == 1
        for k, row in enumerate(rows)
    )


def _is_judgment(cell: Cell) -> bool:
    try:
        return parse_judgment(text_of(cell)) > 0
    except InputError:
        return False
