"""A container tree in the user's names and units, and the way of one row through it."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isinf, isnan
from typing import Any

import numpy as np

from etalonic import _core
from etalonic.errors import InputError
from etalonic.iei.checklist_parts import Check, Checklist, Checklists, Leaf, RowExplanation, Visit
from etalonic.model import Feature, Model
from etalonic.wording import in_digits


def checklists(model: Model, tree: int = 0) -> Checklists:
    """The checklists of a fitted or loaded tree `model`, or of one `tree` of a forest."""
    if tree < 0:
        raise InputError("trees are numbered from 0")
    nodes, labels = _core.trees.describe(model.core, tree), model.outputs.tolist()
    columns = _columns(model)

    def way(node: int) -> Leaf | int:
        inside, _, weights = nodes[node]
        if inside:
            return (inside + 1) // 2
        label, weight = max(weights, key=lambda entry: entry[1])
        rows = sum(weight for _, weight in weights)
        return Leaf(labels[label], weight / rows, rows)

    containers = tuple(
        Checklist(
            (inside + 1) // 2,
            tuple(columns[feature].check(feature, *rest) for feature, *rest in checks),
            radius,
            way(inside),
            way(inside + 1),
        )
        for inside, radius, checks in nodes
        if inside
    )
    return Checklists(containers, way(0))


def explain_row(model: Model, row: Any, tree: int = 0) -> RowExplanation:
    """Why a tree `model`, or one `tree` of a forest, gives `row` its class.

    `row` is a list of readings, a dict or Series by column name, or a table of one row.
    """
    if isinstance(row, Mapping) or (
        hasattr(row, "items") and row.ndim == 1 and model.inputs[0].name
    ):
        row = {name: [value] for name, value in row.items()}
    elif np.ndim(row) == 1:
        row = [row]
    readings, features = model.steps.encode(row), model.steps.transform(row)
    if len(readings) != 1:
        raise InputError(f"give one row, not {len(readings)}")
    model.scores(readings)  # refuses a row that the model cannot use
    lists, columns = checklists(model, tree), _columns(model)
    route = iter(_core.trees.route(model.core, tree, features[0].astype(np.float64)))
    visits, way = [], lists.start
    while not isinstance(way, Leaf):
        met = lists.containers[way - 1]
        failed = tuple(check for check, fails in zip(met.checks, next(route), strict=True) if fails)
        values = {check.name: columns[check.feature].reading(readings[0]) for check in failed}
        inside = len(failed) <= met.radius
        visits.append(Visit(met.number, inside, met.radius, len(met.checks), failed, values))
        way = met.inside if inside else met.outside
    return RowExplanation(tuple(visits), way)


@dataclass(frozen=True)
class _Column:
    """Undoes the input steps that made one feature."""

    name: str
    feature: Feature
    categories: tuple[str, ...]

    def check(self, index: int, limit: float, upper: bool, missing_fails: bool) -> Check:
        made = self.feature
        if (made.scale, made.offset) != (1, 0):
            limit = float(f"{limit * made.scale + made.offset:.15g}")
            upper = upper == (made.scale > 0)
        if made.impute is not None:
            missing_fails = (made.impute > limit) == upper
        if isinf(limit):
            tolerance = "present" if missing_fails else "missing"
        elif made.category is not None:
            tolerance = "not " * upper + self._category(made.category)
        elif made.range is not None:
            tolerance = "not " * upper + f"from {made.range[0]:g} to below {made.range[1]:g}"
        else:
            tolerance = f"{'<=' if upper else '>'} {in_digits(limit)}"
        return Check(self.name, tolerance, index, limit, upper, missing_fails)

    def reading(self, row: Any) -> float | str | None:
        value = float(str(row[self.feature.input]))  # a float32 keeps its short digits
        if isnan(value) or self.feature.lag:
            return None
        return self._category(int(value)) if self.categories else value

    def _category(self, code: int) -> str:
        return repr(self.categories[code]) if 0 <= code < len(self.categories) else "unfamiliar"


def _columns(model: Model) -> list[_Column]:
    steps = model.steps
    features = steps.features or [Feature(index) for index in range(len(steps.inputs))]
    columns = []
    for feature, name in zip(features, steps.feature_names, strict=True):
        source = steps.inputs[feature.input]
        is_flag = feature.category is not None or feature.range is not None
        columns.append(
            _Column(
                source.name if is_flag and source.name else name, feature, tuple(source.categories)
            )
        )
    return columns
