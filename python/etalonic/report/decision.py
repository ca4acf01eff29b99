"""The protocol of a decision."""

from collections.abc import Iterator, Mapping

import numpy as np

from etalonic.ahp.decision import Decision
from etalonic.report import comparison as matrices
from etalonic.report.comparison import percent, share
from etalonic.report.document import Block, Document, Heading, Notice, Paragraph, Plot, Table


def describe(decision: Decision) -> Document:
    summary = [
        Paragraph(_choice(decision)),
        _ranking(decision),
        *_warnings(decision),
        *_criteria(decision),
        *matrices.overview(decision),
        Paragraph(_method(decision)),
    ]
    return Document(decision.study.goal or "Decision", summary, lambda: _details(decision))


def describe_saved(saved: Mapping[str, str]) -> Document:
    path = saved["study"]
    return Document(f"Wrote {path}", [Paragraph(f"Once it is filled in: etalonic decide {path}")])


def _choice(decision: Decision) -> str:
    if len(decision.best) > 1:
        return f"A tie for first place: {', '.join(decision.best)}."
    best = decision.weights.argmax()
    return (
        f"{'The choice is' if len(decision.study.alternatives) else 'The greatest weight goes to'} "
        f"{decision.best[0]}: weight {decision.weights[best]:.3f}, "
        f"probability of being best {percent(decision.probabilities[best])}."
    )


def _ranking(decision: Decision) -> Table:
    rows = [
        (
            decision.items[i],
            share(decision.weights[i]),
            f"{decision.lower[i]:.3f} to {decision.upper[i]:.3f}",
            share(decision.possibilities[i]),
            percent(decision.probabilities[i]),
        )
        for i in np.argsort(-decision.weights.round(12), kind="stable")
    ]
    kind = "alternative" if len(decision.study.alternatives) else "item"
    return Table((kind, "weight", "95% interval", "possibility", "probability of being best"), rows)


def _warnings(decision: Decision) -> Iterator[Notice]:
    for name, comparison in decision.comparisons.items():
        yield from matrices.warnings(name, comparison)
    for expert in decision.study.experts:
        if silent := [
            name
            for name, comparison in decision.comparisons.items()
            if comparison.experts and expert.name not in comparison.experts
        ]:
            yield Notice(f"{expert.name} has given no judgments for: {', '.join(silent)}.")
    for reversal in decision.reversals:
        yield Notice(
            f"Rank reversal: without the losing alternative {reversal.removed}, "
            f"{reversal.winner} would win."
        )
    if decision.reversals and decision.mode == "distributive":
        yield Notice("The ideal and product modes depend less on which rivals are listed.")


def _criteria(decision: Decision) -> Iterator[Table]:
    if not decision.sensitivity:
        return
    rows = [
        (
            entry.criterion,
            share(decision.criteria[entry.criterion]),
            share(entry.weight),
            "never" if entry.threshold is None else f"at {entry.threshold:.3f}, to {entry.winner}",
        )
        for entry in decision.sensitivity
    ]
    yield Table(("criterion", "overall weight", "among its siblings", "the winner changes"), rows)


def _method(decision: Decision) -> str:
    assessments = (comparison.assessment for comparison in decision.comparisons.values())
    tables = sorted({assessment.random_index for assessment in assessments if assessment})
    mode = f"; mode: {decision.mode}" if len(decision.study.alternatives) else ""
    index = " and ".join(tables) or decision.random_index
    return f"Method: {decision.method}{mode}; random index: {index}."


def _details(decision: Decision) -> Iterator[Block]:
    from etalonic.report import decision_plots as plots

    yield Heading("Charts")
    yield Plot(plots.plot_weights(decision), "The greatest weights, with their 95% intervals.")
    if len(decision.study.alternatives) and len(decision.criteria) > 1:
        yield Plot(plots.plot_profile(decision), "The alternatives' weights under each criterion.")
    if any(entry.threshold is not None for entry in decision.sensitivity):
        caption = "How far each weight must move, among its siblings, to change the winner."
        yield Plot(plots.plot_sensitivity(decision), caption)
    for name in decision.comparisons:
        yield from matrices.details(decision, name)
    yield Heading("Sign-off")
    line = "_" * 28
    experts = decision.study.experts
    rows = [(expert.name or line, expert.weight, line, line) for expert in experts]
    yield Table(("expert", "weight", "signature", "date"), rows)
