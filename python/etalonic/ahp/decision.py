"""A whole study's result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from etalonic._typing import Floats
from etalonic.ahp.comparison import Comparison, compare
from etalonic.ahp.hierarchy import leaders, leaves, overall_weights, total_weights
from etalonic.ahp.stability import (
    Reversal,
    Sensitivity,
    plausible_totals,
    reversals,
    sensitivities,
)
from etalonic.ahp.study import Study
from etalonic.ahp.weights import Weights


@dataclass(frozen=True, eq=False)
class Decision(Weights):
    """The weights of the alternatives or, in a study without any, of the lowest criteria.

    Attributes
    ----------
    weights
        In the study's order. They sum to 1.
    items
        Their names.
    best
        The item with the greatest weight; several if they tie.
    lower
        The lower end of each weight's 95% interval.
    upper
        The upper end.
    possibilities
        Each weight over the greatest.
    probabilities
        The chance that each is best, given the errors that the judgments show.
    consistent
        Every matrix of every expert has a consistency ratio of at most 0.1.
    criteria
        Every criterion's share of the goal, at any depth.
    comparisons
        Every matrix by its name.
    sensitivity
        How far each criterion's weight must move to change the winner.
    reversals
        Losing alternatives whose removal changes the winner.
    mode
        How the levels were joined.
    method
        How each matrix was weighed.
    random_index
        The table asked for; each assessment names the one that it used.
    study
        What was decided.
    """

    items: tuple[str, ...]
    best: tuple[str, ...]
    lower: Floats
    upper: Floats
    possibilities: Floats
    probabilities: Floats
    consistent: bool
    criteria: Mapping[str, float]
    comparisons: Mapping[str, Comparison]
    sensitivity: tuple[Sensitivity, ...]
    reversals: tuple[Reversal, ...]
    mode: str
    method: str
    random_index: str
    study: Study = field(repr=False)

    def to_frame(self) -> Any:
        """A pandas DataFrame of the items' weights, intervals, possibilities and probabilities."""
        return (
            self.to_series()
            .to_frame()
            .assign(
                lower=self.lower,
                upper=self.upper,
                possibility=self.possibilities,
                probability=self.probabilities,
            )
        )


def decide(study: Study) -> Decision:
    """Weigh a study's alternatives and test how firmly the best one wins.

    Parameters
    ----------
    study
        Built in code or read by `io.read_study`. Every matrix needs measured values, or judgments
        that connect all its items.
    """
    comparisons = {name: compare(study, name) for name in study.matrices}

    def local(name: str) -> Floats:
        return comparisons[name].weights[None]

    items = tuple(study.alternatives) or tuple(leaves(study))
    (weights,) = total_weights(study, local)
    draws = plausible_totals(study, comparisons)
    lower, upper = np.quantile(draws, (0.025, 0.975), axis=0)
    wins = leaders(draws)
    assessments = (a for c in comparisons.values() for a in (c.assessment, *c.experts.values()))
    shares = overall_weights(study, local)
    choosing = len(study.alternatives) > 1
    return Decision(
        weights=weights,
        items=items,
        best=tuple(items[i] for i in np.flatnonzero(leaders(weights))),
        lower=lower,
        upper=upper,
        possibilities=weights / weights.max(),
        probabilities=(wins / wins.sum(1, keepdims=True)).mean(0),
        consistent=all(a.consistent for a in assessments if a),
        criteria={name: share.item() for name, share in shares.items() if name != study.top},
        comparisons=comparisons,
        sensitivity=(*sensitivities(study, comparisons, int(weights.argmax())),)
        if choosing
        else (),
        reversals=(*reversals(study, comparisons, weights),) if choosing else (),
        mode=study.mode,
        method=study.method,
        random_index=study.random_index,
        study=study,
    )
