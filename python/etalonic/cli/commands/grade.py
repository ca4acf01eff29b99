from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from etalonic.cli.options import AsJson, ModelOutput, Report
from etalonic.cli.output import present, progress_bar
from etalonic.cli.tables import Folds, Group, Ignore, reads_tables
from etalonic.io.reading import Reading


@reads_tables
def grade(
    table: Annotated[Path, Argument(help="A row for each product, a column for each indicator.")],
    reading: Reading,
    spec: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Indicators, base values, weights and ranges: YAML or a table."
        ),
    ] = None,
    target: Annotated[
        str | None,
        Option("--target", "-t", metavar="COLUMN", help="Known grades or scores, to learn from."),
    ] = None,
    output: ModelOutput = None,
    table_output: Annotated[
        Path | None,
        Option("--table", metavar="FILE", help="Write the table with its quality levels."),
    ] = None,
    screened: Annotated[
        bool, Option("--screened", help="Give the network only the informative ranges.")
    ] = False,
    tied: Annotated[bool, Option("--tied", help="Tie one hidden unit to each group.")] = False,
    ignore: Ignore = None,
    group: Group = None,
    folds: Folds = 5,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Grade products: quality levels, informative ranges and a grading network."""
    from etalonic.io.reader import read_table
    from etalonic.io.specification import read_specification
    from etalonic.report.grade import describe
    from etalonic.workflows import grade as workflow

    with progress_bar("Training") as progress:
        result = workflow.grade(
            read_table(table, reading),
            read_specification(spec) if spec else None,
            target,
            ignore=ignore,
            group=group,
            screened=screened,
            tied=tied,
            folds=folds,
            output=output,
            table_output=table_output,
            progress=progress,
        )
    present(result, describe, as_json, report)
