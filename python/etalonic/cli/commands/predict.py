from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from etalonic.cli.options import AsJson, Jobs, Report
from etalonic.cli.output import present, progress_bar
from etalonic.cli.region import RegionOption
from etalonic.cli.tables import ModelFile, ModelInputs, reads_tables
from etalonic.errors import InputError
from etalonic.io.reading import Reading


@reads_tables
def predict(
    model: ModelFile,
    files: Annotated[
        list[Path], Argument(help="A table with the model's inputs; or images and their folders.")
    ],
    reading: Reading,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the answers as .csv, .tsv or .xlsx."),
    ] = None,
    inputs: ModelInputs = None,
    region: RegionOption = None,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Apply a saved model to a table or to images."""
    from etalonic.io.images import is_image
    from etalonic.model import load

    fitted = load(model)
    if fitted.tiles or any(map(is_image, files)):
        from etalonic.report.recognition import describe as describe_images
        from etalonic.workflows.recognition import recognise

        with progress_bar("Classifying") as progress:
            recognition = recognise(fitted, files, region, jobs, progress)
        if output:
            from etalonic.io.writer import write_table

            write_table(recognition.to_frame(), output)
        present(recognition, describe_images, as_json, report)
        return

    from etalonic.io.reader import read_table
    from etalonic.report.predict import describe
    from etalonic.workflows import predict as workflow

    if len(files) > 1 or region:
        raise InputError("give one table at a time, and --region only with images")
    result = workflow.predict(fitted, read_table(files[0], reading), output, inputs, jobs)
    present(result, describe, as_json, report)
