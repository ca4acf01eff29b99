"""A defect table: each defect's term for each factor."""

import re
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from etalonic._typing import Flags, Floats, Indices
from etalonic.analysis.terms import OPTIMAL, TERMS, term_of
from etalonic.errors import InputError

DEFECT_FREE = "D0"
MAX_ROWS, MAX_FACTORS = 200, 100
DASHES = ("-", "–", "—")

_ANY = re.compile(r"\*|any|люб(ой|ая|ое|ые)|будь-як(ий|а|е|і)", re.IGNORECASE)
_OR = re.compile(r"[/,;]| (?:or|или|або|чи) ", re.IGNORECASE)
_ONLY_OPTIMAL = np.arange(len(TERMS)) == OPTIMAL
_FARTHEST = 1.5  # terms: a neighbouring term is a near miss, and the next is something else


def terms_in(cell: str) -> list[int] | None:
    """The terms that a cell allows, or None if it says something else."""
    if cell.strip() in ("", *DASHES):
        return [OPTIMAL]
    if _ANY.fullmatch(cell.strip()):
        return list(range(len(TERMS)))
    terms = [term_of(word) for word in _OR.split(cell)]
    return None if None in terms else [term for term in terms if term is not None]


@dataclass(frozen=True, eq=False)
class DefectTable:
    """Make one with `from_words`, or read one with `io.read_defects`.

    Attributes
    ----------
    names
        The defect of each row. A defect with several patterns has several rows.
    allowed
        (rows, factors, 5): the terms that each row allows each factor.
    notes
        What the reader skipped, as sentences for the user.
    """

    names: list[str]
    factors: list[str]
    allowed: Flags = field(repr=False)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def from_words(cls, words: Any) -> Self:
        """From a DataFrame indexed by defect, or a dict such as `{"burnt": {"oven": "high"}}`.

        `words` are English, Russian or Ukrainian; "low/reduced" allows either term, "any" all
        five, and an empty cell is optimal. D0 is added unless a row is optimal throughout.
        """
        if not isinstance(words, pd.DataFrame):
            words = pd.DataFrame(list(words.values()), list(words))
        if words.empty or len(words) > MAX_ROWS or words.shape[1] > MAX_FACTORS:
            raise InputError(
                f"a defect table has 1 to {MAX_ROWS} rows, and 1 to {MAX_FACTORS} factors"
            )
        names, factors = list(map(str, words.index)), list(map(str, words.columns))
        allowed = np.zeros((*words.shape, len(TERMS)), bool)
        for (row, column), cell in np.ndenumerate(words.to_numpy(object, na_value="")):
            if (terms := terms_in(str(cell))) is None:
                raise InputError(
                    f"{names[row]}, {factors[column]}: {cell!r:.40} is not a term; "
                    f"write {', '.join(TERMS)} or any"
                )
            allowed[row, column, terms] = True
        sound = np.broadcast_to(_ONLY_OPTIMAL, allowed[:1].shape)
        if DEFECT_FREE in names and not allowed[names.index(DEFECT_FREE), :, OPTIMAL].all():
            raise InputError(f"{DEFECT_FREE} is the defect-free state, so it must be all optimal")
        if DEFECT_FREE not in names and not (allowed == sound).all(axis=(1, 2)).any():
            names, allowed = [DEFECT_FREE, *names], np.concatenate([sound, allowed])
        first: dict[bytes, str] = {}
        for name, pattern in zip(names, allowed, strict=True):
            if (other := first.setdefault(pattern.tobytes(), name)) != name:
                raise InputError(
                    f"{other} and {name} have the same terms; add a factor that differs"
                )
        if len(set(names)) < 2:
            raise InputError("the table has no defect: every factor is optimal")
        return cls(names, factors, allowed)

    @property
    def defects(self) -> list[str]:
        """The names, once each."""
        return list(dict.fromkeys(self.names))

    def to_frame(self) -> pd.DataFrame:
        """The table in English words."""
        cells = [
            ["any" if terms.all() else "/".join(np.compress(terms, TERMS)) for terms in row]
            for row in self.allowed
        ]
        return pd.DataFrame(cells, pd.Index(self.names, name="defect"), self.factors)


def nearest_rows(table: DefectTable, positions: Floats) -> Indices:
    """The row that each situation is nearest to, or -1 if it is too far even from that one.

    A position counts terms, from 0 for low to 4 for high. The more specific row wins a tie.
    """
    gaps = abs(np.clip(positions, 0, len(TERMS) - 1)[..., None] - np.arange(len(TERMS)))
    distances = np.tile(1e-9 * table.allowed.sum(axis=(1, 2)), (len(positions), 1))
    for factor in range(len(table.factors)):
        kinds, kind_of_row = np.unique(table.allowed[:, factor], axis=0, return_inverse=True)
        to_kinds = np.where(kinds, gaps[:, None, factor], np.inf).min(axis=2)
        distances += (to_kinds**2)[:, kind_of_row.ravel()]
    nearest = distances.argmin(axis=1)
    farthest = np.where(table.allowed[nearest], gaps, np.inf).min(axis=2).max(axis=1)
    return np.where(farthest <= _FARTHEST, nearest, -1)
