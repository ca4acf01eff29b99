"""What the two perceptron estimators share: their parameters, training and fitted attributes."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from etalonic import _core
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.model.estimator import ModelEstimator, seed_of
from etalonic.model.fitted import Model
from etalonic.model.rows import Rows
from etalonic.nn.network import Network, networks_of

Auto: TypeAlias = Literal["auto"]

PARAMETERS = """
    Parameters
    ----------
    hidden_layer_sizes : sequence of int
        The units in each hidden layer. `()` is a linear model.
    activation : "identity", "logistic", "tanh" or "relu"
    solver : "lm", "lbfgs", "adam" or "sgd"
        "lm" is Levenberg-Marquardt, for up to 4096 weights. A solver given by name trains one
        network, with scikit-learn's defaults for whatever is left at "auto".
    alpha : float
        The penalty on squared weights, in scaled units. "lm" infers it when it is "auto".
    n_networks : int
        How many networks (of each kind) are averaged.
    connections : array of 0 and 1, (inputs, units), or a list of them for the first layers
        A weight marked 0 stays zero, which ties each hidden unit to its group of inputs.
    max_iter : int
        Steps of "lm" and "lbfgs"; epochs of "adam" and "sgd".
    learning_rate : "constant", "invscaling", "adaptive" or "cosine"
        The schedule of "adam" and "sgd". "cosine" falls to zero at `max_iter`.
    early_stopping : bool
        Hold out `validation_fraction` of the rows, stop when their loss stalls, and keep the best
        weights. It works with every solver.
    n_jobs : int or None
        Threads, each training one network at a time; -1 is every core. Results do not depend on it.
    random_state, warm_start, verbose, tol, n_iter_no_change, validation_fraction, max_fun
        As in scikit-learn.
    batch_size, learning_rate_init, power_t, shuffle, momentum, nesterovs_momentum, beta_1, beta_2
        As in scikit-learn, for "adam" and "sgd"; so is `epsilon`.
"""


@dataclass(eq=False, repr=False)
class Perceptron(ModelEstimator):
    hidden_layer_sizes: Sequence[int] | int | Auto = "auto"
    activation: str = "auto"
    _: KW_ONLY
    solver: str = "auto"
    alpha: float | Auto = "auto"
    n_networks: int | Auto = "auto"
    connections: Any = None
    batch_size: int | Auto = "auto"
    learning_rate: str = "auto"
    learning_rate_init: float | Auto = "auto"
    power_t: float = 0.5
    max_iter: int | Auto = "auto"
    shuffle: bool = True
    random_state: Any = None
    tol: float = 1e-4
    verbose: bool = False
    warm_start: bool = False
    momentum: float = 0.9
    nesterovs_momentum: bool = True
    early_stopping: bool = False
    validation_fraction: float = 0.1
    beta_1: float = 0.9
    beta_2: float = 0.999
    epsilon: float = 1e-8
    n_iter_no_change: int = 10
    max_fun: int = 15000
    n_jobs: int | None = None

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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @property
    def _fitted(self) -> _core.nn.Fit:
        check_is_fitted(self)
        return self._fit

    @property
    def _history(self) -> _core.nn.History:
        return self._fitted.histories[0]

    def _rows(self, X: Any) -> Rows:
        return super()._rows(_dense(X))

    def _data(self, X: Any, y: Any, one_epoch: bool, **options: Any) -> tuple[Rows, NDArray[Any]]:
        # The core finds values that are not finite as it scales, and names their place.
        options |= {"reset": not self._resumes(one_epoch), "ensure_all_finite": False}
        return self._training_data(_dense(X), _dense(y), multi_output=True, **options)

    def _resumes(self, one_epoch: bool) -> bool:
        return (one_epoch or self.warm_start) and hasattr(self, "model_")

    def _train(
        self,
        X: Rows,
        targets: NDArray[Any],
        function: str,
        weights: Floats | None,
        output: _core.model.Output,
        one_epoch: bool,
    ) -> None:
        start = self._fit if self._resumes(one_epoch) else None
        classes = len(output.names) if targets.ndim == 1 else 0
        self._fit: _core.nn.Fit = _core.nn.fit(
            start, X, targets, classes, function, weights, self._options(), one_epoch, self._jobs
        )
        if start is not None:  # the training ranges cover the earlier rows too
            X = np.vstack([X, np.array([(i.low, i.high) for i in self.model_.inputs]).T])
        self._set_model(_core.nn.make_model(self._fit.ensemble, output), X)
        if self.verbose:
            for iteration, loss in enumerate(
                self.loss_curve_[-1:] if one_epoch else self.loss_curve_, 1
            ):
                print(f"Iteration {self.n_iter_ if one_epoch else iteration}, loss = {loss:.8f}")
        open_ended = self.solver not in ("auto", "lm") and self.learning_rate != "cosine"
        if open_ended and not one_epoch and self._fit.histories[0].stop == "max_iter":
            message = f"solver {self.solver!r} reached max_iter before the loss settled"
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _options(self) -> dict[str, Any]:
        """The parameters for the core, which chooses those that are left out."""
        given = ((name, getattr(self, name)) for name in _NAMES)
        options = {k: v for k, v in given if not (isinstance(v, str) and v == "auto")}
        if isinstance(self.hidden_layer_sizes, Integral):
            options["hidden_layer_sizes"] = [self.hidden_layer_sizes]
        return options | {
            "seed": seed_of(self.random_state),
            "connections": _masks(self.connections),
        }


_NAMES = [field.name for field in fields(Perceptron)]


def _dense(values: Any) -> Any:
    return values.toarray() if issparse(values) else values


def _masks(connections: Any) -> list[NDArray[np.uint8]]:
    if connections is None:
        return []
    several = isinstance(connections, list | tuple) and all(np.ndim(m) == 2 for m in connections)
    masks = [np.asarray(mask) for mask in (connections if several else [connections])]
    if not all(mask.ndim == 2 and np.isin(mask, (0, 1)).all() for mask in masks):
        raise InputError("connections must be a matrix of 0 and 1, or a list of such matrices")
    return [mask.astype(np.uint8) for mask in masks]
