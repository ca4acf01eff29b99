"""What `etalonic explain` says."""

from collections.abc import Iterator

import numpy as np

from etalonic.analysis import Regression
from etalonic.report.document import Block, Document, Heading, Notice, Paragraph, Plot, Table
from etalonic.wording import listed
from etalonic.workflows.explain import Explained

_FACTORS_SHOWN, _OUTPUTS_PLOTTED = 15, 8
_MOSTLY_ADDITIVE = 0.8
_SUBJECTS = {"quantities": "", "memberships": "Membership of "}


def describe(result: Explained) -> Document:
    explanation = result.explanation
    outputs = list(enumerate(explanation.outputs))
    if result.answer == "probabilities" and len(outputs) == 2:  # one mirrors the other
        del outputs[0]

    def title(output: str) -> str:
        return _SUBJECTS.get(result.answer, "Probability of ") + output

    def summary() -> Iterator[Block]:
        yield from map(Paragraph, result.notes)
        yield Paragraph(
            "Each factor is varied alone around its base value. Fall: R² lost without the factor, "
            "in percentage points. Swing: the output's range along the factor's curve. "
            "Sensitivity: its change per unit of the factor. Probe: its change from the bottom of "
            "the factor's range to the top, with the others at their bottoms."
        )
        frame = explanation.to_frame()
        for k, output in outputs:
            yield Heading(f"{title(output)}: {explanation.at_base[k]:.4g} at the base")
            rows = frame[frame.output == output].iloc[:, 1:]
            rows["fall"] = rows["fall"].round(2)
            cut = f"The first {_FACTORS_SHOWN} of {len(rows)} factors" * (
                len(rows) > _FACTORS_SHOWN
            )
            yield Table.of(rows.head(_FACTORS_SHOWN), cut)
            yield _additivity(explanation.additive_r_squared[k], explanation.swings[:, k].max())
        if explanation.collinear:
            names = listed(explanation.collinear)
            yield Notice(f"Collinear factors, whose falls understate them: {names}.")

    def details() -> Iterator[Block]:
        from etalonic.report.explain_plots import plot_curves, plot_factors

        for _, output in outputs[:_OUTPUTS_PLOTTED]:
            yield Heading(title(output))
            yield Plot(plot_factors(explanation, output), "Significance and unit-input probes")
            yield Plot(plot_curves(explanation, output), "One factor at a time, and the base")
        for target, regression in result.regressions.items():
            yield from _regression(target, regression)

    return Document("Inside the model", list(summary()), details)


def _additivity(r_squared: float, swing: float) -> Block:
    if not swing:
        return Notice("No single factor moves this output from here; choose another base.")
    if np.isnan(r_squared):
        return Notice("There are too few rows to measure falls, so factors are ranked by swing.")
    text = f"The additive fit's own R² is {r_squared:.3f}."
    if r_squared < _MOSTLY_ADDITIVE:
        return Notice(f"{text} The factors interact, so these figures hold only near this base.")
    return Paragraph(text)


def _regression(target: str, fit: Regression) -> Iterator[Block]:
    yield Heading(f"Linear regression of the table's {target}")
    yield Paragraph(
        f"R² is {fit.r_squared:.3f} on the complete rows, with {fit.degrees_of_freedom} degrees of "
        f"freedom. The intercept is {fit.intercept:.4g} ± {fit.intercept_error:.2g}."
    )
    rows = fit.to_frame().round({"fall": 2}).reset_index().to_numpy().tolist()
    yield Table(["factor", "coefficient", "standard error", "p", "fall", "inflation"], rows)
    if fit.collinear:
        yield Notice(f"Collinear factors: {listed(fit.collinear)}.")
