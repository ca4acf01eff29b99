"""A study from a YAML document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from etalonic._typing import Floats
from etalonic.ahp.study import (
    MAX_NAME_LENGTH,
    SETTINGS,
    Expert,
    Measurement,
    Study,
    has_answers,
    placing,
)
from etalonic.errors import InputError
from etalonic.io.cells import Cell, text_of
from etalonic.io.study import answers
from etalonic.io.study.answers import Names
from etalonic.io.yaml_document import Node, as_list, as_mapping, as_text

_SECTIONS = ("goal", "criteria", "alternatives", "measured", "judgments", "experts", *SETTINGS)
_VERSUS = re.compile(r"(?=( vs\.? ))", re.IGNORECASE)


def study(document: Node) -> Study:
    sections = _entries(document, Names(_SECTIONS, "section"), "a study")
    if sections.get("experts") and sections.get("judgments"):
        raise InputError("with experts, the judgments go under each expert's name")
    panel = {
        text_of(name): _entries(entry, Names(("weight", "judgments"), "key"), f"expert {name!r}")
        for name, entry in as_mapping(sections.get("experts"), "experts").items()
    } or {"": {"judgments": sections.get("judgments")}}
    settings: dict[str, Any] = {
        key: as_text(sections[key], key) for key in ("goal", *SETTINGS) if sections.get(key)
    }
    subcriteria: dict[str, list[str]] = {}
    outline = Study(
        criteria=_criteria(sections.get("criteria"), subcriteria),
        subcriteria=subcriteria,
        alternatives=[
            as_text(node, "an alternative") for node in as_list(sections.get("alternatives"))
        ],
        experts=[Expert(name=name) for name in panel],
        **settings,
    )
    matrices = Names(outline.matrices, "matrix")
    measured = {
        name: _measurement(node, name, outline)
        for name, node in _entries(sections.get("measured"), matrices, "measured").items()
    }
    experts = [_expert(name, entry, outline, matrices) for name, entry in panel.items()]
    return replace(outline, measured=measured, experts=experts)


def _criteria(node: Node, subcriteria: dict[str, list[str]]) -> list[str]:
    """The names in a list, or in a mapping from names to their parts, or in a list of both."""
    names = []
    for entry in [node] if isinstance(node, dict) else as_list(node):
        branches = entry if isinstance(entry, dict) else {as_text(entry, "a criterion"): None}
        for name, parts in branches.items():
            names.append(text_of(name))
            if parts:
                subcriteria[names[-1]] = _criteria(parts, subcriteria)
    return names


def _measurement(node: Node, name: str, outline: Study) -> Measurement:
    with placing(name):
        if not isinstance(node, dict) or len(node) != 1:
            raise InputError("put the values under 'higher is better' or 'lower is better'")
        ((direction, values),) = node.items()
        cells = [
            (item, as_text(value, item)) for item, value in as_mapping(values, direction).items()
        ]
        return answers.measurement(Names(outline.matrices[name]), direction, cells)


def _expert(name: str, entry: dict[str, Node], outline: Study, matrices: Names) -> Expert:
    with placing(expert=name):
        weight = answers.expert_weight(as_text(entry.get("weight") or "1", "the weight"))
        given = _entries(entry.get("judgments"), matrices, "judgments")
    judgments: dict[str, Floats] = {}
    for matrix, node in given.items():
        items = outline.matrices[matrix]
        with placing(matrix, name):
            cells = _rows(node, items) if isinstance(node, list) else _pairs(node, Names(items))
            judgments[matrix] = answers.matrix(items, cells)
    return Expert(
        {key: cells for key, cells in judgments.items() if has_answers(cells)}, name, weight
    )


def _rows(rows: list[Node], items: tuple[str, ...]) -> Iterator[tuple[int, int, Cell]]:
    if len(rows) != len(items):
        raise InputError(f"expected {len(items)} rows, or pairs such as 'A vs B: 3' with no dashes")
    for i, row in enumerate(rows):
        if not isinstance(row, list) or len(row) != len(items):
            raise InputError(
                f"the row of {items[i]} must list {len(items)} cells; "
                "write ~ for an empty one, and put decimal commas in quotes"
            )
        yield from (
            (i, j, as_text(cell, f"{items[i]} vs {items[j]}")) for j, cell in enumerate(row)
        )


def _pairs(node: Node, items: Names) -> Iterator[tuple[int, int, Cell]]:
    for key, answer in as_mapping(node, "the matrix").items():
        pair = text_of(key)[: 2 * MAX_NAME_LENGTH + 6]
        splits = [(pair[: m.start(1)], pair[m.end(1) :]) for m in _VERSUS.finditer(pair)]
        known = [split for split in splits if all(name in items for name in split)]
        if not splits or len(known) > 1:
            raise InputError(f"{pair!r} must name one pair, as in 'A vs B'")
        first, second = (known or splits)[0]
        yield items.position(first), items.position(second), as_text(answer, pair)


def _entries(node: Node, keys: Names, what: str) -> dict[str, Node]:
    entries = {}
    for key, value in as_mapping(node, what).items():
        if keys.spelling(key) in entries:
            raise InputError(f"{key!r} is given twice in {what}")
        entries[keys.spelling(key)] = value
    return entries
