"""Cross-validation, beside a trivial and a linear baseline."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etalonic._typing import Progress
from etalonic.model import Model, Steps
from etalonic.workflows.dataset import Dataset, Task
from etalonic.workflows.folds import Folds, make_folds
from etalonic.workflows.scores import Confusion, confusion, measure

Predictor: TypeAlias = Callable[[Dataset, pd.DataFrame], NDArray[Any]]
"""Learns from a training set and answers for other inputs."""

_LINEAR_CELLS = 2_000_000  # a linear fit gains next to nothing from more


@dataclass(frozen=True)
class Score:
    model: str
    folds: str
    target: str
    measures: dict[str, float]


@dataclass(frozen=True)
class Validation:
    """Scores of predictions that were each made without the row's own fold.

    Attributes
    ----------
    scores
        The model's come first, then the baselines'; then the same in blocks, for drift.
    predicted
        The model's held-out prediction for each row.
    """

    task: Task
    scores: list[Score]
    confusion: Confusion | None
    truth: pd.DataFrame = field(repr=False)
    predicted: NDArray[Any] = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"model": s.model, "folds": s.folds, "target": s.target, **s.measures}
            for s in self.scores
        )


def validate(
    name: str,
    fit: Callable[[Dataset], Model],
    data: Dataset,
    *,
    folds: int = 5,
    ordered: bool = False,
    drifts: bool = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Validation:
    """Everything that `fit` learns, it learns anew in each fold. `drifts` adds scores in blocks."""
    schemes = [make_folds(data, folds, ordered, seed)]
    if drifts and not ordered:
        schemes.append(make_folds(data, folds, ordered=True))
    total, done = sum(scheme.of_row.max() + 1 for scheme in schemes), 0

    def ours(training: Dataset, inputs: pd.DataFrame) -> NDArray[Any]:
        nonlocal done
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # the scores tell
            answers = fit(training).predict(inputs)
        done += 1
        if progress:
            progress(done / total)
        return answers

    trivial = "the mean" if data.task == "quantities" else "the commonest"
    predictors: dict[str, Predictor] = {name: ours, "linear": _linear, trivial: _trivial}
    runs = [
        (label, scheme.name, held_out(predictor, data, scheme))
        for scheme in schemes
        for label, predictor in predictors.items()
    ]

    def scores() -> Iterator[Score]:
        for label, scheme, answers in runs:
            measured = measure(data.task, data.targets.columns, data.answers, answers)
            yield from (Score(label, scheme, *item) for item in measured.items())

    predicted = runs[0][2]
    matrix = confusion(data.answers, predicted) if data.task == "classes" else None
    return Validation(data.task, list(scores()), matrix, data.targets, predicted)


def held_out(predictor: Predictor, data: Dataset, folds: Folds) -> NDArray[Any]:
    answers = np.empty_like(data.answers)
    for fold in range(folds.of_row.max() + 1):
        held = folds.of_row == fold
        training = data.take(~held)
        nothing_to_learn = (training.answers == training.answers[0]).all()
        answers[held] = (_trivial if nothing_to_learn else predictor)(training, data.inputs[held])
    return answers


def _trivial(training: Dataset, inputs: pd.DataFrame) -> NDArray[Any]:
    targets = training.targets
    return np.asarray(targets.mean() if training.task == "quantities" else targets.mode().iloc[0])


def _linear(training: Dataset, inputs: pd.DataFrame) -> NDArray[Any]:
    """Ridge regression with its penalty chosen by leaving one out, or logistic regression."""
    steps = Steps.learn(training.inputs)
    X, y = steps.transform(training.inputs), training.answers
    if (most := max(_LINEAR_CELLS // X.shape[1], 10 * X.shape[1])) < len(y):
        chosen = np.random.default_rng(0).choice(len(y), most, replace=False)
        if training.task == "classes":  # with a row of every class
            chosen = np.union1d(chosen, np.flatnonzero(~pd.Series(y).duplicated()))
        X, y = X[chosen], y[chosen]
    by_class = training.task == "classes"
    linear = LogisticRegression(max_iter=300) if by_class else RidgeCV(np.logspace(-4, 4, 17))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = make_pipeline(StandardScaler(), linear).fit(X, y)
    answers: NDArray[Any] = fitted.predict(steps.transform(inputs))
    return answers > 0.5 if training.task == "labels" else answers
