"""The audit of a training set: balance, outliers, duplicates, constants, drift and giveaways."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from etalonic._typing import Floats, Indices
from etalonic.analysis.giveaways import find_giveaways
from etalonic.errors import InputError

OUTLIER_DEVIATIONS = 6
IMBALANCE = 3
ROWS_PER_INPUT = 5
DRIFT_BLOCKS, DRIFT_SHARE, DRIFT_SIGNIFICANCE = 5, 0.1, 0.01
_ROWS_SAMPLED = 20_000


@dataclass(frozen=True)
class Outliers:
    """A column's values that lie outside `low` to `high`, the farthest first."""

    column: str
    rows: list[int]
    values: Floats
    low: float
    high: float


@dataclass(frozen=True)
class Audit:
    """What to know about a training set before trusting a model of it.

    Attributes
    ----------
    balance
        Rows in each class; empty for quantities.
    missing
        Empty cells in each column that has some.
    duplicates
        Rows that repeat an earlier row whole.
    conflicts
        Rows with an earlier row's inputs and another class.
    drift
        For each column that changes along the rows, the share of the variance of its ranks that
        lies between five consecutive blocks; the largest first.
    giveaways
        For each input that all but determines a target, the share that it explains.
    """

    rows: int
    inputs: int
    balance: dict[str, int]
    missing: dict[str, int]
    constant: list[str]
    outliers: list[Outliers]
    duplicates: list[int]
    conflicts: list[int]
    drift: dict[str, float]
    giveaways: dict[str, float]

    def to_frame(self) -> pd.DataFrame:
        """A row for each finding: the check, the column or class, and a count or a share."""
        findings = [
            *(("balance", *item) for item in self.balance.items()),
            *(("missing", *item) for item in self.missing.items()),
            *(("constant", name, self.rows) for name in self.constant),
            *(("outliers", found.column, len(found.rows)) for found in self.outliers),
            *(("drift", *item) for item in self.drift.items()),
            *(("giveaway", *item) for item in self.giveaways.items()),
            *[("duplicates", "", len(self.duplicates))] * bool(self.duplicates),
            *[("conflicts", "", len(self.conflicts))] * bool(self.conflicts),
        ]
        return pd.DataFrame(findings, columns=["check", "subject", "value"])


def audit(X: ArrayLike, y: ArrayLike | None = None, *, classes: bool | None = None) -> Audit:
    """Check a training set. Findings name rows by a DataFrame's index, or else from 0.

    Parameters
    ----------
    X
        The inputs, in the order they were collected. Columns may hold text and NaN.
    y
        The target or targets, if any.
    classes
        Whether `y` is one column of classes; by default, if it does not hold floats.
    """
    inputs = named_frame(X, "x")
    targets = inputs.iloc[:, :0] if y is None else named_frame(y, "y")
    if inputs.empty or len(targets) != len(inputs):
        raise InputError(f"X has {len(inputs)} rows and y has {len(targets)}")
    targets = targets.set_axis(inputs.index)
    if classes is None:
        classes = targets.shape[1] == 1 and targets.dtypes.iloc[0].kind != "f"
    whole = pd.concat([inputs, targets], axis=1)
    measured = (inputs if classes else whole).select_dtypes("number").astype(np.float64)
    strata = pd.factorize(targets.iloc[:, 0])[0] if classes else np.zeros(len(inputs), np.intp)
    keys = row_keys(inputs)
    repeated = pd.DataFrame({"x": keys, "y": row_keys(targets)}).duplicated().to_numpy()
    clashing = pd.Series(keys).duplicated().to_numpy() & ~repeated & classes
    counts = targets.iloc[:, 0].value_counts() if classes else {}
    return Audit(
        rows=len(inputs),
        inputs=inputs.shape[1],
        balance={str(label): int(count) for label, count in counts.items()},
        missing={name: int(count) for name, count in whole.isna().sum().items() if count},
        constant=[name for name, column in whole.items() if _is_constant(column)],
        outliers=list(_outliers(measured)),
        duplicates=inputs.index[repeated].tolist(),
        conflicts=inputs.index[clashing].tolist(),
        drift=_drift(measured, strata),
        giveaways=find_giveaways(inputs, targets, classes),
    )


def row_keys(frame: pd.DataFrame) -> Indices:
    """A number for each row, the same for equal rows."""
    if frame.empty:
        return np.zeros(len(frame), np.intp)
    hashes = pd.util.hash_pandas_object(frame, index=False)
    return np.asarray(pd.factorize(hashes)[0], np.intp)


def named_frame(values: ArrayLike, prefix: str) -> pd.DataFrame:
    frame = pd.DataFrame(values).infer_objects()
    return frame.rename(columns=lambda name: name if isinstance(name, str) else f"{prefix}{name}")


def _is_constant(column: pd.Series) -> bool:
    return bool(column.iloc[:100].nunique() < 2 and column.nunique() < 2)


def _sample(rows: int) -> slice:
    return slice(None, None, rows // _ROWS_SAMPLED + 1)


def _outliers(frame: pd.DataFrame) -> Iterator[Outliers]:
    """Each side of the median has its own deviation, so that a skewed column is not all tail."""
    for name, column in frame.items():
        values = column.to_numpy()
        known = np.sort(values[_sample(len(values))])
        known = known[np.isfinite(known)]
        if len(known) < 10:
            continue
        decile, median = len(known) // 10, np.median(known)
        sides = np.array([median - known[decile], known[-1 - decile] - median]) / 1.2816
        below, above = OUTLIER_DEVIATIONS * np.maximum(sides, sides.max() / 2)
        low, high = median - below, median + above
        found = np.flatnonzero((values < low) | (values > high))
        if len(found) and low < high:
            found = found[np.argsort(-np.abs(values[found] - median), kind="stable")]
            rows = frame.index[found].tolist()
            yield Outliers(name, rows, values[found], float(low), float(high))


def _drift(frame: pd.DataFrame, strata: Indices) -> dict[str, float]:
    """Kruskal and Wallis's test between blocks, within classes so that sorting by class is none."""
    sample = _sample(len(frame))
    frame, strata = (
        pd.DataFrame(frame.iloc[sample].to_numpy(), columns=frame.columns),
        strata[sample],
    )
    if frame.empty:
        return {}
    ranks = frame.groupby(strata).rank(pct=True)
    ranks -= ranks.groupby(strata).transform("mean")
    order = pd.Series(strata).groupby(strata)
    blocks = ranks.groupby(order.cumcount() * DRIFT_BLOCKS // order.transform("size"))
    shares = (blocks.sum() ** 2 / blocks.count()).sum() / (ranks**2).sum().clip(1e-9)
    p_values = special.chdtrc(DRIFT_BLOCKS - 1, (ranks.count() - 1) * shares)
    drifting = (shares >= DRIFT_SHARE) & (p_values < DRIFT_SIGNIFICANCE / frame.shape[1])
    return dict(shares[drifting].sort_values(ascending=False, kind="stable").items())
