from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from etalonic.cli.options import AsJson, ModelOutput, Report
from etalonic.cli.output import present, progress_bar
from etalonic.cli.tables import Ignore, Inputs, reads_tables
from etalonic.io.reading import Reading


@reads_tables
def track(
    table: Annotated[Path, Argument(help="A row for each sample, the oldest first.")],
    reading: Reading,
    target: Annotated[
        str, Option("--target", "-t", metavar="COLUMN", help="The results; empty where none came.")
    ],
    output: ModelOutput = None,
    table_output: Annotated[
        Path | None, Option("--table", metavar="FILE", help="Write each row's prediction.")
    ] = None,
    start: Annotated[
        Path | None,
        Option("--from", metavar="MODEL", help="Go on with a learner or a trained network."),
    ] = None,
    inputs: Inputs = None,
    ignore: Ignore = None,
    lags: Annotated[
        int | None, Option(min=0, show_default="1", help="Earlier rows of the inputs to see.")
    ] = None,
    past_results: Annotated[
        int | None,
        Option(min=0, show_default="1", help="Earlier rows of the latest result to see."),
    ] = None,
    delay: Annotated[
        int | None, Option(min=0, help="Rows from a sample to the row that shows its result.")
    ] = None,
    held: Annotated[
        bool | None, Option("--held", help="A result is repeated until the next one comes.")
    ] = None,
    law: Annotated[
        Literal["pid", "kalman", "speed_gradient", "descent"] | None,
        Option(show_default="pid", help="The training law."),
    ] = None,
    smoothing: Annotated[
        float | None, Option(min=0, help="The width, in rows, of a spline through noisy results.")
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, show_default="0", help="Fixes every random choice.")
    ] = None,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Predict a column row by row while learning from it, as a soft sensor would."""
    from etalonic.io.reader import read_table
    from etalonic.model import load
    from etalonic.report.track import describe
    from etalonic.workflows import track as workflow

    options = {"lags": lags, "past_results": past_results, "delay": delay, "held": held}
    learning = {"law": law, "smoothing": smoothing, "seed": seed}
    with progress_bar("Tracking") as progress:
        result = workflow.track(
            read_table(table, reading),
            target,
            {name: value for name, value in (options | learning).items() if value is not None},
            inputs=inputs,
            ignore=ignore,
            start=load(start) if start else None,
            output=output,
            table_output=table_output,
            progress=progress,
        )
    present(result, describe, as_json, report)
