from pathlib import Path
from typing import Annotated

from typer import Argument

from etalonic.cli.options import AsJson, Jobs, Report
from etalonic.cli.output import present, progress_bar
from etalonic.cli.region import RegionOption


def focus(
    frames: Annotated[
        list[Path], Argument(help="The series: image files in order, a folder, or a stack.")
    ],
    region: RegionOption = None,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Find the sharpest frame of a series."""
    from etalonic.report.focus import describe
    from etalonic.workflows.focus import find_focus

    with progress_bar("Measuring") as advance:
        series = find_focus(frames, region, jobs, advance)
    present(series, describe, as_json, report)
