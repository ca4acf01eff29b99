from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from etalonic.cli.options import AsJson, Jobs, Report
from etalonic.cli.output import present
from etalonic.cli.tables import ModelFile, ModelInputs, reads_tables
from etalonic.io.reading import Reading


@reads_tables
def predict(
    model: ModelFile,
    table: Annotated[Path, Argument(help="A table with the model's input columns.")],
    reading: Reading,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the answers as .csv, .tsv or .xlsx."),
    ] = None,
    inputs: ModelInputs = None,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Apply a saved model to a table."""
    from etalonic.io.reader import read_table
    from etalonic.model import load
    from etalonic.report.predict import describe
    from etalonic.workflows import predict as workflow

    result = workflow.predict(load(model), read_table(table, reading), output, inputs, jobs)
    present(result, describe, as_json, report)
