"""Looking at the rules of a neuro-fuzzy model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from etalonic import _core
from etalonic._typing import Floats, Indices
from etalonic.model import Model
from etalonic.model.rows import Rows


@dataclass(frozen=True)
class Rule:
    """If a row is in this region, then its outputs are what `conclusion` predicts.

    Attributes
    ----------
    name
        Its number from 1, or the user's label of its region.
    inputs
        The indices of the columns that its conclusion uses.
    share
        Its mean membership over the training rows.
    centre
        The mean of each column, weighted by membership.
    low, high
        The range of each column that holds the middle 90% of its membership.
    rmse
        Its conclusion's error for each output on the training rows, weighted by membership.
    """

    name: Any
    inputs: Indices
    share: float
    centre: Floats
    low: Floats
    high: Floats
    rmse: Floats
    conclusion: Model = field(repr=False)


def memberships(model: Model, X: Any) -> Rows:
    """How far each rule of a neuro-fuzzy `model` applies to each row of `X`. Rows sum to 1."""
    core = _core.fuzzy.memberships(model.core)
    return Model(core.with_inputs(model.steps.inputs, model.steps.features)).scores(X)


def rules_of(model: Model, X: Floats, y: Floats, names: Sequence[Any] | None) -> list[Rule]:
    weights = memberships(model, X)
    totals = weights.sum(axis=0)
    weights = np.where(totals > 0, weights, 1)
    weights /= weights.sum(axis=0)
    centres, (lows, highs) = weights.T @ X, _ranges(X, weights)
    rules = []
    for k, (core, inputs) in enumerate(_core.fuzzy.conclusions(model.core)):
        conclusion = Model(core)
        rule = Rule(
            name=k + 1 if names is None else names[k],
            inputs=np.array(inputs, np.intp),
            share=float(totals[k] / len(X)),
            centre=centres[k],
            low=lows[k],
            high=highs[k],
            rmse=np.sqrt(weights[:, k] @ (conclusion.scores(X) - y) ** 2),
            conclusion=conclusion,
        )
        rules.append(rule)
    return rules


def region_inputs(model: Model, rules: Sequence[Rule], X: Floats) -> Indices:
    """Ordered by the share of their variance that lies between the rules' centres."""
    used = np.array(_core.fuzzy.region_inputs(model.core), np.intp)
    columns = X[:, used]
    between = sum(rule.share * (rule.centre[used] - columns.mean(axis=0)) ** 2 for rule in rules)
    return used[np.argsort(-between / np.maximum(columns.var(axis=0), 1e-300), kind="stable")]


def _ranges(X: Floats, weights: Rows) -> Floats:
    """The weighted 5% and 95% points: (2, rules, columns)."""
    ends = np.empty((2, weights.shape[1], X.shape[1]))
    by_rule = np.ascontiguousarray(weights.T)
    for j, column in enumerate(X.T):
        order = column.argsort()
        for k, running in enumerate(by_rule.take(order, axis=1).cumsum(axis=1)):
            ends[:, k, j] = column[order[running.searchsorted((0.05, 0.95))]]
    return ends
