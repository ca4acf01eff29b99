import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from etalonic.cli.options import AsJson, Jobs, ModelOutput, Report, Seed
from etalonic.cli.output import present, progress_bar
from etalonic.cli.paths import check_paths
from etalonic.cli.region import RegionOption
from etalonic.errors import InputError
from etalonic.region import Region


def segment(
    image: Annotated[Path, Argument(help="The image to label.")],
    examples: Annotated[
        list[str] | None,
        Argument(
            help="Example patches: NAME=X,Y,WIDTH,HEIGHT in the image, NAME=PATH, or a file or "
            "folder named after its class. Repeat a name to give it more patches."
        ),
    ] = None,
    saved: Annotated[
        Path | None, Option("--from", metavar="MODEL", help="Use a saved model, not examples.")
    ] = None,
    tile: Annotated[
        int | None,
        Option(min=3, max=4096, help="A tile's side in pixels. [default: 32, or less to fit]"),
    ] = None,
    ignore_rotation: Annotated[
        bool, Option("--ignore-rotation", help="Ignore which way a texture runs.")
    ] = False,
    tolerance: Annotated[
        float, Option(help="Scales how unlike its examples a tile may be before it is unknown.")
    ] = 1,
    region: RegionOption = None,
    output: ModelOutput = None,
    overlay_output: Annotated[
        Path | None, Option("--overlay", metavar="FILE.png", help="Draw the classes on the image.")
    ] = None,
    table_output: Annotated[
        Path | None, Option("--table", metavar="FILE", help="Write a row for each tile.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Label every tile of an image from a few example patches."""
    from etalonic.model import load
    from etalonic.report.overlay import write_overlay
    from etalonic.report.segment import describe
    from etalonic.workflows.segment import learn_examples, segment_image

    if bool(examples) == bool(saved):
        raise InputError("give either example patches or --from")
    if saved and (tile or ignore_rotation or tolerance != 1):
        raise InputError("--tile, --ignore-rotation and --tolerance are fixed in a saved model")
    if overlay_output and overlay_output.suffix.lower() != ".png":
        raise InputError(f"the overlay is a PNG file, so {overlay_output} must end in .png")
    if table_output:
        from etalonic.io.writer import require_table_name, write_table

        require_table_name(table_output)
    sources = [_example(text) for text in examples or []]
    outputs = {
        "output": output,
        "report": report,
        "overlay_output": overlay_output,
        "table_output": table_output,
    }
    check_paths({"patches": [source for _, source in sources], **outputs})

    with progress_bar("Labelling") as advance:
        model = (
            load(saved)
            if saved
            else learn_examples(
                image,
                sources,
                tile=tile,
                ignore_rotation=ignore_rotation,
                tolerance=tolerance,
                seed=seed,
                n_jobs=jobs,
            )
        )
        result = segment_image(model, image, region, jobs, advance)
    if output:
        model.save(output)
    if overlay_output:
        write_overlay(result, overlay_output)
    if table_output:
        write_table(result.to_frame(), table_output)
    present(result, describe, as_json, report)


def _example(text: str) -> tuple[str, Region | Path]:
    name, named, source = text.partition("=")
    if not named or Path(text).exists():
        path = Path(text)
        return path.resolve().name if path.is_dir() else path.stem, path
    is_rectangle = "," in source and re.fullmatch(r"[-\d.,\s]+", source)
    return name.strip(), Region.parse(source) if is_rectangle else Path(source).expanduser()
