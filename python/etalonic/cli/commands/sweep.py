from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from etalonic.cli.grids import parse_grid, parse_size
from etalonic.cli.options import AsJson, Jobs, ModelOutput, Report
from etalonic.cli.region import RegionOption
from etalonic.errors import InputError


def sweep(
    classes: Annotated[list[Path], Argument(help="An image, array file or folder for each class.")],
    deltas: Annotated[
        str | None,
        Option(metavar="GRID", help="Such as 1:128 or 5,10,20. By default they follow the data."),
    ] = None,
    levels: Annotated[
        str | None,
        Option(metavar="GRID", help="Such as 0.01:0.99:0.01. By default 0.05:0.95:0.05."),
    ] = None,
    base: Annotated[
        str | None,
        Option(
            metavar="NAME|NUMBER",
            help="The class, frame or window that centres the field. By default the first.",
        ),
    ] = None,
    criterion: Annotated[str, Option(metavar="shannon|kullback")] = "shannon",
    region: RegionOption = None,
    check: Annotated[bool, Option(help="Check separability on held-out rows.")] = True,
    output: ModelOutput = None,
    each_frame: Annotated[
        bool, Option("--each-frame", help="A batch: sweep each frame against the base frame.")
    ] = False,
    windows: Annotated[
        str | None,
        Option(metavar="WIDTHxHEIGHT", help="A batch: sweep each window against the base window."),
    ] = None,
    table_output: Annotated[
        Path | None, Option("--table", metavar="FILE", help="A batch's table. Run again to resume.")
    ] = None,
    memory: Annotated[
        int, Option(min=1, max=10**9, metavar="MB", help="The budget for counts and histograms.")
    ] = 256,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Find the tolerance and selection level that best tell images apart."""
    from etalonic.cli.output import present, progress_bar
    from etalonic.workflows.sweep import SweepSettings, sweep_files

    grid = parse_grid(deltas, "--deltas"), parse_grid(levels, "--levels")
    settings = SweepSettings(*grid, base, criterion.lower(), region, memory << 20, jobs, scheduler)
    if bool(each_frame or windows) != bool(table_output):
        raise InputError("a batch takes both --table FILE and one of --each-frame and --windows")
    if table_output is None:
        from etalonic.report.sweep import describe

        with progress_bar("Sweeping") as progress:
            study = sweep_files(classes, settings, check, output, progress)
        return present(study, describe, as_json, report)

    from etalonic.report import sweep_batch
    from etalonic.workflows.sweep_batch import sweep_parts

    if output:
        raise InputError("a batch gives a table, not a model: leave out -o")
    window = parse_size(windows, "--windows") if windows else None
    with progress_bar("Sweeping") as progress:
        batch = sweep_parts(classes, settings, table_output, window, progress)
    return present(batch, sweep_batch.describe, as_json, report)
