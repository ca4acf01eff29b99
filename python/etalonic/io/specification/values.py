"""Numbers and ranges as they are typed."""

import re
from itertools import pairwise
from math import inf, nextafter

from etalonic.analysis.ranges import NamedRanges, named_ranges
from etalonic.errors import InputError
from etalonic.io.cells import is_ambiguous, is_date, parse_number
from etalonic.io.yaml_document import Node, as_text

_BETWEEN = re.compile(r"(?:from |от |від )?(.*?\d ?%?) ?(?:[-–—…]|\.{2,3}|to|до) ?(.+)", re.I)
_ONE_SIDED = {  # the words before a number: (it is the low end, it belongs to the range)
    "<=|≤|at most|up to|не более|не більше|до": (False, True),
    ">=|≥|at least|from|не менее|не менше|от|від": (True, True),
    "<|below|under|менее|менше": (False, False),
    ">|above|over|более|свыше|більше|понад": (True, False),
}


def number(node: Node, what: str) -> float:
    text = as_text(node, what)
    if (value := parse_number(text)) is None:
        raise InputError(f"{what} must be a number, not {text!r:.40}")
    if "," in text and is_ambiguous(text):
        raise InputError(
            f"{what}: the comma in {text} may set off decimals or thousands; use a point, or none"
        )
    return value


def interval(node: Node, what: str) -> tuple[float, float]:
    """From `13-14,5`, `-5 to 5` or [13, 14.5]."""
    ends: list[Node] = node if isinstance(node, list) else []
    text = as_text(node, what) if isinstance(node, str) else ""
    if is_date(text):
        raise InputError(f"{what} is the date {text}; so that it stays a range, type it as 5 to 7")
    if found := _BETWEEN.fullmatch(text):
        first, last = found.groups()
        ends = [first + "%" * (last.endswith("%") and "%" not in first), last]
    if len(ends) != 2:
        raise InputError(f"{what} must be a range such as 13-14.5, not {node!r:.40}")
    low, high = (number(end, what) for end in ends)
    return low, high


def ranges(node: Node, indicator: str) -> NamedRanges:
    """From cut points, a list of ranges, or ranges by name. Semicolons also make a list."""
    what = f"each range of {indicator!r}"
    if not isinstance(node, dict):
        parts = node if isinstance(node, list) else as_text(node, what).split(";")
        texts = [text for part in parts if (text := as_text(part, what))]
        if texts and None not in map(parse_number, texts):
            return named_ranges(indicator, [number(text, what) for text in texts])
        node = {text: text for text in texts}
    typed = {name: _range(value, what) for name, value in node.items()}
    starts = {low for low, _, _ in typed.values()}
    ends = {
        name: (low, nextafter(high, inf) if closed and high not in starts else high)
        for name, (low, high, closed) in typed.items()
    }
    for lower, upper in pairwise(sorted(ends, key=ends.__getitem__)):
        if ends[lower][1] > ends[upper][0]:
            raise InputError(f"the ranges {lower!r} and {upper!r} of {indicator!r} overlap")
    return named_ranges(indicator, ends)


def _range(node: Node, what: str) -> tuple[float, float, bool]:
    """The ends, and whether the high one is meant to be inside."""
    for words, (is_low, inside) in _ONE_SIDED.items():
        found = isinstance(node, str) and re.fullmatch(f"(?:{words})(.+)", node, re.IGNORECASE)
        if found and parse_number(found[1]) is not None:
            end = number(found[1], what)
            if is_low:
                return end if inside else nextafter(end, inf), inf, False
            return -inf, end, inside
    return *interval(node, what), True
