"""The information-extreme classifier: one container for each class."""

import warnings
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags, check_consistent_length, column_or_1d

from etalonic import _core
from etalonic._typing import Flags
from etalonic.errors import InputError
from etalonic.iei.sweeps.single import core_options
from etalonic.model.estimator import ModelClassifier


class StageResult(NamedTuple):
    """The mean criterion and compactness of the classes when a `stage` ended."""

    stage: str
    criterion: float
    compactness: float


@dataclass(eq=False, repr=False, kw_only=True)
class ContainerClassifier(ModelClassifier):
    """One Hamming ball for each class, found by a sweep and refined by the sequential stages.

    It suits many like features, such as scan lines or tile features. On ordinary tables the
    container tree and forest are more accurate.

    Parameters
    ----------
    deltas, levels, criterion
        As in `sweep`.
    base
        The label of the class whose means are the centre of the tolerance field. By default the
        ten largest classes are tried, and the one with the fewest training errors is kept.
    scale
        A factor on delta: one for all columns, or one for each. By default, the column's standard
        deviation.
    class_levels, feature_levels, feature_tolerances
        The stages to run: a selection level for each class; a level for each feature, which flips
        reference bits; a tolerance for each feature.
    unknown
        Whether `predict` answers None for a row outside every container.
    n_jobs
        Threads: one by default, and -1 for every core. The result does not depend on it.

    Attributes
    ----------
    classes_, base_, model_
    centre_, tolerances_
        Column i is in tolerance when `abs(x - centre_[i]) <= tolerances_[i]`.
    references_, radii_, levels_
        For each class. The labels of those with radius 0 are listed in `without_container_`.
    criterion_, history_
        The final criterion, and a `StageResult` for each stage of each pass. Both are in-sample.
    """

    deltas: ArrayLike | None = None
    levels: ArrayLike | None = None
    base: Any = None
    scale: ArrayLike | None = None
    criterion: str = "shannon"
    class_levels: bool = True
    feature_levels: bool = True
    feature_tolerances: bool = True
    unknown: bool = False
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any) -> Self:
        """Learn a container for each class in `y` from the rows of `X`."""
        X, y = self._training_data(X, y)
        indices = self._learn_classes(y)
        labels = self.classes_.tolist()
        if self.base is not None and self.base not in labels:
            raise InputError(f"base must be one of the class labels, not {self.base!r}")
        scale = np.full(X.shape[1], self.scale) if np.isscalar(self.scale) else self.scale
        core, base, self.levels_, history = _core.containers.fit(
            X,
            indices.astype(np.int32),
            core_options(self.deltas, self.levels, 0, scale, self.criterion),
            None if self.base is None else labels.index(self.base),
            (bool(self.class_levels), bool(self.feature_levels), bool(self.feature_tolerances)),
            self._output("memberships", 0 if self.unknown else -inf),
            self._jobs,
        )
        self._set_model(core, X)
        self.centre_, self.tolerances_, references, radii = _core.containers.describe(core)
        self.references_, self.radii_ = references.astype(bool), radii.astype(np.intp)
        self.base_ = labels[base]
        self.without_container_ = self.classes_[radii == 0].tolist()
        self.history_ = [StageResult(*result) for result in history]
        self.criterion_ = self.history_[-1].criterion
        if self.without_container_ and radii.any():
            warnings.warn(
                f"no container was found for the classes {self.without_container_}, so they will "
                "never be predicted; ContainerForestClassifier has no such limit",
                stacklevel=2,
            )
        return self

    def memberships(self, X: Any) -> NDArray[Any]:
        """`1 - distance / radius` for each row of `X` and each class: negative outside.

        A class without a container gets `-(columns + distance)`, which is below any of these.
        """
        return self._scores(X)

    def decision_function(self, X: Any) -> NDArray[Any]:
        """The memberships of the rows of `X`; with two classes, the second less the first."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def in_base(self, X: Any) -> Flags:
        """Comparator recognition: whether each row of `X` is in the base class's container."""
        inside: Flags = self._scores(X)[:, self.classes_.tolist().index(self.base_)] >= 0
        return inside

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of the rows of `X` that get their class in `y`. "Unknown" counts as wrong."""
        check_consistent_length(X, y)
        return float(np.average(self.predict(X) == column_or_1d(y), weights=sample_weight))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
