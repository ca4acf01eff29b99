"""Training a model on a table, with honest scores."""

import warnings
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from etalonic._typing import FilePath, Progress
from etalonic.analysis.training_set import Audit
from etalonic.model import Model
from etalonic.workflows.dataset import Dataset, Task
from etalonic.workflows.fitting import ModelKind, Recipe, fit_model, with_numbered_classes
from etalonic.workflows.validation import Validation, validate


@dataclass(frozen=True)
class Training:
    """`estimator` is the fitted estimator behind `model`, and `table` the inputs that it saw."""

    task: Task
    reason: str
    kind: ModelKind
    targets: list[str]
    inputs: list[str]
    left_out: dict[str, str]
    notes: list[str]
    cautions: list[str]
    audit: Audit
    validation: Validation | None
    output: FilePath | None
    model: Model = field(repr=False)
    estimator: Any = field(repr=False)
    table: pd.DataFrame = field(repr=False)


def train(
    data: Dataset,
    recipe: Recipe,
    output: FilePath | None = None,
    *,
    folds: int = 5,
    ordered: bool = False,
    seed: int = 0,
    n_jobs: int = -1,
    progress: Progress | None = None,
) -> Training:
    """Cross-validate, unless `folds` is 0; then fit on every row and save to `output`."""
    kind = recipe.choose_kind(data.task)
    estimator = recipe.estimator(data.task, seed, n_jobs)
    audit = data.audit()
    validation = None
    if folds:
        validation = validate(
            kind,
            lambda part: fit_model(estimator, part)[0],
            data,
            folds=folds,
            ordered=ordered,
            drifts=bool(audit.drift),
            seed=seed,
            progress=progress,
        )
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as raised:
        model, fitted = fit_model(estimator, data)
    cautions = [str(w.message) for w in raised if issubclass(w.category, UserWarning)]
    model = with_numbered_classes(model)
    if output:
        model.save(output)
    return Training(
        task=data.task,
        reason=data.reason,
        kind=kind,
        targets=list(data.targets.columns),
        inputs=list(data.inputs.columns),
        left_out=data.left_out,
        notes=data.notes,
        cautions=list(dict.fromkeys(cautions)),
        audit=audit,
        validation=validation,
        output=output,
        model=model,
        estimator=fitted,
        table=data.inputs,
    )
