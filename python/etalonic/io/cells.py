"""What one cell says: a number, a date, a name or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import TypeAlias

from etalonic.wording import in_digits

Cell: TypeAlias = str | float | date | time | timedelta
"""Text (empty for an empty cell), or from a workbook also a number, a date or a time."""

BLANKS = frozenset({"", "NA", "N/A", "n/a", "#N/A", "#Н/Д", "NaN", "nan", "NULL", "null"})

_PLAIN = re.compile(r"[+-]?(\d+[.,]\d+|\d+\.?|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[ ',.])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_NEAR_NUMBER = re.compile(r"[<>≤≥~≈]?=? ?[-+]?\d[\d .,]*([-–±/] ?\d[\d.,]*)?\*?")
_DAY = r"\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(\d{4}|\d\d)"
_NAMED_MONTH = r"\d\d?[ -][^\W\d]{3,9}\.?[ -](\d{4}|\d\d)|[^\W\d]{3,9}\.? \d\d?, \d{4}"
_CLOCK = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[AP]M| ?Z| UTC| ?[+-]\d\d(:?\d\d)?)?"
_DATE = re.compile(rf"(?:{_DAY}|{_NAMED_MONTH})( ?[гр]\.)?(,?[ T]{_CLOCK})?|{_CLOCK}", re.I)
_SPELLINGS = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "’": "'", "．": "."})


def text_of(cell: Cell) -> str:
    """A cell as a name: composed letters, single spaces, and 12 rather than 12.0."""
    if isinstance(cell, float):
        return in_digits(cell)
    text = " ".join(unicodedata.normalize("NFC", str(cell)).replace("\0", "").split())
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text  # guarded formulas


def name_key(name: str) -> str:
    """Equal for two names that differ only in letter case or spacing."""
    return text_of(name).casefold()


def label_key(label: str) -> str:
    """Equal for two labels that were typed for the same thing: `Good`, `good` and `good.`"""
    return unicodedata.normalize("NFKC", name_key(label)).rstrip(".")


def distinct_names(names: Iterable[str]) -> list[str]:
    """A repeated heading gets its column's number."""
    taken: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        while name in taken:
            name = f"{name} ({number})"
        taken[name] = None
    return list(taken)


def parse_number(cell: Cell, decimal: str = ".") -> float | None:
    """The finite number in a cell, or None.

    Reads 12.5, 12,5, 1 234,5, 1,234.5, 1.2e-3 and 12% (as 0.12) alike. `decimal` settles only
    cells such as 1,234, where the other mark is then taken to set off thousands.
    """
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, float) and math.isfinite(cell) else None
    text = _spelling(cell)
    if text.endswith("%"):
        share = parse_number(text[:-1], decimal) if text.count("%") == 1 else None
        return None if share is None else share / 100
    grouped = _GROUPED.fullmatch(text)
    if grouped and not (grouped["mark"] == decimal and _EITHER.fullmatch(text)):
        text = text.replace(grouped["mark"], "")
    elif not _PLAIN.fullmatch(text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None


def is_date(cell: Cell) -> bool:
    """Whether a cell holds a date or a time of day, in any of the usual spellings."""
    if isinstance(cell, str):
        return bool(_DATE.fullmatch(cell.strip()))
    return not isinstance(cell, float)


def is_value(cell: Cell) -> bool:
    """A number or a date, as against a word."""
    return parse_number(cell) is not None or is_date(cell)


def resembles_number(cell: Cell) -> bool:
    """True for <0,5 and 32-33 as well as for numbers."""
    return bool(_NEAR_NUMBER.fullmatch(text_of(cell)))


def is_ambiguous(cell: Cell) -> bool:
    """Whether a cell, like 1,234 or 1.234, is a different number under each decimal mark."""
    return isinstance(cell, str) and bool(_EITHER.fullmatch(_spelling(cell)))


def decimal_marks(cells: Iterable[Cell]) -> list[str]:
    """The decimal mark of each cell that leaves no doubt about it, as 0,125 and 1.234.567 do."""
    marks = []
    for text in (_spelling(cell) for cell in cells if isinstance(cell, str)):
        if not _EITHER.fullmatch(text) and parse_number(text) is not None:
            found = re.findall("[.,]", text)
            if found:
                repeated = found.count(found[-1]) > 1
                marks.append({".": ",", ",": "."}[found[-1]] if repeated else found[-1])
    return marks


def _spelling(text: str) -> str:
    return (text if text.isascii() else re.sub(r"\s", " ", text).translate(_SPELLINGS)).strip()
