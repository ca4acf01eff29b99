"""A container tree in the user's names and units, and the way of one row through it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import isinf, isnan
from typing import Any

import numpy as np

from etalonic import _core
from etalonic.errors import InputError
from etalonic.model import Feature, Model


@dataclass(frozen=True)
class Check:
    """The reading `name` passes when it is at most `limit` if `upper`, and above it otherwise.

    `tolerance` says so in words. `feature` is its place in the model's `steps.feature_names`.
    """

    name: str
    tolerance: str
    feature: int
    limit: float
    upper: bool
    missing_fails: bool


@dataclass(frozen=True)
class Leaf:
    """Where a row ends. Of the training `rows` that ended here, `share` had the `label`."""

    label: Any
    share: float
    rows: float

    def __str__(self) -> str:
        right, rows = round(self.share * self.rows, 1), round(self.rows, 1)
        return f"{self.label} ({right:.10g} of {rows:.10g} training rows)"


@dataclass(frozen=True)
class Checklist:
    """A row is inside when at most `radius` of the `checks` fail.

    `inside` and `outside` each give a leaf, or the `number` of the next checklist.
    """

    number: int
    checks: tuple[Check, ...]
    radius: int
    inside: Leaf | int
    outside: Leaf | int

    @property
    def rule(self) -> str:
        if self.radius:
            return f"at most {self.radius} of these {len(self.checks)} checks may fail"
        return (
            f"all {len(self.checks)} checks must pass" if self.checks[1:] else "one check must pass"
        )

    def describe(self, missing: bool = False) -> str:
        """With `missing`, the checks that a missing reading passes say so."""
        lines = [f"Container {self.number}: {self.rule}"]
        lines += [f"    {name} {text}" for name, text in _by_name(self.checks, missing).items()]
        for side, way in (("inside", self.inside), ("outside", self.outside)):
            lines.append(f"  {side}: {way if isinstance(way, Leaf) else f'go to container {way}'}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Checklists:
    """A whole tree. Rows begin at `start`: container 1, or the leaf of a tree without any."""

    containers: tuple[Checklist, ...]
    start: Leaf | int

    def describe(self, missing: bool = False) -> str:
        """With `missing`, the checks that a missing reading passes say so."""
        return (
            "\n\n".join(each.describe(missing) for each in self.containers)
            or f"Always {self.start}"
        )

    def __str__(self) -> str:
        return self.describe()


@dataclass(frozen=True)
class Visit:
    """A row at container `number`: its `failed` checks of `checks`, and their `readings`."""

    number: int
    inside: bool
    radius: int
    checks: int
    failed: tuple[Check, ...]
    readings: dict[str, float | str | None]

    def __str__(self) -> str:
        side = "inside" if self.inside else "outside"
        count = f"{len(self.failed)} of {self.checks} checks failed, {self.radius} may"
        lines = [f"Container {self.number}: {side}; {count}"]
        for name, tolerance in _by_name(self.failed).items():
            value = self.readings[name]
            shown = (
                "missing" if value is None else value if isinstance(value, str) else f"{value:.7g}"
            )
            lines.append(f"    {name} is {shown}; tolerance: {tolerance}")
        return "\n".join(lines)


@dataclass(frozen=True)
class RowExplanation:
    """The containers that a row met, in order, and the `leaf` that gave its class."""

    visits: tuple[Visit, ...]
    leaf: Leaf

    def __str__(self) -> str:
        return "\n".join([*map(str, self.visits), f"Class: {self.leaf}"])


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
    if hasattr(row, "items") and not hasattr(row, "columns"):
        row = (
            {name: [value] for name, value in row.items()} if model.inputs[0].name else [list(row)]
        )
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
        limit, upper = limit * made.scale + made.offset, upper == (made.scale > 0)
        if made.impute is not None:
            missing_fails = (made.impute > limit) == upper
        if isinf(limit):
            tolerance = "present" if missing_fails else "missing"
        elif made.category is not None:
            tolerance = "not " * upper + self._category(made.category)
        elif made.range is not None:
            tolerance = "not " * upper + f"from {made.range[0]:g} to below {made.range[1]:g}"
        else:
            tolerance = f"{'<=' if upper else '>'} {limit:.15g}"
        return Check(self.name, tolerance, index, limit, upper, missing_fails)

    def reading(self, row: Any) -> float | str | None:
        value = float(row[self.feature.input])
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


def _by_name(checks: Iterable[Check], missing: bool = False) -> Mapping[str, str]:
    """The tolerances of each reading on one line, since a list may check it at several limits."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for check in sorted(checks, key=lambda check: (check.feature, check.upper, check.limit)):
        noted = missing and not check.missing_fails and not isinf(check.limit)
        counts[check.name][check.tolerance + " or missing" * noted] += 1
    return {
        name: ", ".join(text if n == 1 else f"{text} (counts {n})" for text, n in texts.items())
        for name, texts in counts.items()
    }
