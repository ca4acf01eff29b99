"""What `etalonic references` says."""

from collections.abc import Iterator
from itertools import islice

from etalonic._typing import Floats
from etalonic.analysis.diagnosis import Diagnosis
from etalonic.analysis.objective import Objective
from etalonic.analysis.terms import TERMS
from etalonic.report.audit import describe_audit
from etalonic.report.document import (
    Block,
    Document,
    Heading,
    Notice,
    Paragraph,
    Plot,
    Table,
    cell_text,
    saved_to,
)
from etalonic.wording import listed, listed_with
from etalonic.workflows.curves import Curves
from etalonic.workflows.references import References

_WELL_RECOGNISED, _PANELS, _MOST_REFUSALS = 0.9, 20, 30


def describe(result: References) -> Document:
    return Document("References", list(_summary(result)), lambda: _details(result))


def _summary(result: References) -> Iterator[Block]:
    yield from map(Paragraph, result.notes)
    if result.curves:
        yield from _curves(result.curves)
    if result.terms:
        yield Heading("Linguistic terms")
        rows = [
            [name, *_apart(terms.peaks), "data" if name in result.from_data else "limits"]
            for name, terms in result.terms.items()
        ]
        yield Table(["factor", *TERMS, "from"], rows, "Where each term is wholly true")
    if result.diagnosis:
        yield from _diagnosis(result, result.diagnosis)
    if result.audit:
        yield from describe_audit(result.audit)


def _apart(peaks: Floats) -> list[object]:
    """With more digits, where the usual four would make two terms look the same."""
    distinct = len(set(map(cell_text, peaks))) == len(peaks)
    return [peak if distinct else f"{peak:.8g}" for peak in peaks]


def _curves(curves: Curves) -> Iterator[Block]:
    first = next(iter(curves.groups.values()))
    yield Heading(f"The {first.goal} of {curves.objective} against {curves.against}")
    if curves.excluded:
        yield Paragraph(f"Rows excluded: {listed(curves.excluded)}.")
    if curves.incomplete:
        yield Paragraph(f"Rows left out for an empty cell: {listed(curves.incomplete)}.")
    columns = [curves.by or "", "situations", "correlation", "boundary", f"best {curves.against}"]
    rows = [
        [
            *(name, len(fit.to_frame()), fit.correlation, fit.boundary),
            *(fit.optimum if fit.optimum and not fit.refusal else (None, None)),
            "refused" if fit.refusal else fit.reference,
        ]
        for name, fit in curves.groups.items()
    ]
    shown = slice(0 if curves.by else 1, None)
    yield Table(
        [*columns, curves.objective, "reference row"][shown],
        [row[shown] for row in rows],
        f"A {first.curve} curve",
    )
    if curves.situations:
        situations = curves.situations.items()
        yield Table(
            ["row", *next(iter(curves.situations.values()))],
            [[curves.groups[name].reference, *cells.values()] for name, cells in situations],
            "Reference situations",
        )
    refused = {name: fit for name, fit in curves.groups.items() if fit.refusal}
    for name, fit in islice(refused.items(), _MOST_REFUSALS):
        yield Notice(f"No reference{f' for {name}' * bool(name)}: {fit.refusal}.{_worst(fit)}")
    if len(refused) > _MOST_REFUSALS:
        yield Notice(f"{len(refused)} groups are refused in all; --json gives every reason.")
    if refused:
        yield Paragraph("--exclude ROWS leaves situations out, and --curve tries another shape.")


def _worst(fit: Objective) -> str:
    return f" The worst rows: {listed(fit.worst)}." if fit.worst else ""


def _diagnosis(result: References, diagnosis: Diagnosis) -> Iterator[Block]:
    yield Heading("Diagnosing network")
    outputs, count = len(diagnosis.recognised), len(diagnosis.situations)
    yield Paragraph(f"{outputs} outputs, trained on {count} situations simulated from the terms.")
    words = diagnosis.table.to_frame()
    signs = words.apply(
        lambda row: ", ".join(f"{k} {v}" for k, v in row.items() if v not in ("optimal", "any")),
        axis=1,
    )
    patterns = signs.groupby(level=0).agg("; or ".join)
    rows = [[name, patterns[name] or "none", share] for name, share in diagnosis.recognised.items()]
    yield Table(["defect", "signs", "recognised"], rows, "On fresh simulated cases, not real ones")
    if weak := [name for name, share in diagnosis.recognised.items() if share < _WELL_RECOGNISED]:
        yield Notice(f"Hard to tell from other rows of the defect table: {listed(weak)}.")
    if result.diagnosed:
        counts = {name: count for name, count in result.diagnosed.items() if count}
        yield Paragraph(f"Diagnoses of the table's complete rows: {listed_with(counts, 20)}.")
    if result.set_output:
        yield Paragraph(f"Training set written to {result.set_output}.")
    yield saved_to(result.output)


def _details(result: References) -> Iterator[Block]:
    from etalonic.report.references_plots import plot_defects, plot_objectives, plot_terms

    yield Heading("Details")
    if curves := result.curves:
        groups = list(curves.groups.items())
        for start in range(0, min(len(groups), 5 * _PANELS), _PANELS):
            fits = dict(groups[start : start + _PANELS])
            figure = plot_objectives(fits, curves.against, curves.objective)
            yield Plot(
                figure, "A star marks the optimum, and a ring the reference; numbers are rows"
            )
    if result.diagnosis:
        yield Plot(
            plot_defects(result.diagnosis.table), "The defect table as read; blank is optimal"
        )
    if result.terms:
        figure = plot_terms(dict(list(result.terms.items())[:_PANELS]))
        yield Plot(figure, f"Membership functions of up to {_PANELS} factors")
