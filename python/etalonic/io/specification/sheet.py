"""A specification typed as a table, with a row for each indicator."""

from difflib import get_close_matches
from typing import Any

from etalonic.errors import InputError
from etalonic.io.cells import name_key
from etalonic.io.selection import no_such_column
from etalonic.io.table import Table
from etalonic.io.yaml_document import Node

_FIELDS = ("better", "base", "weight", "span")
_COLUMNS = ("indicator", *_FIELDS, "group", "group weight", "ranges", "grade", "from level")
_NUMBERING = ("№", "no", "no.", "#")


def unused_columns(table: Table) -> list[str]:
    """Units and remarks. One of numbers, or one named nearly as ours are, is surely a mistake."""
    unused = [n for n in table.names if name_key(n) not in _COLUMNS and table.kind(n) != "empty"]
    for name in unused:
        numbers = table.kind(name) == "number" and name_key(name) not in _NUMBERING
        if numbers or get_close_matches(name_key(name), _COLUMNS, 1, 0.75):
            raise InputError(f"in a specification {no_such_column(name, _COLUMNS)}")
    return unused


def as_document(table: Table) -> Node:
    """A group's name may be left empty below its first row, as merged cells leave it."""
    columns = {name_key(name): table.labels(name, exact=True) for name in table.names}
    if "indicator" not in columns:
        raise InputError(f"the columns of a specification are named {', '.join(_COLUMNS)}")
    groups: dict[str, Any] = {}
    ranges: dict[str, Node] = {}
    grades: dict[str, Node] = {}
    group = ""
    for position, row in enumerate(table.rows):
        cells: dict[str, Any] = {
            key: columns[key][position] if key in columns else None for key in _COLUMNS
        }
        group, name = cells["group"] or group, cells["indicator"]
        described = {key: cells[key] for key in _FIELDS if cells[key]}
        if not name and (described or cells["ranges"]):
            raise InputError(f"row {row} names no indicator")
        if name and (described or not cells["ranges"]):
            _set(groups.setdefault(group, {}).setdefault("indicators", {}), name, described, row)
        if cells["group weight"]:
            _set(groups.setdefault(group, {}), "weight", cells["group weight"], row)
        if name and cells["ranges"]:
            _set(ranges, name, cells["ranges"], row)
        if cells["grade"]:
            _set(grades, cells["grade"], cells["from level"], row)
    return {"groups": groups, "ranges": ranges, "grades": grades}


def _set(mapping: dict[str, Any], key: str, value: Any, row: int) -> None:
    if mapping.setdefault(key, value) != value:
        raise InputError(f"row {row}: {key!r} is given twice")
