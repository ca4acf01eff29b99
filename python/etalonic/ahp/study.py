"""A decision's hierarchy with whatever has been judged or measured so far."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from etalonic import _core
from etalonic._typing import Floats
from etalonic.ahp.matrices import named, one_matrix
from etalonic.ahp.weights import Method, Mode, RandomIndex
from etalonic.errors import InputError, naming

CRITERIA, ALTERNATIVES = "criteria", "alternatives"
"""The name of the top matrix: the second in a study without criteria."""

SETTINGS = {"mode": Mode, "method": Method, "random_index": RandomIndex}
MAX_NAMES = 500
MAX_NAME_LENGTH = 200
MAX_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Expert:
    """One person's answers.

    Attributes
    ----------
    judgments
        Matrices by name. "criteria" compares the top criteria; a criterion's name stands for the
        comparison of its sub-criteria or, if it has none, of the alternatives.
    name
        May be empty for a study's only expert.
    weight
        This expert's say, relative to the others'.
    """

    judgments: Mapping[str, ArrayLike] = field(default_factory=dict)
    name: str = ""
    weight: float = 1


@dataclass(frozen=True)
class Measurement:
    """Positive values that take the place of a matrix of judgments.

    Attributes
    ----------
    values
        One for each item, in the study's order, or by name in a dict or a Series.
    higher_is_better
        True for a benefit, False for a cost.
    """

    values: Sequence[float]
    higher_is_better: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Study:
    """What is to be decided. It may be unfinished, but its names always fit together.

    Attributes
    ----------
    goal
        A title.
    criteria
        The top criteria.
    subcriteria
        The parts of any criterion, to any depth.
    alternatives
        What to choose from. Without them, the study weighs its criteria.
    experts
        Whose judgments count.
    measured
        Measurements by the name of the matrix that they replace.
    mode
        As for `synthesize`.
    method
        As for `priorities`.
    random_index
        As for `priorities`.
    """

    goal: str = ""
    criteria: Sequence[str] = ()
    subcriteria: Mapping[str, Sequence[str]] = field(default_factory=dict)
    alternatives: Sequence[str] = ()
    experts: Sequence[Expert] = (Expert(),)
    measured: Mapping[str, Measurement] = field(default_factory=dict)
    mode: Mode = "distributive"
    method: Method = "eigenvector"
    random_index: RandomIndex = "alonso_lamata"

    def __post_init__(self) -> None:
        for setting, choices in SETTINGS.items():
            require_known(getattr(self, setting), get_args(choices), setting)
        if not (len(self.criteria) or len(self.alternatives)):
            raise InputError("a study needs criteria or alternatives")
        criteria = [*self.criteria, *(name for part in self.subcriteria.values() for name in part)]
        _check_names(criteria, "criteria", [self.top])
        _check_names(self.alternatives, "alternatives")
        for name in self.subcriteria:
            require_known(name, self.matrices.keys() - {self.top}, "criterion")
        self._check_experts()
        object.__setattr__(self, "measured", {name: self._ordered(name) for name in self.measured})

    @property
    def top(self) -> str:
        """The name of the top matrix."""
        return CRITERIA if len(self.criteria) else ALTERNATIVES

    @cached_property
    def matrices(self) -> dict[str, tuple[str, ...]]:
        """The items of every matrix by its name, each parent before its parts."""
        parts = {**self.subcriteria, self.top: self.criteria}
        matrices, waiting = {}, [self.top]
        while waiting:
            name = waiting.pop()
            children = tuple(parts.get(name, ()))
            if items := children or tuple(self.alternatives):
                matrices[name] = items
            waiting += reversed(children)
        return matrices

    def compares_criteria(self, name: str) -> bool:
        """Whether the items of a matrix are criteria rather than alternatives."""
        return bool(len(self.criteria if name == self.top else self.subcriteria.get(name, ())))

    def judgments(self, expert: Expert, name: str) -> Floats:
        """An expert's matrix with both triangles filled, and NaN for unanswered pairs."""
        items = self.matrices[name]
        with placing(name, expert.name):
            given = expert.judgments.get(name)
            empty = np.full((len(items), len(items)), np.nan)
            try:
                return _core.ahp.reconcile(empty if given is None else one_matrix(given, items)[0])
            except InputError as error:
                raise named(error, items) from None

    def _ordered(self, name: str) -> Measurement:
        require_known(name, self.matrices, "matrix")
        items, values = self.matrices[name], self.measured[name].values
        if hasattr(values, "items"):
            named_values = {str(item): value for item, value in values.items()}
            values = [named_values[item] for item in items] if {*named_values} == {*items} else []
        if len(values) != len(items):
            raise InputError(f"{name} needs a value for each of {', '.join(items)}, and no other")
        return replace(self.measured[name], values=tuple(values))

    def _check_experts(self) -> None:
        if not self.experts:
            raise InputError("a study needs at least one expert")
        if len(self.experts) > 1 or self.experts[0].name:
            _check_names([expert.name for expert in self.experts], "experts")
        if len(self.experts) * sum(len(items) ** 2 for items in self.matrices.values()) > MAX_CELLS:
            raise InputError(f"the study's matrices have more than {MAX_CELLS:,} cells in all")
        for expert in self.experts:
            with placing(expert=expert.name):
                if not 0 < expert.weight < math.inf:
                    raise InputError(f"the weight must be a positive number, not {expert.weight}")
                for name in expert.judgments:
                    require_known(name, self.matrices, "matrix")
                    if name in self.measured:
                        raise InputError(f"{name} is both judged and measured; keep one")


def has_answers(judgments: Floats) -> bool:
    """Whether any cell off the diagonal is filled."""
    return bool((~np.isnan(judgments) & ~np.eye(len(judgments), dtype=bool)).any())


def require_known(name: str, known: Collection[str], kind: str) -> None:
    if name not in known:
        shown = str(name)[:MAX_NAME_LENGTH]
        close = get_close_matches(shown, known, 1)
        hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join([*known][:20])}"
        raise InputError(f"there is no {kind} {shown!r}" + (f"; {hint}" if known else ""))


def placing(matrix: str = "", expert: str = "") -> AbstractContextManager[None]:
    """Put the expert and the matrix before any complaint."""
    places = {"expert": expert, "matrix": matrix}
    return naming(", ".join(f"{kind} {name!r}" for kind, name in places.items() if name))


def _check_names(names: Sequence[str], kind: str, taken: Sequence[str] = ()) -> None:
    if isinstance(names, str) or len(names) > MAX_NAMES:
        raise InputError(f"the {kind} must be a list of at most {MAX_NAMES} names")
    for name in names:
        if not (isinstance(name, str) and name.isprintable() and 0 < len(name) <= MAX_NAME_LENGTH):
            raise InputError(
                f"{kind} need names of 1 to {MAX_NAME_LENGTH} printable characters, "
                f"not {name!r:.40}"
            )
    uses = Counter(name.casefold() for name in (*taken, *names))
    if repeated := [name for name in names if uses[name.casefold()] > 1]:
        raise InputError(f"the name {repeated[0]!r} among the {kind} is already in use")
