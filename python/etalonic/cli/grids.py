"""Grids and sizes as they are typed."""

import re
from decimal import Decimal, DecimalException

from etalonic import _core
from etalonic.errors import InputError


def parse_grid(text: str | None, option: str) -> list[float] | None:
    """Values and FIRST:LAST[:STEP] ranges, between commas. Decimal steps add up exactly."""
    if text is None:
        return None
    runs = []
    for part in text.split(","):
        try:
            numbers = [Decimal(number) for number in part.split(":")]
            first, last, step = (
                numbers if len(numbers) > 2 else (numbers[0], numbers[-1], Decimal(1))
            )
            if step <= 0 or last < first:
                raise ValueError
            runs.append((first, step, int((last - first) / step) + 1))
        except (DecimalException, ValueError, OverflowError):
            raise InputError(
                f"{option}: {part!r} is neither a number nor a rising FIRST:LAST[:STEP]"
            ) from None
        if first < last < first + step:
            raise InputError(
                f"{option}: {part!r} in steps of {step} gives {first} alone; add a smaller :STEP"
            )
    if sum(count for *_, count in runs) > (limit := _core.sweep.max_grid_points):
        raise InputError(f"{option} {text}: the grid is too large; the limit is {limit:,} points")
    return [float(first + step * i) for first, step, count in runs for i in range(count)]


def parse_size(text: str, option: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"([1-9]\d*)[xX×х,]([1-9]\d*)", text)):
        raise InputError(f"{option}: a size is WIDTHxHEIGHT in pixels, not {text!r}")
    return int(match[1]), int(match[2])
