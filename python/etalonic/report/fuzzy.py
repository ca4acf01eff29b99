"""The rules of a neuro-fuzzy model, in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from etalonic._typing import Floats, Indices
from etalonic.report.document import Block, Heading, Paragraph, Plot, Table, cell_text
from etalonic.wording import listed

if TYPE_CHECKING:
    from etalonic.fuzzy import NeuroFuzzyRegressor, Rule

_MOST_CONDITIONS = 3


def plot_rules(estimator: NeuroFuzzyRegressor, X: Any) -> Iterator[Block]:
    """A plot of the memberships in the rows of `X`, unless there is a single rule."""
    from etalonic.report.fuzzy_plots import plot_memberships

    if len(estimator.rules_) > 1:
        caption = "Memberships against the inputs that part the rules most, and row by row."
        yield Plot(plot_memberships(estimator, X), caption)


def list_rules(estimator: NeuroFuzzyRegressor, names: Sequence[str]) -> Iterator[Block]:
    """Where each rule applies, what it uses and its error. `names` are those of the inputs."""
    yield Heading("Rules")
    spans = np.ptp([end for rule in estimator.rules_ for end in (rule.low, rule.high)], axis=0)
    rows = [
        [
            str(rule.name),
            f"{rule.share:.0%}",
            _where(rule, estimator.region_inputs_, spans, names) or "everywhere",
            listed([names[j] for j in rule.inputs]) if len(rule.inputs) else "nothing: a constant",
            ", ".join(map(cell_text, rule.rmse)),
        ]
        for rule in estimator.rules_
    ]
    yield Table(["rule", "share", "applies mostly where", "uses", "training RMSE"], rows)
    if len(rows) == 1 and len(estimator.search_) > 1:
        yield Paragraph("More rules did not do clearly better on held-out rows.")


def input_names(estimator: NeuroFuzzyRegressor, X: Any) -> list[str]:
    return [str(name) for name in getattr(X, "columns", estimator.model_.steps.feature_names)]


def _where(rule: Rule, columns: Indices, spans: Floats, names: Sequence[str]) -> str:
    # An input that runs over most of its range says nothing.
    telling = [j for j in columns if rule.high[j] - rule.low[j] < 0.8 * spans[j]] or columns[:1]
    return "; ".join(_condition(rule, j, names[j]) for j in telling[:_MOST_CONDITIONS])


def _condition(rule: Rule, column: int, name: str) -> str:
    low, high = cell_text(rule.low[column]), cell_text(rule.high[column])
    return f"{name}: {low}" if low == high else f"{name}: {low} to {high}"
