"""What the two perceptron estimators share: their parameters and training."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, fields
from numbers import Integral
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags

from etalonic import _core
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.model.estimator import seed_of
from etalonic.model.rows import Rows
from etalonic.nn.fitted import FittedNetworks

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
class Perceptron(FittedNetworks):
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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """A fit that fails must not leave the old model under new classes or columns."""
        before = vars(self).copy()
        try:
            yield
        except BaseException:
            self.__dict__ = before
            raise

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
        self._fit = _core.nn.fit(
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
        if open_ended and not one_epoch and self.stop_reason_ == "max_iter":
            message = f"solver {self.solver!r} reached max_iter before the loss settled"
            warnings.warn(message, ConvergenceWarning, stacklevel=4)

    def _options(self) -> dict[str, Any]:
        """The parameters for the core, which chooses those that are left out."""
        given = ((name, getattr(self, name)) for name in _NAMES)
        options = {k: v for k, v in given if not (isinstance(v, str) and v == "auto")}
        if isinstance(self.hidden_layer_sizes, Integral):
            options["hidden_layer_sizes"] = [self.hidden_layer_sizes]
        if self.n_iter_no_change == np.inf:
            options["n_iter_no_change"] = 2**62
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
