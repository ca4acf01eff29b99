"""Cutting and screening as scikit-learn steps, so that each fold does its own."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from etalonic._typing import Flags
from etalonic.analysis.correlation import correlate
from etalonic.analysis.ranges import Ranges, cut
from etalonic.analysis.screening import SIGNIFICANCE, STRONG, Screening, class_codes
from etalonic.errors import InputError

AT_LEAST = 5
_NUMBERS: dict[str, Any] = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


class _Step(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _input_names(self, given: Any = None) -> list[str]:
        return list(OneToOneFeatureMixin.get_feature_names_out(self, given))


@dataclass(eq=False, repr=False)
class RangeEncoder(TransformerMixin, _Step):
    """Cuts numeric indicators into named ranges, each a 0/1 feature. NaN stays NaN.

    Parameters
    ----------
    ranges : dict or None
        As in `screen`. Other indicators are cut where the commonest class of `y` changes, or at
        their quartiles if `y` is absent or does not hold classes.

    Attributes
    ----------
    steps_ : Steps
        The ranges as input steps, for `Model.with_steps`.
    """

    ranges: Ranges | None = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose the ranges of the indicators `X`, given the classes `y`."""
        codes = None
        if y is None:
            X = validate_data(self, X, **_NUMBERS)
        else:
            X, y = validate_data(self, X, y, **_NUMBERS)
            if y.dtype.kind != "f" or (y == y.round()).all():
                codes = pd.factorize(y)[0]
        self.steps_ = cut(pd.DataFrame(X, columns=self._input_names()), codes, self.ranges)
        return self

    def transform(self, X: Any) -> NDArray[Any]:
        """For each row of `X` and each range, whether the reading lies in it."""
        check_is_fitted(self)
        return self.steps_.transform(validate_data(self, X, reset=False, **_NUMBERS))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Names such as "gluten 32-33". `input_features` names the indicators of an array."""
        names = self._input_names(input_features)
        labels = [
            names[feature.input] + feature.name.removeprefix(self.steps_.inputs[feature.input].name)
            for feature in self.steps_.features
        ]
        return np.array(labels, object)


@dataclass(eq=False, repr=False)
class InformativeSelector(SelectorMixin, _Step):
    """Keeps the features that are informative for some class. It warns if there are none.

    Parameters
    ----------
    threshold : float
        |r| with a class's 0/1 indicator must be above this.
    significance : float
        And its p-value below this.
    at_least : int
        Each class keeps this many of its strongest features in any case.

    Attributes
    ----------
    screening_ : Screening
        Every correlation.
    """

    threshold: float = STRONG
    significance: float = SIGNIFICANCE
    at_least: int = AT_LEAST

    def fit(self, X: Any, y: Any) -> Self:
        """Correlate the features `X` with the classes `y`."""
        if not (0 <= self.threshold <= 1 and 0 <= self.significance <= 1 and self.at_least >= 0):
            raise InputError("threshold and significance run from 0 to 1, and at_least from 0")
        X, y = validate_data(self, X, y, **_NUMBERS)
        check_classification_targets(y)
        codes, classes = class_codes(y, len(X))
        self.screening_ = Screening(self._input_names(), classes, *correlate(X, codes))
        if not self.screening_.support(self.threshold, self.significance).any():
            message = f"no feature reaches |r| > {self.threshold} with p < {self.significance}"
            warnings.warn(
                f"{message}; each class keeps its {self.at_least} strongest", stacklevel=2
            )
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.screening_.support(self.threshold, self.significance, self.at_least)
