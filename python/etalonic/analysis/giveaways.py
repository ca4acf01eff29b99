"""Inputs that all but determine a target, as a score does the grade that was made from it."""

import numpy as np
import pandas as pd

from etalonic._typing import Floats

_LEAST_SHARE = 0.98
_ROWS_SAMPLED = 5000
_LEAST_CHANGES = 15  # if chance would give fewer, it could also give none


def find_giveaways(inputs: pd.DataFrame, targets: pd.DataFrame, classes: bool) -> dict[str, float]:
    """For each such input, the share of the target's variation that it explains.

    With the rows sorted by it, neighbours hardly differ in the target.
    """
    # Shuffled, so that equal readings do not keep the order of a table that is sorted by target.
    known = np.flatnonzero(targets.notna().all(axis=1))
    rows = np.random.default_rng(0).permutation(known)[:_ROWS_SAMPLED]
    if targets.empty or len(rows) <= _LEAST_CHANGES:
        return {}
    inputs = inputs.iloc[rows]
    numbers, texts = inputs.select_dtypes("number"), inputs.select_dtypes(exclude="number")
    codes = [pd.factorize(column)[0] for _, column in texts.items()]
    values = np.column_stack([numbers.to_numpy(np.float64, na_value=np.nan), *codes])
    is_text = np.arange(values.shape[1]) >= numbers.shape[1]
    order = values.argsort(axis=0, kind="stable")
    readings = np.take_along_axis(values, order, axis=0)
    neighbours = np.where(is_text, readings[1:] == readings[:-1], ~np.isnan(readings[1:]))
    pairs = neighbours.mean(axis=0)

    def distance(steps: Floats) -> Floats:
        return steps != 0 if classes else steps**2

    shares = np.zeros(len(is_text))
    for _, target in targets.iloc[rows].items():
        ranks = pd.Series(pd.factorize(target, sort=not classes)[0]).rank().to_numpy()
        unlike = 1 - (target.value_counts(normalize=True) ** 2).sum()
        by_chance = len(rows) * (unlike if classes else 2 * ranks.var())
        at_best = np.where(is_text, 0, distance(np.diff(np.sort(ranks))).sum())
        found = (distance(np.diff(ranks[order], axis=0)) * neighbours).sum(axis=0)
        changes = pairs * (by_chance - at_best if classes else len(rows) * unlike)
        judged = (pairs >= 0.5) & (changes >= _LEAST_CHANGES)
        with np.errstate(divide="ignore", invalid="ignore"):
            share = 1 - (found / pairs - at_best) / (by_chance - at_best)
        shares = np.maximum(shares, np.where(judged, share, 0))
    named = zip([*numbers, *texts], np.minimum(shares, 1).tolist(), strict=True)
    return {name: share for name, share in named if share >= _LEAST_SHARE}
