from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from etalonic.cli.options import AsJson, Report
from etalonic.cli.output import present
from etalonic.cli.tables import ModelFile, ModelInputs, reads_tables
from etalonic.io.reading import Reading


@reads_tables
def explain(
    model: ModelFile,
    table: Annotated[Path, Argument(help="Rows like those that the model will meet.")],
    reading: Reading,
    row: Annotated[
        int | None, Option(help="Take this row of the file as the base, instead of the medians.")
    ] = None,
    at: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Set one factor of the base.")
    ] = None,
    inputs: ModelInputs = None,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Show which factors drive a saved model, and how."""
    from etalonic.io.reader import read_table
    from etalonic.model import load
    from etalonic.report.explain import describe
    from etalonic.workflows.explain import explain_table

    result = explain_table(load(model), read_table(table, reading), inputs, row, at or ())
    present(result, describe, as_json, report)
