"""Typed answers as numbers, for every format."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

from etalonic._typing import Floats
from etalonic.ahp.scale import parse_judgment, unrounded
from etalonic.ahp.study import Measurement, require_known
from etalonic.errors import InputError
from etalonic.io.cells import (
    Cell,
    decimal_marks,
    is_ambiguous,
    name_key,
    parse_number,
    text_of,
)

DIRECTIONS = {"higher is better": True, "lower is better": False}

_MONTH = (
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен"
    r"|січ|лют|бер|кві|тра|чер|лип|сер|вер)[^\W\d]*\.?"
)
_DATE = re.compile(
    rf"\d\d?[-./ ] ?{_MONTH}([-./ ]\d+)?|{_MONTH}[-./ ]\d+|\d{{1,4}}([-./])\d\d?\2\d{{1,4}}( .*)?"
)
_DAY_NUMBERS = range(36_526, 73_051)  # how spreadsheets number the days from 2000 to 2099


class Names:
    """Finds names whatever their letter case and spacing."""

    def __init__(self, names: Iterable[str], kind: str = "item") -> None:
        self.names, self._kind = tuple(names), kind
        self._positions = {name_key(name): i for i, name in enumerate(self.names)}

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._positions

    def position(self, name: str) -> int:
        if name not in self:
            require_known(name, self.names, self._kind)
        return self._positions[name_key(name)]

    def spelling(self, name: str) -> str:
        return self.names[self.position(name)]


def matrix(items: Sequence[str], answers: Iterable[tuple[int, int, Cell]]) -> Floats:
    """The judgments in the given cells, and NaN elsewhere."""
    cells = np.full((len(items), len(items)), math.nan)
    seen = set()
    for row, column, answer in answers:
        try:
            if (row, column) in seen:
                raise InputError("this pair is given twice")
            seen.add((row, column))
            cells[row, column] = _judgment(answer)
        except InputError as error:
            raise InputError(f"{items[row]} vs {items[column]}: {error}") from None
    # Where the reverse is given too, the core settles which of the two was rounded.
    alone = np.isnan(cells.T) & (cells < 1)
    cells[alone] = [unrounded(value) for value in cells[alone].tolist()]
    return cells


def measurement(items: Names, direction: str, values: Sequence[tuple[str, Cell]]) -> Measurement:
    """The values given for the named items, and NaN for the rest."""
    higher = DIRECTIONS[Names(DIRECTIONS, "direction").spelling(direction)]
    marks = set(decimal_marks(cell for _, cell in values))
    # Beside 980, the value 1.250 may well be over a thousand.
    hundreds = any((parse_number(cell) or 0) >= 100 for _, cell in values if not is_ambiguous(cell))
    numbers: dict[int, float] = {}
    for name, cell in values:
        number = parse_number(cell, min(marks, default=".")) if cell != "" else math.nan
        if number is None:
            raise InputError(f"{name}: {text_of(cell)[:40]!r} is not a number")
        if is_ambiguous(cell) and len(marks) != 1 and ("," in str(cell) or hundreds):
            raise InputError(f"{name}: the mark in {cell} may set off decimals or thousands")
        if items.position(name) in numbers:
            raise InputError(f"{name} is given twice")
        numbers[items.position(name)] = number
    return Measurement(tuple(numbers.get(i, math.nan) for i in range(len(items.names))), higher)


def direction_of(measured: Measurement) -> str:
    return next(words for words, up in DIRECTIONS.items() if up == measured.higher_is_better)


def expert_weight(cell: Cell) -> float:
    weight = parse_number(cell, "," if "," in str(cell) else ".")
    if weight is None:
        raise InputError(f"the weight must be a positive number, not {cell!r:.40}")
    return weight


def _judgment(cell: Cell) -> float:
    if isinstance(cell, date):
        low, high = sorted((cell.day, cell.month))
        raise _converted(f"the date {cell:%Y-%m-%d}", f"a fraction, probably {low}/{high},")
    if not isinstance(cell, str | float):
        raise _converted(f"the time {cell}", "a ratio such as 1:3")
    if isinstance(cell, str) and _DATE.fullmatch(cell.strip()):
        raise _converted(f"the date {cell!r:.40}", "a fraction")
    value = parse_judgment(text_of(cell))
    if value.is_integer() and int(value) in _DAY_NUMBERS:
        raise _converted(f"the number of a date, {value:.0f}", "a fraction")
    return value


def _converted(found: str, typed: str) -> InputError:
    return InputError(
        f"the cell holds {found}: Excel has turned {typed} into it; "
        "type the judgment with an equals sign, as =1/3, or format the cell as text"
    )
