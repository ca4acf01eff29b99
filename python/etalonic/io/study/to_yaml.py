"""A study as a YAML document with a line for every pair."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import yaml

from etalonic.ahp.scale import LEGEND, as_typed
from etalonic.ahp.study import SETTINGS, Expert, Study
from etalonic.io.study.answers import direction_of


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Leaves an unanswered pair empty, ready to be typed in."""


_Dumper.add_representer(type(None), lambda dumper, _: dumper.represent_scalar(_NULL, ""))
_NULL = "tag:yaml.org,2002:null"


def document(study: Study) -> bytes:
    sections: dict[str, Any] = {
        "goal": study.goal,
        "criteria": _branches(study, study.criteria),
        "alternatives": list(study.alternatives),
        **{
            key: getattr(study, key)
            for key in SETTINGS
            if getattr(study, key) != getattr(Study, key)
        },
        "measured": {name: _measurement(study, name) for name in study.measured},
    }
    if study.experts[0].name:
        sections["experts"] = {
            expert.name: {"weight": _number(expert.weight), "judgments": _judgments(study, expert)}
            for expert in study.experts
        }
    else:
        sections["judgments"] = _judgments(study, study.experts[0])
    filled = {key: section for key, section in sections.items() if section}
    text = yaml.dump(filled, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1000)
    comment = ["'A vs B' asks how many times A is better than B.", *LEGEND]
    return ("".join(f"# {line}\n" for line in comment) + text).encode()


def _branches(study: Study, names: Sequence[str]) -> list[Any]:
    return [
        {name: _branches(study, parts)} if (parts := study.subcriteria.get(name)) else name
        for name in names
    ]


def _measurement(study: Study, name: str) -> dict[str, Any]:
    measurement = study.measured[name]
    values = dict(zip(study.matrices[name], map(_number, measurement.values), strict=True))
    return {direction_of(measurement): values}


def _judgments(study: Study, expert: Expert) -> dict[str, Any]:
    matrices = {}
    for name, items in study.matrices.items():
        if name not in study.measured and len(items) > 1:
            cells = study.judgments(expert, name)
            pairs = combinations(enumerate(items), 2)
            matrices[name] = {f"{a} vs {b}": as_typed(cells[i, j]) for (i, a), (j, b) in pairs}
    return matrices


def _number(value: float) -> float | None:
    return None if math.isnan(value) else int(value) if float(value).is_integer() else float(value)
