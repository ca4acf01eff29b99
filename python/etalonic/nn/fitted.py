"""What a fitted perceptron estimator tells about its networks and their training."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from etalonic import _core
from etalonic._typing import Floats
from etalonic.model.estimator import ModelEstimator
from etalonic.model.fitted import Model
from etalonic.nn.network import Network, networks_of


class FittedNetworks(ModelEstimator):
    _fit: _core.nn.Fit

    def spread(self, X: Any) -> Floats:
        """The standard deviation of the networks' predictions (or probabilities) for each row.

        It grows away from the training data. It leaves out the noise, so it is no prediction
        interval, and it is zero when there is one network.
        """
        rows, shares = self._rows(X), self.shares_
        mean = self.model_.scores(rows, n_jobs=self._jobs)
        variance = np.zeros(mean.shape)
        for index, share in enumerate(shares):
            member = Model(_core.nn.make_model(self._fit.ensemble.member(index), None))
            variance += share * (member.scores(rows, n_jobs=self._jobs) - mean) ** 2
        return np.sqrt(variance[:, 0] if mean.shape[1] == 1 else variance)

    @property
    def networks_(self) -> list[Network]:
        """The fitted networks, in the units of the data. The first has the largest say."""
        return networks_of(self._fitted.ensemble)

    @property
    def shares_(self) -> Floats:
        """Each network's part in the mean of each output: (networks, outputs)."""
        shares = np.array([network.fields()[4] for network in self._fitted.ensemble.fields()[0]])
        return np.asarray(shares / shares.sum(0))

    @property
    def coefs_(self) -> list[Floats]:
        """The first network's weights. Like those below, this attribute describes it alone."""
        return list(self.networks_[0].coefs)

    @property
    def intercepts_(self) -> list[Floats]:
        return list(self.networks_[0].intercepts)

    @property
    def n_layers_(self) -> int:
        return len(self.networks_[0].sizes)

    @property
    def n_outputs_(self) -> int:
        return self.networks_[0].sizes[-1]

    @property
    def out_activation_(self) -> str:
        return self.networks_[0].output

    @property
    def solver_(self) -> str:
        return self._history.solver

    @property
    def stop_reason_(self) -> str:
        """Why training ended: "converged", "max_iter" or "validation"."""
        return self._history.stop

    @property
    def loss_curve_(self) -> list[float]:
        """The mean loss after each iteration, on scaled targets and without the penalty."""
        return self._history.losses

    @property
    def loss_(self) -> float:
        return self.loss_curve_[-1]

    @property
    def best_loss_(self) -> float:
        return min(self.loss_curve_)

    @property
    def n_iter_(self) -> int:
        return len(self.loss_curve_)

    @property
    def t_(self) -> int:
        """The rows that Adam or SGD has seen."""
        return self._history.rows_seen

    @property
    def validation_scores_(self) -> list[float] | None:
        """With early stopping, the share of a constant prediction's loss that is explained."""
        return self._history.validation_scores or None

    @property
    def best_validation_score_(self) -> float | None:
        return max(self._history.validation_scores, default=None)

    @property
    def _fitted(self) -> _core.nn.Fit:
        check_is_fitted(self)
        return self._fit

    @property
    def _history(self) -> _core.nn.History:
        return self._fitted.histories[0]
