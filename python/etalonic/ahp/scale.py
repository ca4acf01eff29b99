"""Judgments as people write and read them: numbers, fractions and words."""

import math
import re
from bisect import bisect_right

from etalonic.errors import InputError

LEGEND = (
    "1 about equal, 3 slightly better, 5 better, 7 much better, 9 overwhelmingly better;",
    "1/3 slightly worse, 1/5 worse, and so on. Give the number or the words, or leave it empty.",
)

_UNANSWERED = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null"}
_EQUAL = (
    "=, equal, about equal, equally important, same, about the same, равно, равны, примерно равно, "
    "примерно равны, одинаково, рівно, рівні, приблизно рівно, приблизно рівні, однаково"
)
_DEGREES = {
    3: "slightly, a little, somewhat, moderately, немного, чуть, трохи",
    5: ", clearly, strongly, заметно, помітно",
    7: "much, very strongly, намного, гораздо, значительно, набагато, значно",
    9: "overwhelmingly, extremely, absolutely, несравнимо, абсолютно, незрівнянно",
}
_DIRECTIONS = {
    1: "better, more important, preferred, лучше, важнее, краще, важливіше",
    -1: "worse, less important, хуже, менее важно, гірше, менш важливо",
}
_WORDS = dict.fromkeys(_EQUAL.split(", "), 1.0) | {
    f"{degree} {direction}".strip(): float(value**power)
    for value, degrees in _DEGREES.items()
    for degree in degrees.split(", ")
    for power, directions in _DIRECTIONS.items()
    for direction in directions.split(", ")
}
_NUMBER = r"\+?((?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)"
_RATIO = re.compile(rf"=?{_NUMBER}(?: ?[/:⁄] ?{_NUMBER})?")
_GLYPHS = str.maketrans(dict(zip("½⅓¼⅕⅙⅐⅛⅑", (f"1/{k}" for k in range(2, 10)), strict=True)))


def parse_judgment(text: str) -> float:
    """The value of 3, 1/3, 1:3, 0,33 or "much better"; NaN for a pair left unanswered."""
    spelling = " ".join(text.casefold().split()).removeprefix("'")
    if spelling in _UNANSWERED:
        return math.nan
    if spelling in _WORDS:
        return _WORDS[spelling]
    if match := _RATIO.fullmatch(spelling.translate(_GLYPHS)):
        above, below = (float(part.replace(",", ".")) for part in match.groups("1"))
        if below > 0 and 0 < above / below < math.inf:
            return above / below
    raise InputError(
        f"{text[:40]!r} is not a judgment: give a positive number, a fraction such as 1/3, "
        "or words such as 'much better'; leave an unanswered pair empty"
    )


def unrounded(value: float) -> float:
    """The step of the scale that 0.33, 0.14 or 0.167 stands for; any other value as it is."""
    if 0.1 < value < 0.34:
        step = 1 / round(1 / value)
        if value in (round(step, digits) for digits in range(2, 10)) or value == 0.13:
            return step if step > 0.1 else value
    return value


def as_typed(value: float) -> int | float | str | None:
    """A judgment as it would be typed: 3, "1/3" or 2.5; None if unanswered."""
    if math.isnan(value):
        return None
    if math.isclose(value, round(value), rel_tol=1e-12):
        return round(value)
    if math.isclose(1 / value, round(1 / value), rel_tol=1e-12):
        return f"1/{1 / value:.0f}"
    return float(value)


def as_text(value: float) -> str:
    """A judgment for reading: 3, 1/3 or 0.459."""
    typed = as_typed(value)
    return typed if isinstance(typed, str) else f"{value:.3g}"


def nearest_step(value: float) -> float:
    """The nearest of 1/9 ... 1/2, 1, 2 ... 9."""
    return min(9, round(value)) if value >= 1 else 1 / nearest_step(1 / value)


def in_words(first: str, second: str, value: float, better: str = "better") -> str:
    """A judgment as a sentence that starts with the preferred item."""
    if value < 1:
        first, second, value = second, first, 1 / value
    if value < 1.5:
        return f"{first} and {second} are about equal"
    degree = ("slightly ", "", "much ", "overwhelmingly ")[bisect_right((4, 6, 8), value + 1e-9)]
    return f"{first} is {degree}{better} than {second}"
