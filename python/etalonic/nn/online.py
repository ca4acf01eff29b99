"""A regressor that learns from a stream, one sample at a time."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, fields
from math import nan
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from etalonic import _core
from etalonic._typing import FilePath, Floats
from etalonic.errors import InputError
from etalonic.model import Input, Model, Steps, load
from etalonic.model.estimator import ModelRegressor, seed_of
from etalonic.model.rows import as_rows, category_of, cells_of, column_keys, is_table


@dataclass(eq=False, repr=False)
class OnlineRegressor(ModelRegressor):
    """A soft sensor for one quantity that drifts. It needs no scaling and no tuning.

    `track`, `update` and `partial_fit` go on with one stream; `fit` starts a new one. In the first
    three, NaN in `y` means that no result came. A row with a missing or infinite reading is never
    learned from, and is predicted as NaN. Until the first result the prediction is 0.

    Parameters
    ----------
    law : "pid", "kalman", "speed_gradient" or "descent"
    hidden_layer_sizes : sequence of int, optional
        One network with these tanh layers; empty for a linear model. By default a linear model
        and two small networks run side by side, each trusted by its recent errors.
    learning_rate, drift, integral_gain, derivative_gain : float, optional
        Fix the rate of descent and speed gradient, the process noise of Kalman and PID, and the
        gains of the sum and the difference of steps. Those not given tune themselves.
    smoothing : float
        The width, in rows, of a causal spline through the results. 0 takes them as they are.
    delay : int
        The result in a row describes the inputs this many rows earlier.
    held : bool
        A result equal to the last one is a repeat, and is not learned again.
    lags, past_results : int
        Also see this many earlier rows of the inputs, and of the latest known result.
    start : Model, optional
        Trained perceptrons to start from, such as `MLPRegressor().fit(X, y).model_`.
    random_state : int, optional
        Fixes the first weights.
    """

    law: Literal["pid", "kalman", "speed_gradient", "descent"] = "pid"
    _: KW_ONLY
    hidden_layer_sizes: Sequence[int] | int | None = None
    learning_rate: float | None = None
    drift: float | None = None
    integral_gain: float | None = None
    derivative_gain: float | None = None
    smoothing: float = 0.0
    delay: int = 0
    held: bool = False
    lags: int = 0
    past_results: int = 0
    start: Model | None = None
    random_state: Any = None

    @classmethod
    def resume(cls, saved: Model | FilePath) -> Self:
        """Go on exactly where the learner in this file or model stopped."""
        learner = _core.online.Learner.resume(
            (saved if isinstance(saved, Model) else load(saved)).core
        )
        options = learner.describe()[2]
        regressor = cls(random_state=options["seed"])
        regressor.set_params(**{name: options[name] for name in _OPTIONS if name in options})
        regressor._adopt(learner)
        return regressor

    def track(self, X: Any, y: Any) -> Floats:
        """Each row's prediction, made before learning from its result in `y`."""
        if not self.__sklearn_is_fitted__():
            self._begin(_inputs_of(X), y)
        rows = as_rows(X, self._inputs)
        for column, codes in zip(self._inputs, rows.T, strict=True):
            if column.categories and (codes < 0).any():
                message = f"{column.name} has a new category, which the learner cannot tell apart"
                warnings.warn(f"{message}; declare all with a categorical dtype", stacklevel=2)
        return self._learner.track(rows, _results(y))[0]

    def update(self, x: Any, y: float | None = None) -> float:
        """`track` for one sample: a sequence or a dict of readings `x`, and its result, if any."""
        result = nan if y is None else y
        if type(x) is np.ndarray and x.dtype == np.float64 and hasattr(self, "_learner"):
            return self._learner.update(x, result)
        row = {name: [value] for name, value in x.items()} if hasattr(x, "items") else [x]
        return float(self.track(row, [result])[0])

    def partial_fit(self, X: Any, y: Any) -> Self:
        """`track`, without the predictions."""
        if not is_table(X):
            first = not self.__sklearn_is_fitted__()
            X = validate_data(self, X, ensure_all_finite=False, reset=first)
        self.track(X, y)
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Forget the stream so far, and learn from these rows in order. None may have gaps."""
        rows, results = self._training_data(X, y, y_numeric=True)
        self._begin([Input(name) for name in self._input_names or [""] * rows.shape[1]], y)
        self.track(X if is_table(X) else rows, results)
        return self

    def predict(self, X: Any) -> Floats:
        """Predictions of the networks as they are now. Unlike `track`, it changes nothing."""
        check_is_fitted(self)
        networks = Model(self._learner.networks())
        return networks.predict(X if is_table(X) and self._input_names else self._rows(X))

    @property
    def model_(self) -> Model:  # type: ignore[override]
        """A snapshot of the networks, with all that `resume` needs."""
        check_is_fitted(self)
        return Model(self._learner.model())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_learner")

    def _begin(self, inputs: Sequence[Input], y: Any) -> None:
        options = {name: getattr(self, name) for name in _OPTIONS}
        options |= {"seed": seed_of(self.random_state), "first_guess": 0.0}
        if isinstance(self.hidden_layer_sizes, Integral):
            options["hidden_layer_sizes"] = [self.hidden_layer_sizes]
        if self.start is None:
            name = getattr(y, "name", None)
            columns = [(column.name, column.categories) for column in inputs]
            learner = _core.online.Learner(columns, name if isinstance(name, str) else "", options)
        elif not isinstance(self.start, Model):
            raise InputError("start must be a Model, from `load` or an estimator's `model_`")
        elif self.lags or self.past_results:
            raise InputError("lags and past_results are set by the model in start")
        else:
            learner = _core.online.Learner(self.start.core, options)
        self._adopt(learner)

    def _adopt(self, learner: _core.online.Learner) -> None:
        self._learner = learner
        self._inputs = [Input(name, tuple(known)) for name, known in learner.describe()[0]]
        self.n_features_in_ = len(self._inputs)
        if self._inputs[0].name:
            self.feature_names_in_ = np.array([column.name for column in self._inputs], object)


_OPTIONS = [f.name for f in fields(OnlineRegressor) if f.name not in ("start", "random_state")]


def _inputs_of(X: Any) -> Sequence[Input]:
    if is_table(X):
        # The first piece of a stream may lack some of the categories that its dtype declares.
        declared = [getattr(X[key], "cat", None) for key in column_keys(X)]
        return [
            column
            if cat is None
            else Input(column.name, tuple(sorted(map(category_of, cat.categories))))
            for column, cat in zip(Steps.learn(X, impute=False).inputs, declared, strict=True)
        ]
    if np.ndim(X) != 2:
        raise InputError(f"X must have two dimensions, not {np.ndim(X)}")
    return [Input()] * np.shape(X)[1]


def _results(y: Any) -> Floats:
    if type(y) is np.ndarray and y.ndim == 1 and y.dtype == np.float64:
        return y
    return np.asarray(cells_of(y if np.ndim(y) == 1 else column_or_1d(y, warn=True)), np.float64)
