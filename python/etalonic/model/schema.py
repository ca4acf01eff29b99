"""What a model takes and gives, in the user's terms."""

from collections.abc import Callable, Iterable
from math import inf
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from etalonic import _core
from etalonic.errors import InputError

Answer: TypeAlias = Literal["quantities", "probabilities", "memberships", "labels"]


class Input(NamedTuple):
    """One column that a model takes.

    `name` is empty in a model fitted on a bare array. A column of text lists its `categories`,
    and a row of numbers then holds the index in that list. `low` and `high` are the training range.
    """

    name: str = ""
    categories: tuple[str, ...] = ()
    low: float = -inf
    high: float = inf


class Feature(NamedTuple):
    """One number that the predictor sees, made from the column numbered `input`.

    The reading is taken `lag` rows earlier. With a `category` code or a `range` (low included,
    high not) it becomes 1 or 0. `impute` stands in for the result when the reading is missing.
    Last, `offset` is subtracted and the rest is divided by `scale`.
    """

    input: int
    lag: int = 0
    category: int | None = None
    range: tuple[float, float] | None = None
    impute: float | None = None
    offset: float = 0.0
    scale: float = 1.0
    name: str = ""


_LABEL_TYPES = {bool: "boolean", int: "integer", float: "real", str: "text"}
_PARSERS: dict[str, Callable[[str], Any]] = {
    "boolean": "True".__eq__,
    "integer": int,
    "real": float,
    "text": str,
}


def make_output(
    answer: Answer, labels: Iterable[Any] = (), target: str = "", unknown_below: float = -inf
) -> _core.model.Output:
    """The output step for these target names or class labels, which keep their type."""
    plain = [label.item() if isinstance(label, np.generic) else label for label in labels]
    types = {type(label) for label in plain} or {str}
    if types == {int, float}:
        types = {float}
    if len(types) > 1 or not types <= _LABEL_TYPES.keys():
        found = " and ".join(sorted(kind.__name__ for kind in types))
        raise InputError(f"labels must be all text, all numbers or all booleans, not {found}")
    label_type = _core.model.LabelType[_LABEL_TYPES[types.pop()]]
    names = [str(label) for label in plain]
    return _core.model.Output(_core.model.Answer[answer], names, label_type, target, unknown_below)


def labels_of(output: _core.model.Output) -> NDArray[Any]:
    parse = _PARSERS[output.label_type.name]
    return np.array([parse(name) for name in output.names])
