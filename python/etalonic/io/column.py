"""Making sense of a column that is not plainly numbers. Each distinct cell is read once."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from etalonic._typing import Floats, Indices
from etalonic.errors import InputError
from etalonic.io.cells import (
    BLANKS,
    Cell,
    decimal_marks,
    is_ambiguous,
    is_date,
    label_key,
    parse_number,
    resembles_number,
    text_of,
)

Kind: TypeAlias = Literal["number", "text", "date", "empty"]

_CELLS_JUDGED = 2000
_DRESSED_NUMBER = re.compile(r"\([\d., ]+\)|[\d., ]+-|[$€£₴]? ?-?\d[\d ,]*[.,]\d+ ?[^\d.,]{0,8}")
_NUMBER_AND_WORD = re.compile(r"\d+[ .-][^\d\s.,]{1,8}")  # 12 kg, or 1.5 that Excel made 01.май


@dataclass(frozen=True)
class Notation:
    """How a file writes its cells. `sure` means that the other mark sets off thousands."""

    separator: str | None
    decimal: str
    sure: bool
    markers: frozenset[str]

    def is_blank(self, text: str) -> bool:
        return text in BLANKS or text.casefold() in self.markers


class Column:
    def __init__(self, name: str, cells: pd.Series, notation: Notation) -> None:
        self._name, self._rows, self._notation = name, cells.index, notation
        codes, distinct = pd.factorize(cells.to_numpy(object))
        self._codes: Indices = codes  # -1, for an empty cell, picks the None put after the rest
        self._cells: list[Cell] = distinct.tolist()

    def kind(self) -> Kind:
        codes = self._codes[self._codes >= 0]
        tally = Counter(codes[:: len(codes) // _CELLS_JUDGED + 1].tolist())
        sorts: Counter[str] = Counter()
        for code, count in tally.items():
            sorts[self._sort(self._cells[code])] += count
        half = (sorts.total() - sorts["blank"]) / 2
        if not half:
            return "text" if any(self._label(cell) for cell in self._cells) else "empty"
        if sorts["date"] > half:
            return "date"
        # Readings under a detection limit may outnumber the rest, and words such as "none" too.
        distinct_numbers = sum(self._sort(self._cells[code]) == "number" for code in tally)
        mostly = sorts["number"] + sorts["near"] >= half or distinct_numbers > 0.75 * len(tally)
        return "number" if sorts["number"] and mostly else "text"

    def labels(self, respelled: Mapping[str, str]) -> NDArray[np.object_]:
        labels = [label and respelled.get(label, label) for label in self._labels]
        return np.take(np.array([*labels, None], object), self._codes)

    def respellings(self) -> dict[str, str]:
        """Each label that is a rarer spelling of another, with that other."""
        counts = np.bincount(self._codes + 1)[1:]
        ranked = [label for k in np.argsort(-counts, kind="stable") if (label := self._labels[k])]
        usual: dict[str, str] = {}
        pairs = ((label, usual.setdefault(label_key(label), label)) for label in ranked)
        return {label: spelling for label, spelling in pairs if label != spelling}

    @cached_property
    def _labels(self) -> list[str | None]:
        return list(map(self._label, self._cells))

    def numbers(self) -> Floats:
        decimal = self._decimal()
        parsed = [parse_number(cell, decimal) for cell in self._cells]
        wrong = [k for k, n in enumerate(parsed) if n is None and self._label(self._cells[k])]
        if wrong:
            raise InputError(
                f"column {self._name!r} needs numbers but has {self._places(wrong)}. Correct these "
                "cells, list blank markers with --missing, or give the column to --categories"
                + "; if the first of them is a heading, give --header"
                * (self._codes[0] in wrong)
            )
        values = np.array([*parsed, None], np.float64)
        blanks = [parse_number(marker, decimal) for marker in self._notation.markers]
        values[np.isin(values, np.array(blanks, np.float64))] = np.nan
        return np.take(values, self._codes)

    def _label(self, cell: Cell) -> str | None:
        text = text_of(cell)
        return None if self._notation.is_blank(text) else text

    def _sort(self, cell: Cell) -> str:
        if self._label(cell) is None:
            return "blank"
        if parse_number(cell) is not None:
            return "number"
        if is_date(cell):
            return "date"
        if _DRESSED_NUMBER.fullmatch(text_of(cell)):  # (0.5) or 1.5 kg: to be corrected
            return "number"
        return "near" if resembles_number(cell) or _NUMBER_AND_WORD.fullmatch(str(cell)) else "word"

    def _decimal(self) -> str:
        """The mark that settles cells such as 1,234: the column's own habit, else the file's."""
        doubtful = [k for k, cell in enumerate(self._cells) if is_ambiguous(cell)]
        marks = {"," if "," in str(self._cells[k]) else "." for k in doubtful}
        usual = self._notation.decimal
        if marks <= {usual}:
            return usual
        other = "," if usual == "." else "."
        shown = set(decimal_marks(self._cells))
        if shown == marks == {other}:
            return other
        grouped = any(str(cell).count(other) and not is_ambiguous(cell) for cell in self._cells)
        if other not in shown and (self._notation.sure or grouped):
            return usual
        doubtful = [k for k in doubtful if other in str(self._cells[k])]
        raise InputError(
            f"column {self._name!r} has {self._places(doubtful)}: is {other!r} the decimal mark "
            "there, or does it set off thousands? Write the column one way, or give --decimal"
        )

    def _places(self, codes: list[int]) -> str:
        found = np.flatnonzero(np.isin(self._codes, codes))
        _, first = np.unique(self._codes[found], return_index=True)
        shown = found[:6] if len(found) <= 6 else found[first[:6]]
        cells = [f"{text_of(self._cells[self._codes[k]])!r} in row {self._rows[k]}" for k in shown]
        more = len(found) - len(shown)
        return ", ".join(cells) + (f" and {more} more" if more else "")
