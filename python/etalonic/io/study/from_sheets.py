"""A study from the matrices in a workbook or a text table, which also show its hierarchy."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from etalonic._typing import Floats
from etalonic.ahp.study import (
    ALTERNATIVES,
    CRITERIA,
    Expert,
    Measurement,
    Study,
    has_answers,
    placing,
)
from etalonic.errors import InputError
from etalonic.io.cells import Cell, name_key, parse_number, text_of
from etalonic.io.grid import Grid
from etalonic.io.study import answers
from etalonic.io.study.answers import Names
from etalonic.io.study.blocks import Block, Setting, scan

MAX_ROWS = 100_000


@dataclass
class _Contents:
    settings: dict[str, Any] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    """By expert, in the order met."""
    blocks: list[tuple[str, Block]] = field(default_factory=list)
    """Each with its expert."""
    _expert: str = ""

    def read(self, sheet: str, grid: Grid) -> None:
        for found in scan(grid, sheet):
            if isinstance(found, Block):
                self.blocks.append((self._expert, found))
            else:
                self._set(found)

    def _set(self, setting: Setting) -> None:
        keyword, texts = setting.keyword, [text_of(value) for value in setting.values]
        value = texts if keyword == ALTERNATIVES else ", ".join(texts)
        if keyword == "expert":
            if any(parse_number(cell) is not None for cell in setting.values[1:]):
                raise InputError(f"expert {texts[0]!r}: put the weight in a row 'weight' below")
            self._expert = str(value)
            self.weights.setdefault(self._expert, 1)
        elif keyword == "weight":
            if not self._expert:
                raise InputError("a row 'weight' belongs under a row 'expert' with a name")
            self.weights[self._expert] = answers.expert_weight(str(value))
        elif self.settings.setdefault(keyword, value) != value:
            raise InputError(f"{keyword!r} is given twice, and the two differ")


def study(sheets: dict[str, Grid]) -> Study:
    if sum(any(row) for grid in sheets.values() for row in grid) > MAX_ROWS:
        raise InputError(f"a study may fill at most {MAX_ROWS:,} rows")
    contents = _Contents()
    for sheet, grid in sheets.items():
        try:
            contents.read(sheet, grid)
        except InputError as error:
            raise InputError(f"sheet {sheet!r}, {error}" if sheet else str(error)) from None
    if not contents.blocks:
        raise InputError("found no matrix: it needs the same names over its columns and its rows")
    blocks = [block for _, block in contents.blocks]
    names = _block_names(blocks)
    panel = (
        dict.fromkeys(e for e, block in contents.blocks if not block.measured) | contents.weights
    )
    outline = _outline(names, blocks, contents.settings, [Expert(name=e) for e in panel or [""]])

    matrices = Names(outline.matrices, "matrix")
    judgments: dict[str, dict[str, Floats]] = defaultdict(dict)
    measured: dict[str, Measurement] = {}
    for title, (expert, block) in zip(names, contents.blocks, strict=True):
        name = outline.top if title == CRITERIA else matrices.spelling(title)
        items = Names(outline.matrices[name])
        with placing(name, "" if block.measured else expert):
            if name in (measured if block.measured else judgments[expert]):
                raise InputError(
                    f"it is given a second time in row {block.rows[0].number}; "
                    "in a group, start each member's part with a row 'expert, NAME'"
                )
            if block.measured:
                values = [*zip(block.items, block.rows[0].cells[1:], strict=False)]
                measured[name] = answers.measurement(items, block.rows[0].label, values)
            else:
                judgments[expert][name] = answers.matrix(items.names, _cells(block, items))
    experts = [
        Expert(
            {name: cells for name, cells in judgments[expert.name].items() if has_answers(cells)},
            expert.name,
            contents.weights.get(expert.name, 1),
        )
        for expert in outline.experts
    ]
    return replace(outline, experts=experts, measured=measured)


def _block_names(blocks: list[Block]) -> list[str]:
    """Each block is named for an item of another, but for the top one, which is "criteria"."""
    items = Names(item for block in blocks for item in block.items)
    tops = Names((CRITERIA, ALTERNATIVES))
    names = []
    for block in blocks:
        if known := [title for title in block.titles if title in items]:
            names.append(items.spelling(known[0]))
        elif any(title in tops for title in block.titles):
            names.append(CRITERIA)
        else:
            names.append(next(iter(block.titles), ""))
    if CRITERIA in names:
        return names
    top = next((name for name in names if name not in items), names[0])
    return [CRITERIA if name == top else name for name in names]


def _outline(
    names: list[str], blocks: list[Block], settings: dict[str, Any], experts: list[Expert]
) -> Study:
    parts: dict[str, list[str]] = {}
    for name, block in zip(names, blocks, strict=True):
        parts.setdefault(name, block.items)
    criteria = parts.pop(CRITERIA)
    alternatives = Names(settings.get(ALTERNATIVES) or _repeated(parts))
    if not parts and all(item in alternatives for item in criteria):
        criteria = []
    parts = {
        name: items for name, items in parts.items() if not any(i in alternatives for i in items)
    }
    # A block under a misspelt name is left out here, and refused when it is read.
    known = Names(item for items in (criteria, *parts.values()) for item in items)
    subcriteria = {name: items for name, items in parts.items() if name in known}
    settings = settings | {ALTERNATIVES: alternatives.names}
    return Study(criteria=criteria, subcriteria=subcriteria, experts=experts, **settings)


def _repeated(parts: dict[str, list[str]]) -> list[str]:
    """Items that are compared under more than one criterion can only be the alternatives."""
    seen: dict[str, list[str]] = {}
    for items in parts.values():
        for item in items:
            if (first := seen.setdefault(name_key(item), items)) is not items:
                return first
    return []


def _cells(block: Block, items: Names) -> Iterator[tuple[int, int, Cell]]:
    columns = [items.position(item) for item in block.items]
    rows = [items.position(row.label) for row in block.rows]
    if len(set(rows)) < len(rows) or set(rows) != set(columns):
        raise InputError(f"the rows from {block.rows[0].number} must name each column's item once")
    for position, row in zip(rows, block.rows, strict=True):
        yield from ((position, j, cell) for j, cell in zip(columns, row.cells[1:], strict=False))
