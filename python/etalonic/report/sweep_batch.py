"""What a batch of sweeps says."""

from collections.abc import Iterator, Sequence

from etalonic.iei import SweepRow
from etalonic.report.document import Block, Document, Paragraph, Plot, Table
from etalonic.workflows.sweep_batch import BatchStudy

_MOST_SHOWN = 40


def describe(study: BatchStudy) -> Document:
    summary: list[Block] = [Paragraph(note) for note in study.notes]
    if study.resumed:
        summary.append(Paragraph(f"{study.resumed} rows were kept from an interrupted run."))
    summary.append(
        Paragraph(
            "The criteria are in-sample: compare them with each other, "
            "since even noise scores above 0."
        )
    )
    if len(study.rows) <= _MOST_SHOWN:
        summary.append(_table(study.rows))
    else:
        highest = sorted(study.rows, key=lambda row: (-row.criterion, row.compactness))[
            :_MOST_SHOWN
        ]
        summary.append(_table(highest, f"The {_MOST_SHOWN} that differ most from the base"))

    def details() -> Iterator[Block]:
        from etalonic.report.sweep_plots import plot_batch

        yield Plot(
            plot_batch([row.criterion for row in study.rows]), "How far each differs from the base."
        )

    return Document(f"{len(study.rows):,} sweeps against {study.base}", summary, details)


def _table(rows: Sequence[SweepRow], caption: str = "") -> Table:
    columns = ["name", "delta", "level", "criterion", "compactness", "gain"]
    return Table(columns, [[getattr(row, column) for column in columns] for row in rows], caption)
