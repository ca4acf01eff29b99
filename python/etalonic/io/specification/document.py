"""A specification from nested text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from etalonic.analysis.quality import Indicator, Specification
from etalonic.errors import InputError, naming
from etalonic.io.cells import label_key
from etalonic.io.specification import values
from etalonic.io.specification.weights import Weigher
from etalonic.io.study.answers import Names
from etalonic.io.yaml_document import Node, as_mapping, as_text

_DIRECTIONS: Mapping[Literal["higher", "lower"], tuple[str, ...]] = {
    "higher": ("higher", "more", "выше", "больше", "вище", "більше"),
    "lower": ("lower", "less", "ниже", "меньше", "нижче", "менше"),
}


def specification(node: Node, folder: Path, notes: Sequence[str]) -> Specification:
    top = _fields(node, "the specification", "groups", "indicators", "weights", "grades", "ranges")
    if "groups" in top and "indicators" in top:
        raise InputError("with groups, every indicator goes inside its group")
    groups = {
        name: _fields(group, f"the group {name!r}", "weight", "indicators")
        for name, group in as_mapping(top.get("groups"), "groups").items()
    }
    if "indicators" in top:
        groups = {"": {"indicators": top["indicators"]}}
    members = {name: _members(name, group) for name, group in groups.items()}
    ranges = as_mapping(top.get("ranges"), "ranges")
    if not members and not ranges:
        raise InputError("a specification needs groups, indicators or ranges")

    study = as_text(top.get("weights"), "weights, the file of an expert study,")
    weigher = Weigher(folder / study if study else None)
    weights = weigher.weigh(
        {name: _optional(group, "weight", name) for name, group in groups.items()},
        {
            group: {name: _optional(fields, "weight", name) for name, fields in own.items()}
            for group, own in members.items()
        },
    )
    return Specification(
        [
            replace(_indicator(name, fields), group=group, weight=weights[name])
            for group, own in members.items()
            for name, fields in own.items()
        ],
        {
            grade: values.number(level, f"the level of the grade {grade!r}")
            for grade, level in as_mapping(top.get("grades"), "grades").items()
        },
        {name: values.ranges(given, name) for name, given in ranges.items()},
        [*notes, *weigher.notes],
    )


def _members(group: str, fields: dict[str, Node]) -> dict[str, dict[str, Node]]:
    indicators = as_mapping(fields.get("indicators"), "indicators")
    if not indicators:
        raise InputError(f"the group {group!r} has no indicators")
    return {
        name: _fields(node, f"the indicator {name!r}", "better", "base", "weight", "span")
        for name, node in indicators.items()
    }


def _fields(node: Node, what: str, *keys: str) -> dict[str, Node]:
    """The keys that have a value, in their usual spelling."""
    given = as_mapping(node, what)
    if any(key[:1].isdigit() for key in given):
        raise InputError(f"{what}: inside braces, write decimals with a point or in quotes")
    with naming(what):
        spelled = {Names(keys, "key").spelling(key): value for key, value in given.items()}
    if len(spelled) < len(given):
        raise InputError(f"{what} has a key twice")
    return {key: value for key, value in spelled.items() if value is not None}


def _optional(fields: dict[str, Node], key: str, owner: str) -> float | None:
    return values.number(fields[key], f"{owner}: the {key}") if key in fields else None


def _indicator(name: str, fields: dict[str, Node]) -> Indicator:
    better = fields.get("better", "")
    word = label_key(better).removesuffix(" is better") if isinstance(better, str) else ""
    direction = next((d for d, words in _DIRECTIONS.items() if word in words), None)
    return Indicator(
        name,
        direction or values.interval(better, f"{name}: better, if not higher or lower,"),
        _optional(fields, "base", name),
        span=values.interval(fields["span"], f"{name}: the span") if "span" in fields else None,
    )
