"""A result as JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

import numpy as np


def to_json(result: object) -> str:
    """Strict JSON, with null for NaN and infinity. Fields with `repr=False` are left out."""
    return json.dumps(_plain(result), allow_nan=False)


def _plain(value: Any) -> object:
    match value:
        case Enum():
            return value.value
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case float():
            return value if math.isfinite(value) else None
        case None | int() | str():
            return value
        case Mapping():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case _ if is_dataclass(value):
            return {f.name: _plain(getattr(value, f.name)) for f in fields(value) if f.repr}
        case _ if hasattr(value, "to_dict"):  # pandas: a frame by rows, a series by label
            return _plain(
                value.to_dict("records") if hasattr(value, "columns") else value.to_dict()
            )
    return str(value)
