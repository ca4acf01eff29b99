"""The weights at one place in a hierarchy: measured, or judged by one expert or a group."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from etalonic import _core
from etalonic._typing import Floats
from etalonic.ahp.assessment import Assessment, assess
from etalonic.ahp.study import Measurement, Study, has_answers, placing
from etalonic.ahp.weights import Weights
from etalonic.errors import InputError


@dataclass(frozen=True, eq=False)
class Comparison(Weights):
    """The items under one criterion.

    Attributes
    ----------
    weights
        They sum to 1.
    items
        Sub-criteria or alternatives.
    measurement
        The values behind the weights, if they were measured.
    assessment
        Otherwise the judgments behind them; a group's are its geometric mean.
    experts
        In a group, the assessment of each expert who answered this matrix.
    consensus
        From 0 to 1, if at least two did.
    """

    items: tuple[str, ...]
    measurement: Measurement | None = None
    assessment: Assessment | None = None
    experts: Mapping[str, Assessment] = field(default_factory=dict)
    consensus: float | None = None


def compare(study: Study, name: str) -> Comparison:
    items = study.matrices[name]
    if measurement := study.measured.get(name):
        with placing(name):
            return Comparison(_measured_weights(measurement, items), items, measurement)

    def assessed(judgments: Floats, expert: str = "") -> Assessment:
        with placing(name, expert):
            return assess(judgments, items, random_index=study.random_index, method=study.method)

    answers = {expert: study.judgments(expert, name) for expert in study.experts}
    answers = {expert: cells for expert, cells in answers.items() if has_answers(cells)}
    if len(items) == 1:
        return Comparison(np.ones(1), items)
    if not answers:
        raise InputError(f"matrix {name!r} has neither judgments nor measured values")
    experts = {expert.name: assessed(cells, expert.name) for expert, cells in answers.items()}
    if len(experts) == 1:
        (only,) = experts.values()
        return Comparison(only.weights, items, None, only, experts if study.experts[1:] else {})
    votes = np.array([expert.weight for expert in answers], float)
    group = assessed(_core.ahp.aggregate(np.concatenate([*answers.values()]), votes))
    consensus = _core.ahp.consensus(np.array([own.weights for own in experts.values()]), votes)
    return Comparison(group.weights, items, None, group, experts, consensus)


def _measured_weights(measurement: Measurement, items: tuple[str, ...]) -> Floats:
    values = np.asarray(measurement.values, float)
    try:
        return _core.ahp.measured_weights(values, measurement.higher_is_better)
    except InputError as error:
        value = values[error.item]
        given = "is missing" if np.isnan(value) else f"is {value:g}"
        raise InputError(f"{items[error.item or 0]} {given}, but {error.reason}") from None
