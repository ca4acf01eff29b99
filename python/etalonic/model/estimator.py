"""What all scikit-learn estimators share. Each holds its fitted `Model` in `model_`."""

from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_random_state, get_tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from etalonic import _core
from etalonic._typing import FilePath, Floats, Indices
from etalonic.errors import InputError
from etalonic.jobs import checked_jobs
from etalonic.model.fitted import Model
from etalonic.model.rows import Rows
from etalonic.model.schema import Answer, make_output

_FLOATS = (np.float64, np.float32)


class ModelEstimator(BaseEstimator):
    """Set the tag `input_tags.allow_nan` in a subclass whose predictor takes missing values."""

    model_: Model

    def save(self, path: FilePath) -> None:
        """Write the fitted model to `path`, for `etalonic.load` and for C and C++."""
        check_is_fitted(self)
        self.model_.save(path)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    @property
    def _jobs(self) -> int:
        return checked_jobs(getattr(self, "n_jobs", None))

    def _training_data(self, X: Any, y: Any, **options: Any) -> tuple[Rows, NDArray[Any]]:
        """C-ordered float rows and their targets. The options are those of `validate_data`."""
        if options.get("reset", True):
            # If this fit fails, the old model must not answer with the new classes and names.
            self.__dict__.pop("model_", None)
            named = getattr(y, "columns", [getattr(y, "name", None)])
            self._target_names = [name for name in named if isinstance(name, str) and name]
        finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
        defaults = {"dtype": _FLOATS, "order": "C", "ensure_all_finite": finite}
        rows, targets = validate_data(self, X, y, **defaults | options)
        return rows, targets

    def _rows(self, X: Any) -> Rows:
        """Rows to predict. The model itself refuses missing and infinite values."""
        check_is_fitted(self)
        if _is_plain(X) and X.shape[1] == self.n_features_in_ and not self._input_names:
            return X  # type: ignore[no-any-return]
        rows: Rows = validate_data(self, X, dtype=_FLOATS, ensure_all_finite=False, reset=False)
        return rows

    @property
    def _input_names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", ()))

    def _set_model(self, core: _core.model.Model, X: Rows) -> None:
        """Keeps the model, with the names and ranges of the training rows."""
        self.model_ = Model(core.fitted_on(X, self._input_names))


class ModelClassifier(ClassifierMixin, ModelEstimator):
    classes_: NDArray[Any]

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of each row of `X`."""
        rows = self._rows(X)
        if self.model_.answer == "labels" or self.model_.core.may_be_unknown:
            return self.model_.predict(rows, n_jobs=self._jobs)
        return self.classes_.take(self.model_.class_indices(rows, n_jobs=self._jobs))

    def _scores(self, X: Any) -> Rows:
        rows = self._rows(X)
        return self.model_.scores(rows, n_jobs=self._jobs)

    def _learn_classes(self, y: NDArray[Any]) -> Indices:
        """Sets `classes_`, and gives each row's index in it."""
        if y.dtype.kind not in "biuU":
            check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        return indices

    def _weights(self, sample_weight: Any, indices: Indices) -> Floats | None:
        """Sample weights times the weights that `class_weight` gives; None if there are neither."""
        weights = sample_weights(sample_weight, len(indices))
        class_weight = getattr(self, "class_weight", None)
        if class_weight is None:
            return weights
        if isinstance(class_weight, str) and class_weight == "balanced":
            totals = np.bincount(indices, weights, minlength=len(self.classes_))
            by_class = totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, inf)
        else:
            by_class = compute_class_weight(class_weight, classes=self.classes_, y=self.classes_)
        product = by_class[indices] * (1 if weights is None else weights)
        return sample_weights(product, len(indices), "class_weight")

    def _output(
        self, answer: Answer = "probabilities", unknown_below: float = -inf
    ) -> _core.model.Output:
        names = self._target_names
        if answer == "labels":
            return make_output(answer, names if len(names) == len(self.classes_) else self.classes_)
        return make_output(answer, self.classes_, names[0] if names else "", unknown_below)


class ModelRegressor(RegressorMixin, ModelEstimator):
    def predict(self, X: Any) -> NDArray[Any]:
        """The quantity, or a column per target, for each row of `X`."""
        rows = self._rows(X)
        return self.model_.predict(rows, n_jobs=self._jobs)

    def _output(self, targets: int) -> _core.model.Output:
        names = self._target_names
        return make_output("quantities", names if len(set(names)) == targets else ())


def sample_weights(weights: Any, rows: int, name: str = "sample_weight") -> Floats | None:
    """A checked weight for each row, or None."""
    if weights is None:
        return None
    if np.isscalar(weights):
        weights = np.full(rows, weights)
    checked: Floats = check_array(
        weights, ensure_2d=False, dtype=np.float64, order="C", input_name=name
    )
    if checked.shape != (rows,):
        raise InputError(f"{name} has the shape {checked.shape}, but there are {rows} rows")
    if checked.min() < 0:
        raise InputError(f"{name} must not be negative")
    if not checked.any():
        raise InputError(f"{name} must have at least one weight above zero")
    return checked


def seed_of(random_state: Any) -> int:
    """A seed for the core from scikit-learn's `random_state`: None, a number or a generator."""
    if isinstance(random_state, int | np.integer) and random_state >= 0:
        return int(random_state) % 2**64
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**63))
    return int(check_random_state(random_state).randint(2**63, dtype=np.int64))


def _is_plain(X: Any) -> bool:
    return type(X) is np.ndarray and X.ndim == 2 and X.dtype in _FLOATS and len(X) > 0
