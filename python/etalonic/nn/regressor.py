"""Perceptrons that predict quantities."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags

from etalonic.errors import InputError
from etalonic.model.estimator import ModelRegressor, sample_weights
from etalonic.nn.base import PARAMETERS, Perceptron

_FUNCTIONS = {"squared_error": "identity", "poisson": "exponential"}


@dataclass(eq=False, repr=False)
class MLPRegressor(ModelRegressor, Perceptron):
    __doc__ = f"""Perceptrons for one or more quantities. They scale inputs and targets themselves.

    The default blends ridge regression, small networks with Bayesian regularisation and wide ReLU
    networks by their errors on held-out rows. Setting `hidden_layer_sizes`, `activation`,
    `connections`, `solver`, `alpha` or `early_stopping` gives networks of one kind.
    {PARAMETERS}    loss : "squared_error" or "poisson"
    """

    _: KW_ONLY
    loss: str = "squared_error"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn `y`, a vector or a column per target. Only the ratios of the weights matter."""
        with self._all_or_nothing():
            return self._learn(X, y, sample_weight, one_epoch=False)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Make one pass of Adam (or SGD) over these rows, after any fit or none."""
        with self._all_or_nothing():
            return self._learn(X, y, sample_weight, one_epoch=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _learn(self, X: Any, y: Any, sample_weight: Any, one_epoch: bool) -> Self:
        if self.loss not in _FUNCTIONS:
            raise InputError(f"loss is {self.loss!r}; choose from {', '.join(_FUNCTIONS)}")
        X, y = self._data(X, y, one_epoch, y_numeric=True)
        targets = np.ascontiguousarray(y, np.float64).reshape(len(y), -1)
        weights, output = sample_weights(sample_weight, len(X)), self._output(targets.shape[1])
        self._train(X, targets, _FUNCTIONS[self.loss], weights, output, one_epoch)
        return self
