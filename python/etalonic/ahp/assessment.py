"""How far one matrix of judgments can be trusted, and which of them to look at again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from numpy.typing import ArrayLike

from etalonic import _core
from etalonic._typing import Floats
from etalonic.ahp.matrices import named, one_matrix
from etalonic.ahp.weights import Method, Priorities, RandomIndex
from etalonic.errors import InputError


@dataclass(frozen=True)
class Repair:
    """A judgment at odds with the others.

    Attributes
    ----------
    row
        The index of the pair's first item.
    column
        The index of its second.
    judgment
        As given.
    suggestion
        What the other judgments imply for this pair.
    consistency_ratio
        After this repair alone.
    """

    row: int
    column: int
    judgment: float
    suggestion: float
    consistency_ratio: float


@dataclass(frozen=True, eq=False)
class Competence:
    """The expert as a measuring instrument.

    Attributes
    ----------
    gradations
        How many levels the judgments tell apart.
    relative_error
        Of a weight, as a root mean square.
    accuracy_class
        The error in percent of the total weight, rounded up to an instrument class; infinite past
        class 40.
    lower
        The lower end of each weight's 95% interval.
    upper
        The upper end.
    discriminating
        There are at least three gradations.
    """

    gradations: float
    relative_error: float
    accuracy_class: float
    lower: Floats
    upper: Floats
    discriminating: bool


@dataclass(frozen=True, eq=False)
class Assessment(Priorities):
    """Priorities with their diagnosis.

    Attributes
    ----------
    judgments
        Both triangles, exactly reciprocal, with NaN for unanswered pairs.
    completed
        The same with the values that make `lambda_max` least in place of NaN.
    consistent
        The consistency ratio is at most 0.1.
    geometric_index
        The variance of the judgments' logarithmic errors.
    redundancy
        Answered pairs beyond those needed to connect the items.
    repairs
        The worst judgments, worst first.
    competence
        None without redundancy, when no judgment checks another.
    log_covariance
        The covariance of the weights' logarithms.
    """

    judgments: Floats
    completed: Floats
    consistent: bool
    geometric_index: float
    redundancy: int
    repairs: tuple[Repair, ...]
    competence: Competence | None
    log_covariance: Floats = field(repr=False)


def assess(
    judgments: ArrayLike,
    items: Sequence[str] | None = None,
    *,
    random_index: RandomIndex = "alonso_lamata",
    method: Method = "eigenvector",
    repairs: int = 3,
) -> Assessment:
    """Weigh items, and diagnose the judgments' consistency and the expert's competence.

    Parameters
    ----------
    judgments
        One matrix, as for `priorities`.
    items
        The items' names; by default a DataFrame's labels.
    random_index
        As for `priorities`.
    method
        As for `priorities`.
    repairs
        How many of the worst judgments to try to repair.
    """
    if repairs < 0:
        raise InputError(f"repairs must not be negative, but is {repairs}")
    cells, names = one_matrix(judgments, None if items is None else tuple(items))
    try:
        found = _core.ahp.assess(cells, method, random_index, repairs)
    except InputError as error:
        raise named(error, names) from None
    weights, lambda_max, ratio, table = found.pop("priorities")
    found["repairs"] = tuple(Repair(*repair) for repair in found["repairs"])
    found["competence"] = found["competence"] and Competence(*found["competence"])
    found["judgments"] = _core.ahp.reconcile(cells)
    return Assessment(weights, names, lambda_max, ratio, method, table, **found)
