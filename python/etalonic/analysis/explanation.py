"""Looking inside a model: probes, curves, sensitivities and each factor's share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from etalonic._typing import Floats
from etalonic.analysis.regression import regress
from etalonic.analysis.variation import Factor, Response, factors_of
from etalonic.errors import InputError
from etalonic.model import Model

_ROWS_FITTED = 20_000


@dataclass(frozen=True)
class Curve:
    """The outputs, a column for each, as one factor takes `values` and the others stay put."""

    factor: str
    values: list[float] | list[str]
    responses: Floats


@dataclass(frozen=True)
class Explanation:
    """How a model's outputs depend on its inputs. Matrices are factors by outputs.

    Attributes
    ----------
    outputs
        The targets, or the classes whose probabilities or memberships are explained.
    base
        The situation around which the factors are varied.
    at_base
        Each output in that situation.
    probes
        The output's change when one factor goes to the top of its range, from a start with every
        factor at the bottom; NaN for a factor of categories.
    sensitivities
        The output's change per unit of the factor at the base; NaN likewise.
    swings
        The distance from the curve's lowest point to its highest.
    falls
        How far the additive fit's R² falls, in percentage points, without the factor.
    additive_r_squared
        How much of each output's variance over the rows the curves explain together. The rest is
        interaction. NaN, like the falls, if there are too few rows.
    collinear
        Factors whose curves stand in for each other over the rows, so that their falls understate
        them.
    """

    factors: list[str]
    outputs: list[str]
    base: dict[str, float | str]
    at_base: Floats
    curves: list[Curve]
    probes: Floats
    sensitivities: Floats
    swings: Floats
    falls: Floats
    additive_r_squared: Floats
    collinear: list[str]

    def to_frame(self) -> pd.DataFrame:
        """A row for each output and factor, with each output's most significant factor first."""
        measures = {
            "fall": self.falls,
            "swing": self.swings,
            "sensitivity": self.sensitivities,
            "probe": self.probes,
        }
        frames = (
            pd.DataFrame(
                {"output": output, "factor": self.factors, "base": list(self.base.values())}
                | {name: matrix[:, k] for name, matrix in measures.items()}
            ).sort_values(["fall", "swing"], ascending=False)
            for k, output in enumerate(self.outputs)
        )
        return pd.concat(frames, ignore_index=True)


def explain(model: Any, X: Any, base: Mapping[str, float | str] | None = None) -> Explanation:
    """Vary one factor at a time around a base situation.

    Parameters
    ----------
    model
        A `Model` of tables, or one of our fitted estimators.
    X
        Rows like those the model will meet, in any form that `Model.predict` takes.
    base
        Values for some factors, by name. The others stay at their median or, for categories, at the
        commonest. Unnamed inputs are x0, x1 and so on.
    """
    model = getattr(model, "model_", model)
    if not isinstance(model, Model) or model.tiles:
        raise InputError("only a fitted etalonic model of tables can be explained")
    rows = np.asarray(model.steps.encode(X), np.float64)
    factors = factors_of(model.inputs, rows, base or {})
    respond = Response(model, factors)
    curves = [respond.along(k, factor.grid) for k, factor in enumerate(factors)]
    falls, r_squared, collinear = _additive_fit(factors, curves, rows, respond)
    return Explanation(
        factors=[factor.name for factor in factors],
        outputs=list(map(str, model.outputs)),
        base={factor.name: factor.shown(factor.base) for factor in factors},
        at_base=respond.along(0, [factors[0].base])[0],
        curves=[
            Curve(factor.name, list(map(factor.shown, factor.grid)), curve)
            for factor, curve in zip(factors, curves, strict=True)
        ],
        probes=respond.probes(),
        sensitivities=np.array([respond.slope(k) for k in range(len(factors))]),
        swings=np.array([np.ptp(curve, axis=0) for curve in curves]),
        falls=falls,
        additive_r_squared=r_squared,
        collinear=collinear,
    )


def _additive_fit(
    factors: list[Factor], curves: list[Floats], rows: Floats, respond: Response
) -> tuple[Floats, Floats, list[str]]:
    """Regress each output, over the rows, on its curves read at the rows' own values."""
    rows = rows[:: len(rows) // _ROWS_FITTED + 1]
    answers = respond.steady(rows)
    usable = ~np.isnan(answers).any(axis=1)
    rows, answers = rows[usable], answers[usable]
    falls, r_squared = (
        np.full((len(factors), answers.shape[1]), np.nan),
        np.full(answers.shape[1], np.nan),
    )
    if len(rows) < 2 * len(factors) + 2:  # so many curves would fit anything
        return falls, r_squared, []
    # An empty cell or an unseen category has no place on a curve; a usual value stands in.
    unplaced = np.isnan(rows) | ((rows < 0) & [bool(factor.categories) for factor in factors])
    rows = np.where(unplaced, [factor.usual for factor in factors], rows)
    names = [factor.name for factor in factors]
    collinear = set[str]()
    for output, answer in enumerate(answers.T):
        terms = np.column_stack(
            [
                np.interp(x, f.grid, c[:, output])
                for x, f, c in zip(rows.T, factors, curves, strict=True)
            ]
        )
        fit = regress(terms, answer, names)
        falls[:, output], r_squared[output] = fit.falls, fit.r_squared
        collinear.update(fit.collinear)
    return falls, r_squared, [name for name in names if name in collinear]
