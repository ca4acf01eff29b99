"""Perceptrons that predict one class, or several independent labels."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags, column_or_1d

from etalonic._typing import Indices
from etalonic.errors import InputError
from etalonic.model.estimator import ModelClassifier, sample_weights
from etalonic.model.rows import Rows
from etalonic.nn.base import PARAMETERS, Perceptron


@dataclass(eq=False, repr=False)
class MLPClassifier(ModelClassifier, Perceptron):
    __doc__ = f"""Perceptrons for classes, or for labels that may occur together, such as defects.

    They scale their inputs themselves. The default averages wide ReLU networks, and blends in more
    cautious ones or a linear model where held-out rows favour that.
    {PARAMETERS}    class_weight : dict, "balanced" or None
        Multiplies the weight of each class's rows.
    """

    _: KW_ONLY
    class_weight: dict[Any, float] | str | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn `y`: a class for each row, or a column of 0 and 1 for each label."""
        with self._all_or_nothing():
            return self._learn(X, y, sample_weight, None, one_epoch=False)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None, classes: Any = None) -> Self:
        """Make one pass of Adam (or SGD) over these rows. A first call lists all the `classes`."""
        with self._all_or_nothing():
            return self._learn(X, y, sample_weight, classes, one_epoch=True)

    def predict_proba(self, X: Any) -> Rows:
        """The probability of each of `classes_` for each row of `X`."""
        return self._scores(X)

    def predict_log_proba(self, X: Any) -> Rows:
        """The logarithm of `predict_proba`."""
        return np.log(self.predict_proba(X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _learn(self, X: Any, y: Any, sample_weight: Any, classes: Any, one_epoch: bool) -> Self:
        X, y = self._data(X, y, one_epoch)
        if y.ndim == 2 and y.shape[1] > 1:
            self._learn_labels(X, y, sample_weight, one_epoch)
            return self
        y = column_or_1d(y, warn=True)
        if self._resumes(one_epoch):
            if classes is not None and not np.array_equal(np.unique(classes), self.classes_):
                raise InputError(f"classes must stay {self.classes_.tolist()}, as in the first fit")
        elif one_epoch and classes is None:
            raise InputError("the first call of partial_fit must list all the classes")
        else:
            self._learn_classes(y if classes is None else np.asarray(classes))
        indices = self._indices(y)
        weights = self._weights(sample_weight, indices)
        self._train(X, indices.astype(np.int32), "softmax", weights, self._output(), one_epoch)
        return self

    def _learn_labels(self, X: Rows, y: NDArray[Any], sample_weight: Any, one_epoch: bool) -> None:
        if not np.isin(y, (0, 1)).all():
            raise InputError("with a column for each label, y must hold only 0 and 1")
        if self.class_weight is not None:
            raise InputError("class_weight needs one class for each row; use sample_weight")
        if not self._resumes(one_epoch):
            self.classes_ = np.arange(y.shape[1])
        targets, weights = (
            np.ascontiguousarray(y, np.float64),
            sample_weights(sample_weight, len(X)),
        )
        self._train(X, targets, "logistic", weights, self._output("labels"), one_epoch)

    def _indices(self, y: NDArray[Any]) -> Indices:
        known = np.isin(y, self.classes_)
        if not known.all():
            raise InputError(f"y holds {y[~known].tolist()[0]!r}, which is not among the classes")
        return np.searchsorted(self.classes_, y)
