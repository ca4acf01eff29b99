"""What a result says, described once for both the terminal and the page.

Every string is plain text: the renderers never read markup in it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notice:
    """Something that the reader must not miss."""

    text: str


@dataclass(frozen=True)
class Listing:
    """Text whose line breaks and indentation matter."""

    text: str


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""

    @classmethod
    def of(cls, frame: Any, caption: str = "") -> Table:
        """From a DataFrame, without its index."""
        return cls(list(frame.columns), frame.to_numpy(object, na_value=None).tolist(), caption)

    def cells(self) -> list[list[str]]:
        return [[cell_text(value) for value in row] for row in self.rows]

    def numeric(self) -> list[bool]:
        """Which columns hold numbers, and so align to the right."""
        columns = range(len(self.columns))
        return [any(isinstance(row[column], Real) for row in self.rows) for column in columns]


@dataclass(frozen=True)
class Plot:
    """A figure, on the page only."""

    figure: Figure
    caption: str


Block: TypeAlias = Heading | Paragraph | Notice | Listing | Table | Plot


@dataclass(frozen=True)
class Document:
    """The terminal shows the summary. The page adds the details, which are built only for it."""

    title: str
    summary: Sequence[Block]
    details: Callable[[], Iterable[Block]] = tuple


def saved_to(path: object, advice: str = "") -> Paragraph:
    return Paragraph(f"Saved to {path}{advice}." if path else "Not saved; -o names a file.")


def cell_text(value: object) -> str:
    """A number to four significant digits, with whole digits kept; a dash for a missing value."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is None or (isinstance(value, Real) and math.isnan(value)):
        return "–"
    if isinstance(value, Real) and not isinstance(value, Integral):
        return f"{value:.0f}" if 1e3 <= abs(float(value)) < 1e15 else f"{value:.4g}"
    return str(value)
