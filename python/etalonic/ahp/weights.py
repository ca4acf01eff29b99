"""Weights from one matrix, from a stack, and from criteria over alternatives."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from etalonic import _core
from etalonic._typing import Floats
from etalonic.ahp.matrices import Items, as_judgments, named, one_matrix
from etalonic.errors import InputError
from etalonic.jobs import EVERY_CORE, checked_jobs

Method: TypeAlias = Literal["eigenvector", "geometric_mean"]
RandomIndex: TypeAlias = Literal["alonso_lamata", "saaty1980", "saaty2005", "donegan_dodd"]
Mode: TypeAlias = Literal["distributive", "ideal", "product"]


@dataclass(frozen=True, eq=False)
class Weights:
    weights: Floats
    items: Items

    def to_series(self) -> Any:
        """The weights of one matrix as a pandas Series, labelled by the items' names."""
        import pandas as pd

        return pd.Series(self.weights, self.items, name="weight")


@dataclass(frozen=True, eq=False)
class Priorities(Weights):
    """The weights of compared items. For a stack, the numbers gain its leading axes.

    Attributes
    ----------
    weights
        They sum to 1.
    items
        The items' names, if the matrix was labelled.
    lambda_max
        The principal eigenvalue, which is the number of items when all agrees.
    consistency_ratio
        Judgments count as consistent up to 0.1.
    method
        How the weights were found.
    random_index
        The table that the ratio used: "alonso_lamata" past the end of any other.
    """

    lambda_max: Any
    consistency_ratio: Any
    method: str
    random_index: str


@dataclass(frozen=True, eq=False)
class Synthesis(Weights):
    """The overall weights of alternatives.

    Attributes
    ----------
    weights
        They sum to 1.
    items
        The alternatives' names, if their matrices were labelled.
    criteria
        The priorities of the criteria, with the method and the random-index table.
    alternatives
        The priorities of the alternatives under each criterion, as a stack.
    mode
        How the two were joined.
    """

    criteria: Priorities
    alternatives: Priorities
    mode: str


def priorities(
    judgments: ArrayLike,
    random_index: RandomIndex = "alonso_lamata",
    n_jobs: int | None = None,
    *,
    method: Method = "eigenvector",
) -> Priorities:
    """Weigh items by pairwise comparison.

    Parameters
    ----------
    judgments
        A square array or DataFrame, or a stack of arrays. Cell (i, j) says how many times item i is
        better than item j, as a number, a fraction or words. NaN or None is an empty cell; one
        triangle is enough, and pairs may stay unanswered.
    random_index
        The table that scales the consistency ratio.
    n_jobs
        Threads for a stack; by default every core.
    method
        The principal eigenvector, or the geometric means of the rows.
    """
    cells, items = as_judgments(judgments)
    if cells.ndim == 2:
        try:
            weights, lambda_max, ratio, table = _core.ahp.priorities(cells, method, random_index)
        except InputError as error:
            raise named(error, items) from None
        return Priorities(weights, items, lambda_max, ratio, method, table)
    weights, lambdas, ratios, table = _core.ahp.stack_priorities(
        cells.reshape(-1, cells.shape[-1]), method, random_index, checked_jobs(n_jobs, EVERY_CORE)
    )
    axes = cells.shape[:-2]
    weights = weights.reshape(cells.shape[:-1])
    return Priorities(weights, items, lambdas.reshape(axes), ratios.reshape(axes), method, table)


def synthesize(
    criteria_matrix: ArrayLike,
    alternative_matrices: Iterable[ArrayLike] | Mapping[str, ArrayLike],
    mode: Mode = "distributive",
    *,
    random_index: RandomIndex = "alonso_lamata",
    method: Method = "eigenvector",
) -> Synthesis:
    """Weigh alternatives under one level of criteria. `decide` takes deeper hierarchies.

    Parameters
    ----------
    criteria_matrix
        The comparison of the criteria.
    alternative_matrices
        A comparison of the alternatives for each criterion, in the criteria's order, or by their
        names if `criteria_matrix` is labelled.
    mode
        "distributive" averages the weights, "ideal" each criterion's weights over their greatest,
        and "product" their logarithms.
    random_index
        As for `priorities`.
    method
        As for `priorities`.
    """
    one_matrix(criteria_matrix)
    criteria = priorities(criteria_matrix, random_index, method=method)
    if isinstance(alternative_matrices, Mapping):
        if set(alternative_matrices) != set(criteria.items or ()):
            raise InputError(
                f"the matrices are for {list(alternative_matrices)}, "
                f"but the labels of the criteria are {list(criteria.items or ())}"
            )
        alternative_matrices = [alternative_matrices[name] for name in criteria.items or ()]
    stack: list[Floats] = []
    items: Items = None
    for matrix in alternative_matrices:
        cells, items = one_matrix(matrix, items)
        stack.append(cells)
    if len(stack) != len(criteria.weights) or len({len(cells) for cells in stack}) != 1:
        raise InputError(f"expected {len(criteria.weights)} matrices of alternatives, of one size")
    alternatives = priorities(np.array(stack), random_index, method=method)
    weights = _core.ahp.synthesize(criteria.weights, alternatives.weights, mode)
    return Synthesis(weights, items, criteria, alternatives, mode)
