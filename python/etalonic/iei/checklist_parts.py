"""What the checklists of a tree, and the explanation of a row, are made of, and how they print."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import isinf
from typing import Any

from etalonic.wording import in_digits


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
                "missing"
                if value is None
                else value
                if isinstance(value, str)
                else in_digits(value)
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
