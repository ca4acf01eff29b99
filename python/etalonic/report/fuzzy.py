"""The rules of a neuro-fuzzy model, in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from etalonic.io.selection import listed
from etalonic.report.document import Block, Heading, Paragraph, Plot, Table, cell_text

if TYPE_CHECKING:
    from etalonic.fuzzy import NeuroFuzzyRegressor, Rule

_MOST_CONDITIONS = 3


def describe_rules(estimator: NeuroFuzzyRegressor, X: Any) -> Iterator[Block]:
    """A table of the rules, and a plot of their memberships in the rows of `X`."""
    yield from list_rules(estimator, input_names(estimator, X))
    yield from plot_rules(estimator, X)


def plot_rules(estimator: NeuroFuzzyRegressor, X: Any) -> Iterator[Block]:
    from etalonic.report.fuzzy_plots import plot_memberships

    if len(estimator.rules_) > 1:
        caption = "Memberships against the inputs that part the rules most, and row by row."
        yield Plot(plot_memberships(estimator, X), caption)


def list_rules(estimator: NeuroFuzzyRegressor, names: Sequence[str]) -> Iterator[Block]:
    """Where each rule applies, what it uses and its error. `names` are those of the inputs."""
    yield Heading("Rules")
    parting = estimator.region_inputs_[:_MOST_CONDITIONS]
    rows = [
        [
            str(rule.name),
            f"{rule.share:.0%}",
            "; ".join(_condition(rule, j, names[j]) for j in parting) or "everywhere",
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


def _condition(rule: Rule, column: int, name: str) -> str:
    low, high = cell_text(rule.low[column]), cell_text(rule.high[column])
    return f"{name}: {low}" if low == high else f"{name}: {low} to {high}"
