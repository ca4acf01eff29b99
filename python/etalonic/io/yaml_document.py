"""Reading a YAML file as nested text, so that `no`, `1:3` and `007` stay as they were typed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn, TypeAlias

import yaml

from etalonic._typing import FilePath
from etalonic.errors import InputError
from etalonic.io.cells import text_of

Node: TypeAlias = "str | list[Node] | dict[str, Node] | None"
"""None is a value left empty, or written as ~ or null."""

MAX_BYTES = 16 << 20
MAX_VALUES = 1_000_000
MAX_DEPTH = 100


def is_yaml(path: FilePath) -> bool:
    return Path(path).suffix.lower() in (".yaml", ".yml")


def read_yaml(path: FilePath) -> Node:
    """The one document in a file. The caller adds the file's name to any InputError."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"the file is larger than {MAX_BYTES >> 20} MiB")
    try:
        return _Builder(yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise InputError(f"line {line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError("this is not YAML text; save it as UTF-8") from None


def as_mapping(node: Node, what: str) -> dict[str, Node]:
    if not isinstance(node, dict | None):
        raise InputError(f"{what} must be lines of 'name: value', not {node!r:.40}")
    return node or {}


def as_list(node: Node) -> list[Node]:
    if not isinstance(node, list | None):
        raise InputError(f"expected a list such as [a, b, c], not {node!r:.40}")
    return node or []


def as_text(node: Node, what: str) -> str:
    if not isinstance(node, str | None):
        raise InputError(f"{what} must be a single value, not {node!r:.40}")
    return text_of(node or "")


class _Builder:
    """Builds from the parser's events, to stop at a limit before anything large exists."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._values = 0
        self._deepest = 0

    def document(self) -> Node:
        starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        first = next(starts, None)
        document = self._node(first, 0) if first else None
        if second := next(starts, None):
            _refuse(second, "the file must hold only one document")
        return document

    def _node(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                _refuse(event, f"*{event.anchor} refers to nothing above it")
            node, values, height = self._anchors[event.anchor]
            self._count(event, values, depth + height)
            return node
        if event.tag:
            _refuse(event, "tags are not read; put text that starts with ! in quotes")
        values_before, deepest_before, self._deepest = self._values, self._deepest, depth
        # Long text counts as many values, or an alias could repeat it without bound.
        self._count(event, 1 + len(getattr(event, "value", "")) // 64, depth)
        node = self._content(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _content(self, event: Any, depth: int) -> Node:
        if isinstance(event, yaml.ScalarEvent):
            return None if not event.style and event.value in ("", "~", "null") else event.value
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._node(child, depth + 1) for child in self._children()]
        mapping: dict[str, Node] = {}
        for child in self._children():
            key = self._node(child, depth + 1)
            if not isinstance(key, str):
                _refuse(child, "expected a name before the colon")
            if key in mapping:
                _refuse(child, f"{key[:200]!r} is given twice")
            mapping[key] = self._node(next(self._events), depth + 1)
        return mapping

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if self._values > MAX_VALUES:
            _refuse(event, f"the file holds more than {MAX_VALUES:,} values, counting its aliases")
        if depth > MAX_DEPTH:
            _refuse(event, f"the file nests more than {MAX_DEPTH} levels deep")


def _refuse(event: Any, reason: str) -> NoReturn:
    raise InputError(f"line {event.start_mark.line + 1}: {reason}")
