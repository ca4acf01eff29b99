"""Options of the commands that read tables."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from etalonic.io.reading import Reading

_COLUMNS = "by name, number from 1, 'last' or range (2-5); repeat it or join them with commas"

Targets = Annotated[
    list[str], Option("--target", "-t", metavar="COLUMNS", help=f"What to predict, {_COLUMNS}.")
]
Inputs = Annotated[
    list[str] | None, Option("--inputs", metavar="COLUMNS", help="Use only these columns.")
]
Ignore = Annotated[
    list[str] | None, Option("--ignore", metavar="COLUMNS", help="Leave these columns out.")
]
Group = Annotated[
    str | None,
    Option("--group", metavar="COLUMN", help="Rows that share this value are held out together."),
]
Ordered = Annotated[
    bool, Option("--ordered", help="The rows are in time order: hold out unbroken blocks.")
]
Folds = Annotated[int, Option("--folds", min=0, help="Folds of cross-validation; 0 skips it.")]
ModelFile = Annotated[Path, Argument(help="A saved model.")]
ModelInputs = Annotated[
    list[str] | None,
    Option(
        "--inputs", metavar="COLUMNS", help="The model's inputs in order, if their names differ."
    ),
]

_READING = {
    "missing": (list[str], "MARKERS", "Cells that count as empty, such as n.d. or -999."),
    "categories": (list[str], "COLUMNS", "Columns of names that look like numbers."),
    "sheet": (str, "NAME", "A workbook's sheet, by name or number."),
    "header": (int, "ROW", "The row of column names; 0 if there is none."),
    "first_row": (int, "ROW", "The first row of data."),
    "separator": (str, "CHARACTER", "A character, 'tab' or 'space'."),
    "decimal": (str, "MARK", "The decimal mark: '.' or ','."),
    "encoding": (str, "NAME", "A text encoding, such as cp1252."),
}


def reads_tables(command: Callable[..., None]) -> Callable[..., None]:
    """Offer a command's `reading: Reading` parameter as one option for each of its fields."""
    parameters = [p for p in signature(command).parameters.values() if p.name != "reading"]
    for name, (kind, metavar, text) in _READING.items():
        option = Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)
        annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
        parameters.append(
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in _READING if (value := arguments.pop(name)) is not None}
        command(reading=Reading(**given), **arguments)

    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
