"""What the container tree and the container forest share."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from etalonic import _core
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.model.estimator import ModelClassifier, sample_weights


class TreesClassifier(ModelClassifier):
    max_checks: int
    max_depth: int | None
    min_leaf_weight: float

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn the classes `y` from the rows of `X`, in which NaN is a missing reading.

        Whole numbers in `sample_weight` count as repeats of a row. Other weights are scaled to a
        mean of 1.
        """
        limits = _core.trees.SizeLimits(
            self._count("max_checks"),
            None if self.max_depth is None else self._count("max_depth"),
            self._amount("min_leaf_weight"),
        )
        options = self._options(limits)
        X, y = self._training_data(X, y)
        labels = self._learn_classes(y)
        weights = sample_weights(sample_weight, len(X))
        core = _core.trees.fit(
            X,
            labels.astype(np.int32),
            np.empty(0) if weights is None else weights,
            self._class_weights(weights, labels),
            options,
            self._output(),
            self._jobs,
        )
        self._set_model(core, X)
        self.n_containers_ = _core.trees.containers(core)
        return self

    def predict_proba(self, X: Any) -> NDArray[Any]:
        """For each row of `X`, the probability of each of `classes_`."""
        return self._scores(X)

    @property
    def feature_importances_(self) -> Floats:
        """Each column's share of the information that the containers gained in training."""
        check_is_fitted(self)
        return _core.trees.importances(self.model_.core)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _options(
        self, limits: _core.trees.SizeLimits
    ) -> _core.trees.TreeOptions | _core.trees.ForestOptions:
        raise NotImplementedError

    def _class_weights(self, weights: Floats | None, labels: NDArray[np.intp]) -> Floats:
        totals = np.bincount(labels, weights)
        weighted = np.bincount(labels, self._weights(weights, labels))
        return weighted / np.where(totals > 0, totals, 1)

    def _count(self, name: str) -> int:
        value = getattr(self, name)
        if not isinstance(value, Integral) or not 1 <= int(value) < 2**63:
            raise InputError(f"{name} must be a whole number from 1, not {value!r}")
        return int(value)

    def _amount(self, name: str) -> float:
        value = getattr(self, name)
        if not isinstance(value, Real):
            raise InputError(f"{name} must be a number, not {value!r}")
        return float(value)
