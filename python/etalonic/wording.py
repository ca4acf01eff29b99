"""Lists and numbers in sentences."""

from collections.abc import Mapping, Sequence
from typing import Any


def listed(items: Sequence[object], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def listed_rows(numbers: Sequence[int]) -> str:
    """`row 4`, or `rows 4, 7`: never to be mistaken for a count."""
    return f"row{'s' * (len(numbers) > 1)} {listed(numbers)}"


def listed_with(remarks: Mapping[Any, object], most: int = 8) -> str:
    """Each name with its count or remark in brackets: `good (40), poor (3)`."""
    return listed([f"{name} ({remark})" for name, remark in remarks.items()], most)


def in_digits(number: float) -> str:
    """The shortest text that reads back as the number: 12 rather than 12.0."""
    return repr(float(number)).removesuffix(".0")
