import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from etalonic.cli.options import AsJson, Jobs, ModelOutput, Report, Seed
from etalonic.cli.output import present, progress_bar
from etalonic.cli.tables import Folds, Group, Ignore, Inputs, Ordered, Targets, reads_tables
from etalonic.errors import InputError
from etalonic.io.reading import Reading


@reads_tables
def train(
    table: Annotated[Path, Argument(help="CSV, TSV, whitespace-separated text or xlsx.")],
    reading: Reading,
    target: Targets,
    output: ModelOutput = None,
    inputs: Inputs = None,
    ignore: Ignore = None,
    task: Annotated[
        Literal["quantities", "classes", "labels"] | None,
        Option(help="What the targets are; by default, told from their values."),
    ] = None,
    model: Annotated[
        Literal["network", "forest", "tree", "containers", "fuzzy"] | None,
        Option(help="By default a forest for classes, and otherwise a network."),
    ] = None,
    hidden: Annotated[
        str | None, Option(metavar="UNITS", help="A network's hidden layers, such as 10 or 20,10.")
    ] = None,
    trees: Annotated[int | None, Option(min=1, help="Trees in a forest.")] = None,
    rules: Annotated[int | None, Option(min=1, help="Rules in a fuzzy model.")] = None,
    folds: Folds = 5,
    group: Group = None,
    ordered: Ordered = False,
    seed: Seed = 0,
    jobs: Jobs = -1,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Learn to predict columns of a table, with cross-validated scores."""
    from etalonic.io.reader import read_table
    from etalonic.report.train import describe
    from etalonic.workflows import train as workflow
    from etalonic.workflows.dataset import prepare
    from etalonic.workflows.fitting import Recipe

    recipe = Recipe(model, None if hidden is None else _layers(hidden), trees, rules)
    data = prepare(read_table(table, reading), target, inputs, ignore, group, task)
    with progress_bar("Training") as progress:
        result = workflow.train(
            data,
            recipe,
            output,
            folds=folds,
            ordered=ordered,
            seed=seed,
            n_jobs=jobs,
            progress=progress,
        )
    present(result, describe, as_json, report)


def _layers(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[1-9]\d*(, ?[1-9]\d*)*", text):
        raise InputError(f"--hidden takes numbers of units, such as 10 or 20,10, not {text!r}")
    return tuple(map(int, text.split(",")))
