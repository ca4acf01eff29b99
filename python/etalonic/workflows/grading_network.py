"""The grading network: one hidden layer of logistic units, sized to the table."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from etalonic import nn
from etalonic.analysis.ranges import Ranges
from etalonic.analysis.screening import screen
from etalonic.analysis.transformers import AT_LEAST
from etalonic.model import Model, Steps
from etalonic.workflows.dataset import Dataset
from etalonic.workflows.fitting import fit_model

_ROWS_PER_UNIT = 5


@dataclass(frozen=True)
class GradingNetwork:
    """With `screened_by`, the classes by row, it sees only the ranges that screening keeps.

    With `groups`, each indicator's group, it has one hidden unit tied to each group.
    """

    ranges: Ranges
    screened_by: pd.Series | None = None
    groups: Mapping[str, str] | None = None

    def fit(self, data: Dataset) -> tuple[Model, tuple[int, ...]]:
        """The model, and the sizes of its layers."""
        steps = self._steps(data.inputs)
        # The method's 10 units for 27 indicators, scaled to other tables.
        units = min(
            round(2 * len(steps.features) ** 0.5), max(len(data.inputs) // _ROWS_PER_UNIT, 2)
        )
        connections = None
        if self.groups:
            of_feature = [self.groups[steps.inputs[f.input].name] for f in steps.features]
            connections = pd.get_dummies(of_feature).to_numpy()
            units = connections.shape[1]
        kind = nn.MLPRegressor if data.task == "quantities" else nn.MLPClassifier
        # On a laboratory's few rows, a firm penalty does better than one that is inferred.
        network = kind(
            (units,),
            "logistic",
            solver="lbfgs",
            alpha=1.0,
            n_networks=2,
            connections=connections,
            random_state=0,
            n_jobs=-1,
        )
        # A step limit is part of the recipe, and the held-out scores show what it costs.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model, fitted = fit_model(network, data, steps)
        return model, tuple(fitted.networks_[0].sizes)

    def _steps(self, inputs: pd.DataFrame) -> Steps:
        if self.screened_by is None:
            return Steps.learn(inputs)
        classes = self.screened_by.reindex(inputs.index).dropna()
        screening = screen(inputs.loc[classes.index], classes, self.ranges)
        assert screening.steps is not None
        support = screening.support(at_least=AT_LEAST)
        kept = [f for f, keep in zip(screening.steps.features, support, strict=True) if keep]
        shares = pd.DataFrame(Steps(screening.steps.inputs, kept).transform(inputs)).mean()
        used, renumbered = np.unique([feature.input for feature in kept], return_inverse=True)
        return Steps(
            [screening.steps.inputs[index] for index in used],
            [
                feature._replace(input=int(index), impute=share)
                for feature, index, share in zip(kept, renumbered, shares.fillna(0), strict=True)
            ],
        )
