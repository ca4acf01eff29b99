"""The five linguistic terms of a factor."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from etalonic._typing import Floats
from etalonic.errors import InputError

TERMS = ("low", "reduced", "optimal", "raised", "high")
OPTIMAL = TERMS.index("optimal")

_ENDING = "[а-яії]{0,4}"
_WORDS = (  # English, the abbreviation (also in Latin lookalikes), Russian and Ukrainian
    f"low|[нh]з[кk]|низь?к{_ENDING}",
    f"reduced|lowered|decreased|п[нh]ж|(по|с|з)нижен{_ENDING}",
    f"optimal|optimum|normal|[оo]п[тt]|оптимум|норма|(опти|нор)мальн{_ENDING}",
    f"raised|elevated|increased|п[вb]ш|(повышен|підвищен){_ENDING}",
    f"high|[вb][сc][кk]|в[ыи]сок{_ENDING}",
)
_TAIL_PERCENT = 1
_DEVIATIONS_PER_TERM = 4  # so "optimal" gives way at a control chart's warning limits


def term_of(word: str) -> int | None:
    """The position in TERMS of a word or abbreviation."""
    word = word.strip(" .").casefold()
    return next((k for k, pattern in enumerate(_WORDS) if re.fullmatch(pattern, word)), None)


@dataclass(frozen=True)
class Terms:
    """The value at which each term of a factor is wholly true.

    Memberships fall linearly to the neighbouring terms and sum to 1. `low` stays true below its
    value, and `high` above.
    """

    low: float
    reduced: float
    optimal: float
    raised: float
    high: float

    def __post_init__(self) -> None:
        if not (np.isfinite(self.peaks).all() and all(a < b for a, b in pairwise(self.peaks))):
            shown = ", ".join(f"{peak:g}" for peak in self.peaks)
            raise InputError(f"the terms must rise from low to high, unlike {shown}")

    @classmethod
    def from_limits(cls, low: float, high: float, optimal: float | None = None) -> Self:
        """Terms from `low` to `high`, with `optimal` in the middle unless it is given."""
        middle = (low + high) / 2 if optimal is None else optimal
        return cls(low, (low + middle) / 2, middle, (middle + high) / 2, high)

    @classmethod
    def from_data(cls, readings: ArrayLike, *, normal: bool = False) -> Self:
        """Terms from `readings` of good and bad runs: their median, 1st and 99th percentiles.

        If the readings are all of `normal` running, the terms lie 4 and 8 standard deviations
        from their mean instead.
        """
        known = np.asarray(readings, float)
        known = known[~np.isnan(known)]
        if not len(known) or not np.ptp(known):
            raise InputError("the readings never change, so the terms need limits")
        if normal:
            middle, reach = known.mean(), np.full(2, 2 * _DEVIATIONS_PER_TERM * known.std(ddof=1))
        else:
            middle = np.median(known)
            reach = abs(np.percentile(known, [_TAIL_PERCENT, 100 - _TAIL_PERCENT]) - middle)
            reach[reach == 0] = abs(known - middle).max()
        return cls.from_limits(float(middle - reach[0]), float(middle + reach[1]), float(middle))

    @property
    def peaks(self) -> Floats:
        """The five values, in order."""
        return np.array([self.low, self.reduced, self.optimal, self.raised, self.high], float)

    def memberships(self, readings: ArrayLike) -> Floats:
        """How true each term is of each of the `readings`: (readings, 5)."""
        values = np.asarray(readings, float)
        return np.stack([np.interp(values, self.peaks, one) for one in np.eye(5)], axis=-1)

    def words(self, readings: ArrayLike) -> NDArray[Any]:
        """The truest term for each of the `readings`; None for NaN."""
        shares = self.memberships(np.atleast_1d(readings))
        return np.array([*TERMS, None])[np.where(np.isnan(shares[:, 0]), -1, shares.argmax(axis=1))]

    def to_frame(self) -> pd.DataFrame:
        """For each term, its peak and the range in which it is the truest."""
        borders = (self.peaks[:-1] + self.peaks[1:]) / 2
        columns = {"peak": self.peaks, "from": [-np.inf, *borders], "to": [*borders, np.inf]}
        return pd.DataFrame(columns, pd.Index(TERMS, name="term"))
