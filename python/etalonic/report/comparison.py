"""The part of a protocol that concerns single matrices."""

import math
from collections.abc import Iterator

import numpy as np

from etalonic.ahp.assessment import Assessment
from etalonic.ahp.comparison import Comparison
from etalonic.ahp.decision import Decision
from etalonic.ahp.scale import as_text, in_words
from etalonic.report.document import Block, Heading, Listing, Notice, Paragraph, Table

_LOW_CONSENSUS = 0.65
_STRONGEST = 3


def share(value: float) -> str:
    return f"{value:.3f}" if value >= 0.001 or value == 0 else f"{value:.1e}"


def percent(value: float) -> str:
    return "over 99%" if value > 0.995 else "under 1%" if value < 0.005 else f"{value:.0%}"


def overview(decision: Decision) -> Iterator[Block]:
    """Consistency and competence, and the strongest judgment of each matrix in words."""
    rows = [
        (label, *_figures(assessment))
        for name, comparison in decision.comparisons.items()
        for label, assessment in _assessments(name, comparison)
    ]
    if not rows:
        return
    columns = ("matrix", "consistency ratio", "consistent", "gradations", "error", "class")
    yield Table(columns, rows)
    yield Paragraph("The strongest judgments; if one reads backwards, its matrix is transposed:")
    yield Listing(
        "\n".join(
            f"  {name}: {_strongest(decision, name, comparison.assessment)[0]}"
            for name, comparison in decision.comparisons.items()
            if comparison.assessment
        )
    )


def warnings(name: str, comparison: Comparison) -> Iterator[Notice]:
    for label, assessment in _assessments(name, comparison):
        if not assessment.consistent:
            advice = "".join(
                f" Worst: {comparison.items[r.row]} vs {comparison.items[r.column]} is "
                f"{as_text(r.judgment)}; {as_text(r.suggestion)} would bring it to "
                f"{r.consistency_ratio:.3f}."
                for r in assessment.repairs[:1]
            )
            ratio = assessment.consistency_ratio
            yield Notice(f"{label}: inconsistent, with a ratio of {ratio:.3f}.{advice}")
        if open_pairs := np.argwhere(np.triu(np.isnan(assessment.judgments))).tolist():
            first = " vs ".join(comparison.items[k] for k in open_pairs[0])
            more = f" and {len(open_pairs) - 1} more" if open_pairs[1:] else ""
            yield Notice(f"{label}: unanswered, and so inferred: {first}{more}.")
        if np.nanmax(assessment.judgments) > 9.01:
            i, j = np.unravel_index(np.nanargmax(assessment.judgments), assessment.judgments.shape)
            yield Notice(
                f"{label}: {comparison.items[i]} vs {comparison.items[j]} is "
                f"{as_text(assessment.judgments[i, j])}, past the end of the scale at 9."
            )
    if comparison.consensus is not None and comparison.consensus < _LOW_CONSENSUS:
        yield Notice(f"{name}: the experts disagree; consensus is {comparison.consensus:.0%}.")


def details(decision: Decision, name: str) -> Iterator[Block]:
    comparison = decision.comparisons[name]
    yield Heading(f"The {name}" if name == decision.study.top else f"With regard to {name}")
    if measurement := comparison.measurement:
        values = (
            f"{float(value):.15g}" for value in measurement.values
        )  # unrounded: it is signed for
        rows = zip(comparison.items, values, map(share, comparison.weights), strict=True)
        better = "higher" if measurement.higher_is_better else "lower"
        yield Table(("", "value", "weight"), list(rows), f"Measured; {better} is better.")
    elif not comparison.assessment:
        yield Paragraph(f"{comparison.items[0]} stands alone.")
    if comparison.consensus is not None:
        yield Paragraph(
            f"Consensus of {len(comparison.experts)} experts: {comparison.consensus:.0%}."
        )
    for label, assessment in _assessments(name, comparison):
        yield _matrix(label, comparison.items, assessment)
        yield Paragraph(f"{'; '.join(_strongest(decision, name, assessment))}.")
        yield Paragraph(_verdict(assessment))
        if not assessment.consistent and assessment.repairs:
            yield _repairs(comparison.items, assessment)


def _assessments(name: str, comparison: Comparison) -> Iterator[tuple[str, Assessment]]:
    if comparison.assessment and len(comparison.experts) != 1:
        yield f"{name} (group)" if comparison.experts else name, comparison.assessment
    yield from ((f"{name} ({expert})", own) for expert, own in comparison.experts.items())


def _figures(assessment: Assessment) -> tuple[object, ...]:
    ratio = f"{assessment.consistency_ratio:.3f}"
    if not (competence := assessment.competence):
        return ratio, "unchecked", None, None, None
    return (
        ratio,
        "yes" if assessment.consistent else "no",
        f"{competence.gradations:.1f}{'' if competence.discriminating else ' (too few to rank)'}",
        f"{competence.relative_error:.0%}",
        f"{competence.accuracy_class:g}" if competence.accuracy_class < math.inf else "over 40",
    )


def _verdict(assessment: Assessment) -> str:
    if not (competence := assessment.competence):
        return "No judgment here checks another, so consistency and competence cannot be assessed."
    ratio, _, _, error, accuracy = _figures(assessment)
    enough = "enough" if competence.discriminating else "so the items do not differ enough"
    return (
        f"{'Consistent' if assessment.consistent else 'Inconsistent'}: ratio {ratio}, "
        f"geometric index {assessment.geometric_index:.3f}, largest eigenvalue "
        f"{assessment.lambda_max:.3f}. {competence.gradations:.1f} gradations, {enough} to rank. "
        f"Relative error {error}; accuracy class {accuracy}."
    )


def _strongest(decision: Decision, name: str, assessment: Assessment) -> list[str]:
    items, cells = decision.comparisons[name].items, assessment.judgments
    rows, columns = np.nonzero(np.triu(~np.isnan(cells), 1))
    strengths = np.abs(np.log(cells[rows, columns])).round(9)
    order = np.argsort(-strengths, kind="stable")[:_STRONGEST]
    important = len(decision.study.alternatives) and decision.study.compares_criteria(name)
    better = "more important" if important else "better"
    return [
        f"{in_words(items[i], items[j], cells[i, j], better)} "
        f"({as_text(max(cells[i, j], cells[j, i]))})"
        for i, j in zip(rows[order], columns[order], strict=True)
    ]


def _matrix(label: str, items: tuple[str, ...], assessment: Assessment) -> Table:
    unanswered, competence = np.isnan(assessment.judgments), assessment.competence
    rows = []
    for i, item in enumerate(items):
        cells = zip(map(as_text, assessment.completed[i].tolist()), unanswered[i], strict=True)
        span = f"{competence.lower[i]:.3f} to {competence.upper[i]:.3f}" if competence else None
        texts = (f"({text})" if inferred else text for text, inferred in cells)
        rows.append((item, *texts, share(assessment.weights[i]), span))
    caption = f"{label}: row against column" + "; unanswered pairs in brackets" * bool(
        unanswered.any()
    )
    return Table(("", *items, "weight", "95% interval"), rows, caption)


def _repairs(items: tuple[str, ...], assessment: Assessment) -> Table:
    rows = [
        (
            f"{items[repair.row]} vs {items[repair.column]}",
            as_text(repair.judgment),
            as_text(repair.suggestion),
            f"{repair.consistency_ratio:.3f}",
        )
        for repair in assessment.repairs
    ]
    return Table(("pair", "given", "the others imply", "ratio then"), rows, "The worst judgments")
