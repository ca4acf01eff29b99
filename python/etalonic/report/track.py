"""What `etalonic track` says."""

from collections.abc import Iterator

from etalonic.report.document import Block, Document, Notice, Paragraph, Plot, Table, saved_to
from etalonic.wording import listed, listed_with
from etalonic.workflows.track import Tracking


def describe(tracking: Tracking) -> Document:
    def details() -> Iterator[Block]:
        from etalonic.report.track_plots import plot_tracking

        caption = "Each result is drawn at the row that it describes."
        yield Plot(plot_tracking(tracking.stream, tracking.target), caption)

    return Document(f"Tracking {tracking.target}", list(_summary(tracking)), details)


def _summary(tracking: Tracking) -> Iterator[Block]:
    yield Paragraph(f"Inputs: {listed(tracking.inputs)}.")
    late = f", with a delay of {tracking.delay}" if tracking.delay else ""
    yield Paragraph(
        f"{tracking.rows} rows brought {tracking.results} results{late}. "
        f"The {tracking.law} law learned from {tracking.learned}."
    )
    yield from map(Paragraph, tracking.notes)
    if tracking.gaps:
        yield Notice(
            f"Empty cells: {listed_with(tracking.gaps)}. Rows that need them teach nothing, and "
            f"{tracking.unpredicted} rows have no prediction."
        )
    if tracking.repeats > tracking.results / 2:
        yield Notice(
            f"{tracking.repeats} results equal the one before. If the last result is only being "
            "repeated until the next comes, add --held."
        )
    yield from _errors(tracking)
    if tracking.table_output:
        yield Paragraph(f"Predictions written to {tracking.table_output}.")
    yield saved_to(tracking.output, "; --from goes on with it")


def _errors(tracking: Tracking) -> Iterator[Block]:
    if not (tracking.errors and (later := tracking.later_errors)):
        yield Paragraph("No result came for a predicted row, so there is nothing to score.")
        return
    rows: list[list[object]] = []
    for span, errors in (("all", tracking.errors), ("second half", later)):
        rows.append([span, errors.results, "learner", errors.rmse, errors.bias])
        rows.append(["", "", "last result", errors.baseline_rmse, errors.baseline_bias])
    caption = "Errors of predictions made before their results were known"
    yield Table(["span", "results", "predictor", "RMSE", "bias"], rows, caption)
    if later.rmse >= later.baseline_rmse:
        yield Notice("In the second half, repeating the last result did at least as well.")
