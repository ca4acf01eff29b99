"""What it would take to change the winner: errors of judgment, other weights, fewer rivals."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from etalonic import _core
from etalonic._typing import Floats, Indices
from etalonic.ahp.comparison import Comparison
from etalonic.ahp.hierarchy import leaders, overall_weights, total_weights
from etalonic.ahp.study import Study

DRAWS = 10_000


@dataclass(frozen=True)
class Sensitivity:
    """How far one criterion's weight must move, its siblings keeping their proportions.

    Attributes
    ----------
    criterion
        Its name.
    weight
        Its weight among its siblings.
    threshold
        The nearest weight past which another alternative wins, or None if none does.
    winner
        That alternative.
    """

    criterion: str
    weight: float
    threshold: float | None
    winner: str | None


@dataclass(frozen=True)
class Reversal:
    """A losing alternative whose mere presence decides the winner.

    Attributes
    ----------
    removed
        The losing alternative.
    winner
        The one that wins without it.
    """

    removed: str
    winner: str


def plausible_totals(study: Study, comparisons: Mapping[str, Comparison]) -> Floats:
    """Total weights under random errors of the size that each matrix shows."""
    random = np.random.default_rng(0)

    def draw(name: str) -> Floats:
        weights, assessment = comparisons[name].weights, comparisons[name].assessment
        if assessment is None:
            return weights[None]
        # A constant added to all logarithms changes no weight, and makes the covariance definite.
        factor = np.linalg.cholesky(assessment.log_covariance + 1 / len(weights))
        errors = random.standard_normal((DRAWS, len(weights))) @ factor.T
        if freedom := assessment.redundancy:
            errors /= np.sqrt(random.chisquare(freedom, (DRAWS, 1)) / freedom)
        errors -= errors.max(1, keepdims=True)
        drawn = weights * np.exp(np.maximum(errors, -300))  # Student's tails could underflow
        return np.asarray(drawn / drawn.sum(1, keepdims=True))

    return total_weights(study, draw)


def sensitivities(
    study: Study, comparisons: Mapping[str, Comparison], best: int
) -> Iterator[Sensitivity]:
    """In every mode the scores are linear in a criterion's weight, so crossings are exact."""
    scores: dict[str, Floats] = {}
    for name, comparison in reversed([*comparisons.items()]):
        if study.compares_criteria(name):
            scores[name] = comparison.weights @ np.array([scores[i] for i in comparison.items])
        else:
            scores[name] = _core.ahp.scores(comparison.weights[None], study.mode)[0]
    lead = np.maximum(scores[study.top][best] - scores[study.top], 0)
    overall = overall_weights(study, lambda name: comparisons[name].weights[None])
    for name, comparison in comparisons.items():
        if not study.compares_criteria(name) or len(comparison.items) == 1:
            continue
        parts = np.array([scores[item] for item in comparison.items])
        for position, item in enumerate(comparison.items):
            weight = float(comparison.weights[position])
            others = np.delete(comparison.weights, position)
            slope = parts[position] - others @ np.delete(parts, position, 0) / others.sum()
            gain = slope - slope[best]
            rivals = np.flatnonzero(np.abs(gain) > 1e-12)
            with np.errstate(all="ignore"):  # a criterion deep down may weigh nothing at all
                moves = lead[rivals] / (overall[name] * gain[rivals])
            possible = np.flatnonzero((weight + moves > 1e-9) & (weight + moves < 1 - 1e-9))
            if possible.size:
                nearest = possible[np.abs(moves[possible]).argmin()]
                rival = study.alternatives[rivals[nearest]]
                yield Sensitivity(item, weight, weight + float(moves[nearest]), rival)
            else:
                yield Sensitivity(item, weight, None, None)


def reversals(
    study: Study, comparisons: Mapping[str, Comparison], totals: Floats
) -> Iterator[Reversal]:
    winners = leaders(totals)
    losers = np.flatnonzero(winners == 0)
    if len(totals) < 3 or not losers.size:
        return
    kept = np.array([np.delete(np.arange(len(totals)), loser) for loser in losers])
    remaining = total_weights(study, partial(_weights_among, study, comparisons, kept))
    for loser, rivals, leading in zip(losers.tolist(), kept, leaders(remaining), strict=True):
        if not leading @ winners[rivals]:
            yield Reversal(study.alternatives[loser], study.alternatives[rivals[leading.argmax()]])


def _weights_among(
    study: Study, comparisons: Mapping[str, Comparison], kept: Indices, name: str
) -> Floats:
    """A matrix's weights if only the alternatives in a row of `kept` had been compared."""
    comparison = comparisons[name]
    if study.compares_criteria(name):
        return comparison.weights[None]
    if comparison.assessment is None:
        return comparison.weights[kept]
    cells, options = comparison.assessment.completed, (study.method, study.random_index)
    return np.array([_core.ahp.priorities(cells[np.ix_(row, row)], *options)[0] for row in kept])
