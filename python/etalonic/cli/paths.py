"""Checks on where a command will write, made before its work starts."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path

from etalonic.errors import InputError


def guarding_files(command: Callable[..., None]) -> Callable[..., None]:
    """Check the paths in parameters named `report`, `output` or `*_output` against the others."""

    @wraps(command)
    def run(**arguments: object) -> None:
        check_paths(arguments)
        command(**arguments)

    return run


def check_paths(arguments: Mapping[str, object]) -> None:
    inputs: list[tuple[str, Path]] = []
    outputs: list[tuple[str, Path]] = []
    for name, value in arguments.items():
        paths = outputs if name == "report" or name.endswith("output") else inputs
        values = value if isinstance(value, list) else [value]
        paths += [(name, path) for path in values if isinstance(path, Path)]
    for position, (name, path) in enumerate(outputs):
        if path.is_dir():
            raise InputError(f"cannot write {path}: it is a folder")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        # A learner may be saved over the file that it goes on from.
        read = [other for role, other in inputs if (role, name) != ("start", "output")]
        if path.exists() and any(_reads(other, path) for other in read):
            raise InputError(f"will not write over {path}: this command reads it")
        if any(path.resolve() == other.resolve() for _, other in outputs[:position]):
            raise InputError(f"{path} is named for two outputs")


def _reads(source: Path, file: Path) -> bool:
    """A folder stands for the images in it."""
    if not source.is_dir():
        return source.exists() and source.samefile(file)
    from etalonic.io.images import is_image

    return any(
        other.is_file() and other.samefile(file) and is_image(other) for other in source.iterdir()
    )
