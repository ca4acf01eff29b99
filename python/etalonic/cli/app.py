"""The list of commands, and errors as one line without a traceback."""

import pkgutil
import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated, NoReturn

import typer

import etalonic
from etalonic.cli import commands
from etalonic.cli.paths import guarding_files

app = typer.Typer(
    help=etalonic.__doc__,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in pkgutil.iter_modules(commands.__path__):
    command = getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
    app.command(module.name)(guarding_files(command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"etalonic {etalonic.__version__} ({etalonic.active_tier()})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, help="Print the version and the instruction set."
        ),
    ] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a name that the locale lacks must not stop the work
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _say("warning", str(message))
            app(arguments, prog_name="etalonic")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except ValueError as error:
        _fail(str(error))
    except MemoryError:
        _fail("there is not enough memory for this input")


def _say(kind: str, message: str) -> None:
    from etalonic.report.terminal import plain

    sys.stderr.write(f"{kind}: {plain(message)}\n")


def _fail(message: str) -> NoReturn:
    _say("error", message)
    sys.exit(1)
