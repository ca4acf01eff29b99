"""From a training set to a `Model` that takes the table's own columns."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from etalonic import fuzzy, iei, nn
from etalonic.errors import InputError
from etalonic.model import Model, Steps
from etalonic.workflows.dataset import Dataset, Task

ModelKind: TypeAlias = Literal["network", "forest", "tree", "containers", "fuzzy"]

_KINDS: dict[Task, tuple[ModelKind, ...]] = {  # the default comes first
    "quantities": ("network", "fuzzy"),
    "classes": ("forest", "network", "tree", "containers"),
    "labels": ("network",),
}


@dataclass(frozen=True)
class Recipe:
    """A kind of model and its size. What is None is left to the task and to the estimator."""

    kind: ModelKind | None = None
    hidden: tuple[int, ...] | None = None
    trees: int | None = None
    rules: int | None = None

    def choose_kind(self, task: Task) -> ModelKind:
        sizes: dict[ModelKind, object] = {
            "network": self.hidden,
            "forest": self.trees,
            "fuzzy": self.rules,
        }
        sized = [kind for kind, size in sizes.items() if size is not None]
        kind = self.kind or (*sized, *_KINDS[task])[0]
        if set(sized) - {kind}:
            raise InputError(
                "--hidden sizes only a network, --trees a forest, --rules a fuzzy model"
            )
        if kind not in _KINDS[task]:
            raise InputError(
                f"--model {kind} does not predict {task}; "
                f"choose {' or '.join(_KINDS[task])}, or another --task"
            )
        return kind

    def estimator(self, task: Task, seed: int, n_jobs: int) -> Any:
        estimator: Any
        match self.choose_kind(task):
            case "network":
                estimator = nn.MLPRegressor() if task == "quantities" else nn.MLPClassifier()
            case "forest":
                estimator = iei.ContainerForestClassifier()
            case "tree":
                estimator = iei.ContainerTreeClassifier()
            case "containers":
                estimator = iei.ContainerClassifier()
            case "fuzzy":
                estimator = fuzzy.NeuroFuzzyRegressor()
        wishes = {
            "hidden_layer_sizes": self.hidden,
            "n_estimators": self.trees,
            "n_rules": self.rules,
            "random_state": seed,
            "n_jobs": n_jobs,
        }
        known = estimator.get_params()
        return estimator.set_params(
            **{k: v for k, v in wishes.items() if k in known and v is not None}
        )


def fit_model(estimator: Any, data: Dataset, steps: Steps | None = None) -> tuple[Model, Any]:
    """Fit a copy of one of our estimators. The model handles text and empty cells itself.

    The fitted copy comes too; it takes `model.steps.transform(table)`.
    """
    steps = steps or Steps.learn(data.inputs, impute=not get_tags(estimator).input_tags.allow_nan)
    answers = data.answers.astype(np.int8) if data.task == "labels" else data.answers
    fitted = clone(estimator).fit(steps.transform(data.inputs), answers)
    model: Model = fitted.model_.with_steps(steps)
    if data.task == "classes":
        return model.with_outputs(target=data.targets.columns[0]), fitted
    return model.with_outputs(data.targets.columns), fitted


def with_numbered_classes(model: Model) -> Model:
    """Classes are learned as text; if all are whole numbers, the saved model gives numbers."""
    if model.one_class and all(map(_is_integer, model.outputs)):
        return model.with_outputs(map(int, model.outputs))
    return model


def _is_integer(label: str) -> bool:
    return label.removeprefix("-").isdecimal() and len(label) < 18 and str(int(label)) == label
