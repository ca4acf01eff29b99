from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from etalonic.cli.options import AsJson, ModelOutput, Report
from etalonic.cli.output import present
from etalonic.cli.tables import Ignore, reads_tables
from etalonic.errors import InputError
from etalonic.io.reading import Reading


@reads_tables
def references(
    reading: Reading,
    table: Annotated[Path | None, Argument(help="A row for each observed situation.")] = None,
    minimum: Annotated[
        str | None, Option(metavar="COLUMN", help="An objective to be least, such as fuel use.")
    ] = None,
    maximum: Annotated[
        str | None, Option(metavar="COLUMN", help="An objective to be greatest.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="COLUMN", help="The setting that it depends on.")
    ] = None,
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Fit a curve for each value of this column.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="ROWS", help="Rows to keep off the curve: 7,12-15.")
    ] = None,
    curve: Annotated[
        Literal["quadratic", "cubic", "quartic", "hyperbolic"],
        Option(help="Hyperbolic is a/x + b + cx."),
    ] = "quadratic",
    boundaries: Annotated[
        Literal["exact", "source"],
        Option(help="The least correlation: the 5% critical value, or the method's own table."),
    ] = "exact",
    defects: Annotated[
        Path | None, Option(metavar="FILE", help="A table of each defect's term for each factor.")
    ] = None,
    limits: Annotated[
        Path | None, Option(metavar="FILE", help="A table of each factor's low, optimal and high.")
    ] = None,
    normal: Annotated[
        bool, Option("--normal", help="The table holds only normal running; set terms beyond it.")
    ] = False,
    output: ModelOutput = None,
    set_output: Annotated[
        Path | None, Option("--training-set", metavar="FILE", help="Write what it learned from.")
    ] = None,
    ignore: Ignore = None,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Choose reference situations, and turn a defect table into a diagnosing network."""
    from etalonic.io.reader import read_table
    from etalonic.report.references import describe
    from etalonic.workflows import references as workflow
    from etalonic.workflows.curves import Search

    search, objective = None, minimum or maximum
    if objective or against or by or exclude:
        if not objective or not against or (minimum and maximum):
            raise InputError("a curve needs --minimum or --maximum, and --against")
        goal: Literal["minimum", "maximum"] = "minimum" if minimum else "maximum"
        search = Search(goal, objective, against, by, exclude or (), curve, boundaries)
    result = workflow.references(
        read_table(table, reading) if table else None,
        search,
        defects=defects,
        limits=limits,
        normal=normal,
        ignore=ignore,
        output=output,
        set_output=set_output,
    )
    present(result, describe, as_json, report)
