"""What `etalonic predict` says about a table."""

from collections.abc import Iterator

import pandas as pd

from etalonic.report.document import Block, Document, Notice, Paragraph, Table
from etalonic.report.scores import measure_titles, plot_answers
from etalonic.wording import listed_rows
from etalonic.workflows.predict import FLAGS, Predictions

_ROWS_BESIDE_A_FILE, _ROWS_ALONE = 10, 200


def describe(result: Predictions) -> Document:
    def details() -> Iterator[Block]:
        if result.truth is not None and result.predicted is not None:
            yield from plot_answers(result.task, result.truth, result.predicted, "Predictions")
        flagged = result.predictions[result.predictions[FLAGS] != ""]
        if len(flagged) and len(result.predictions) > _rows_shown(result):
            yield _table(flagged, _ROWS_ALONE, "flagged rows")

    return Document("Predictions", list(_summary(result)), details)


def _summary(result: Predictions) -> Iterator[Block]:
    yield from map(Paragraph, result.notes)
    yield _table(result.predictions, _rows_shown(result), "rows")
    for rows, trouble in (
        (result.outside, "Outside the training range, or with an unseen category"),
        (result.imputed, "Predicted in spite of empty cells"),
        (result.unusable, "Not predicted, since this model cannot do without a cell"),
    ):
        if rows:
            yield Notice(f"{trouble}: {listed_rows(rows)}.")
    if result.scores:
        titles = measure_titles(next(iter(result.scores.values())))
        scores = [[target, *measures.values()] for target, measures in result.scores.items()]
        caption = "Against the table's own answers (flattering, if the model was trained on them)"
        yield Table(["target", *titles], scores, caption)
    if result.output:
        yield Paragraph(f"Written to {result.output}.")
    elif len(result.predictions) > _ROWS_ALONE:
        yield Paragraph("-o FILE.csv or -o FILE.xlsx writes every row.")


def _rows_shown(result: Predictions) -> int:
    return _ROWS_BESIDE_A_FILE if result.output else _ROWS_ALONE


def _table(frame: pd.DataFrame, most: int, what: str) -> Table:
    caption = f"The first {most} of {len(frame)} {what}" if len(frame) > most else f"All {what}"
    return Table.of(frame.head(most), caption)
