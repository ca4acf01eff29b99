"""Takagi and Hayashi's neuro-fuzzy model as a scikit-learn regressor."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags

from etalonic import _core
from etalonic.errors import InputError
from etalonic.fuzzy.rules import memberships, region_inputs, rules_of
from etalonic.model.estimator import ModelRegressor, seed_of
from etalonic.model.rows import Rows, cells_of


@dataclass(eq=False, repr=False)
class NeuroFuzzyRegressor(ModelRegressor):
    """Rules for one or more quantities: a region of the inputs and a small network for each.

    Parameters
    ----------
    n_rules : int, optional
        By default rules are added, up to 16, while they lower the error on held-out rows.
    hidden_layer_sizes : sequence of int, optional
        The tanh layers of each rule's network; empty for linear conclusions.
    drop_inputs : bool
        Whether each rule drops the inputs that it has no use for.
    random_state : int, optional
        Fixes the held-out rows, the clusters and the first weights.
    n_jobs : int, optional
        Threads; -1 is every core. The result does not depend on it.

    Attributes
    ----------
    rules_ : list of Rule
    region_inputs_ : array of int
        The columns that the memberships depend on, from the one that parts the rules most.
    search_ : dict
        For each number of rules tried, a brief fit's held-out RMSE over the targets' spread.
    """

    n_rules: int | None = None
    _: KW_ONLY
    hidden_layer_sizes: Sequence[int] | int | None = None
    drop_inputs: bool = True
    random_state: Any = None
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any, regions: Any = None) -> Self:
        """Learn `y`, a vector or a column per target.

        `regions` gives a label to each row, such as its operating mode. Each label then gets a rule
        in place of the clusters, and the model learns to tell the regions from `X`.
        """
        X, y = self._training_data(X, y, dtype=np.float64, multi_output=True, y_numeric=True)
        rows, targets = np.asarray(X, np.float64), np.asarray(y, np.float64).reshape(len(y), -1)
        names, codes = (None, None) if regions is None else _numbered(regions, len(X))
        sizes: Any = self.hidden_layer_sizes
        if not (self.n_rules is None or _is_count(self.n_rules)):
            raise InputError(f"n_rules must be a positive whole number, not {self.n_rules!r}")
        if sizes is not None and not all(map(_is_count, sizes := np.ravel(sizes))):
            raise InputError("hidden_layer_sizes must be positive whole numbers")
        core, self.search_ = _core.fuzzy.fit(
            rows,
            targets,
            codes,
            self.n_rules,
            sizes,
            self.drop_inputs,
            seed_of(self.random_state),
            self._output(targets.shape[1]),
            self._jobs,
        )
        self._set_model(core, X)
        self.rules_ = rules_of(self.model_, rows, targets, names)
        self.region_inputs_ = region_inputs(self.model_, self.rules_, rows)
        return self

    def memberships(self, X: Any) -> Rows:
        """How far each rule applies to each row of `X`: (rows, rules). Rows sum to 1."""
        rows = self._rows(X)
        return memberships(self.model_, rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def _is_count(number: object) -> bool:
    return isinstance(number, Integral) and int(number) > 0


def _numbered(regions: Any, rows: int) -> tuple[list[Any], NDArray[np.int32]]:
    labels = cells_of(regions)
    if labels.shape != (rows,):
        raise InputError(f"regions has the shape {labels.shape}, but there are {rows} rows")
    if absent := [row for row, x in enumerate(labels.tolist()) if x is None or x != x]:
        raise InputError(f"regions has no label for row {absent[0]}")
    names, codes = np.unique(labels, return_inverse=True)
    return names.tolist(), codes.astype(np.int32)
