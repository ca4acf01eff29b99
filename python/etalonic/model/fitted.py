"""The fitted model: predicting, saving and loading, with NumPy alone."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from etalonic import _core
from etalonic._typing import FilePath
from etalonic.errors import InputError
from etalonic.jobs import checked_jobs
from etalonic.model.pixels import DEPTHS, stacked_tiles
from etalonic.model.rows import Rows, rows_or_columns, with_column_name
from etalonic.model.schema import Answer, Feature, Input, labels_of, make_output
from etalonic.model.steps import Steps


class Status(IntEnum):
    """How far a row's prediction can be trusted. A row gets the last of these that applies."""

    OK = 0
    OUTSIDE = 1
    """A reading is outside the training range, or is a category never seen."""
    IMPUTED = 2
    """A reading was missing, and the model made do without it."""
    UNUSABLE = 3
    """A reading is infinite, or missing and needed. The row has no prediction."""


@dataclass(frozen=True)
class Prediction:
    """For each row, the `answers` of `Model.predict`, the `scores` behind them, and a `Status`.

    An unusable row has NaN scores, and None for its class.
    """

    answers: NDArray[Any]
    scores: Rows
    status: NDArray[np.uint8]


class Model:
    """A fitted model of any kind. It never changes, and threads may share it.

    Get one from `load` or from an estimator's `model_`.
    """

    def __init__(self, core: _core.model.Model) -> None:
        self.core = core

    @property
    def kind(self) -> str:
        """The predictor: "containers", "trees", "networks" or "mixture"."""
        return self.core.kind

    @cached_property
    def steps(self) -> Steps:
        """The inputs, and the features that are made from them."""
        inputs, features = self.core.inputs(), self.core.features()
        return Steps(tuple(map(Input._make, inputs)), tuple(map(Feature._make, features)))

    @property
    def inputs(self) -> tuple[Input, ...]:
        """The columns that the model takes, in order."""
        return tuple(self.steps.inputs)

    @property
    def tiles(self) -> dict[str, Any] | None:
        """The tile encoder's settings, in a model that takes tiles of pixels instead of rows."""
        if not (found := self.core.tiles()):
            return None
        height, width, channels, depth, ignore_rotation = found
        size = {"height": height, "width": width, "channels": channels}
        return {**size, "depth": DEPTHS[depth], "ignore_rotation": ignore_rotation}

    @cached_property
    def answer(self) -> Answer:
        """The scores' meaning: "quantities", "probabilities", "memberships" or "labels"."""
        return cast(Answer, self.core.output.answer.name)

    @property
    def one_class(self) -> bool:
        """Whether the answer for a row is one class."""
        return self.answer in ("probabilities", "memberships")

    @property
    def outputs(self) -> NDArray[Any]:
        """What each score is of: a target's name, or a class label in its own type."""
        return labels_of(self.core.output)

    @property
    def target(self) -> str:
        """The name of the column that held the classes, if it had one."""
        return self.core.output.target

    @property
    def metadata(self) -> dict[str, str]:
        """Notes that travel with the model and do not change its predictions."""
        return self.core.metadata

    @_core.model.with_shortcut
    def predict(self, X: Any, *, n_jobs: int | None = None) -> NDArray[Any]:
        """The quantity, class or 0/1 labels of each row, on `n_jobs` threads (-1: every core).

        `X` is a two-dimensional array, or a DataFrame or dict whose columns are matched by name.
        With `tiles` it has the shape (tiles, height, width[, channels]) instead.
        A model that can answer "unknown" gives objects, with None for it. A row that the model
        cannot use raises InputError; `assess` marks it instead.
        """
        one_class = self.one_class
        scores, classes, _ = self._run(X, n_jobs, scores=not one_class, classes=one_class)
        return self._answers.take(classes) if one_class else self._read(scores)

    def scores(self, X: Any, *, n_jobs: int | None = None) -> Rows:
        """A column of quantities, probabilities or memberships for each of `outputs`.

        `X` and `n_jobs` are as in `predict`.
        """
        return self._run(X, n_jobs, scores=True)[0]

    def class_indices(self, X: Any, *, n_jobs: int | None = None) -> NDArray[np.int32]:
        """Each row's class as an index into `outputs`, or -1 for unknown.

        `X` and `n_jobs` are as in `predict`.
        """
        return self._run(X, n_jobs, classes=True)[1]

    def assess(self, X: Any, *, n_jobs: int | None = None) -> Prediction:
        """Answers, scores and the status of each row. `X` and `n_jobs` are as in `predict`."""
        scores, classes, status = self._run(X, n_jobs, True, self.one_class, True)
        if not self.one_class:
            return Prediction(self._read(scores), scores, status)
        labels = self._labels_or_none() if (classes < 0).any() else self._answers
        return Prediction(labels.take(classes), scores, status)

    def choose(self, scores: Any) -> Any:
        """The class that one row of `scores`, such as a mean, stands for; None for unknown."""
        return self._labels_or_none()[self.core.choose(np.asarray(scores, np.float64))]

    def save(self, path: FilePath) -> None:
        """Write the model file. An old file at `path` is replaced whole or not at all."""
        self.core.save(path)

    def to_json(self) -> bytes:
        """The content of the model file, for a database or a message."""
        return self.core.to_json()

    @staticmethod
    def from_json(content: bytes | str) -> "Model":
        """The model whose file has this `content`. It is checked as `load` checks a file."""
        return Model(_core.model.Model.from_json(content))

    def with_steps(self, steps: Steps) -> "Model":
        """A model that takes the inputs of `steps`. This one was fitted on their features."""
        if self.steps.features:
            raise InputError("this model already has input steps")
        return Model(self.core.with_inputs(steps.inputs, steps.features))

    def with_tiles(
        self, settings: Mapping[str, Any], familiar: tuple[Any, Any, Any] | None = None
    ) -> "Model":
        """A model that takes tiles. This one was fitted on a `TileEncoder` with these `settings`.

        `familiar` is the centres and scales of each class's features, and a radius per class.
        A tile whose root-mean-square deviation from its class is above the radius is unknown.
        """
        centres, scales, radii = familiar or (np.empty((0, 0)), np.empty((0, 0)), ())
        encoder = _core.images.TileEncoder(**settings)
        return Model(self.core.with_tiles(encoder, centres, scales, list(radii)))

    def with_outputs(
        self,
        names: Iterable[Any] | None = None,
        *,
        target: str | None = None,
        unknown_below: float | None = None,
    ) -> "Model":
        """A model with other `names` for its outputs, or another `target` name.

        With `unknown_below`, a row whose best class scores less than that is unknown.
        """
        output = make_output(
            self.answer,
            self.outputs if names is None else names,
            self.target if target is None else target,
            self.core.output.unknown_below if unknown_below is None else unknown_below,
        )
        return Model(self.core.with_output(output))

    def with_metadata(self, notes: Mapping[str, str]) -> "Model":
        """A model with these `notes` added to its metadata."""
        return Model(self.core.with_metadata({**self.metadata, **notes}))

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_json, (self.to_json(),)

    def __repr__(self) -> str:
        return f"<Model: {self.kind}, {len(self.inputs)} inputs, {len(self.outputs)} {self.answer}>"

    @cached_property
    def _answers(self) -> NDArray[Any]:
        """The answer for each class index. The shortcut in `predict` reads it too."""
        return self._labels_or_none() if self.core.may_be_unknown else self.outputs

    def _labels_or_none(self) -> NDArray[Any]:
        return np.array([*self.outputs.tolist(), None], dtype=object)

    def _read(self, scores: Rows) -> NDArray[Any]:
        if self.answer == "labels":
            return (scores > 0.5).astype(np.int64)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def _run(
        self,
        X: Any,
        n_jobs: int | None,
        scores: bool = False,
        classes: bool = False,
        status: bool = False,
    ) -> tuple[Rows, NDArray[np.int32], NDArray[np.uint8]]:
        wanted, jobs = (scores, classes, status), checked_jobs(n_jobs)
        if settings := self.tiles:
            return self.core.predict_tiles(stacked_tiles(X, settings), wanted, jobs)
        numbers = rows_or_columns(X, self.steps.inputs)
        try:
            if isinstance(numbers, list):
                return self.core.predict_columns(numbers, wanted, jobs)
            return self.core.predict(numbers, wanted, jobs)
        except InputError as error:
            raise with_column_name(error, self.steps.inputs) from None


def load(path: FilePath) -> Model:
    """Read the model file at `path`. A damaged, foreign or newer file raises InputError."""
    return Model(_core.model.Model.load(path))
