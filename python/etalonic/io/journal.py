"""A record of finished items, from which an interrupted batch resumes."""

import json
from pathlib import Path
from typing import Any, Self

from etalonic.errors import InputError
from etalonic.io.atomic import replacing

_HEADER = "etalonic batch "


class Journal:
    """Entries are read back only for the same `job`. The file goes once the block ends well."""

    def __init__(self, path: Path, job: str) -> None:
        self.path = path
        text = path.read_text("ascii", "replace") if path.exists() else _HEADER
        if not text.startswith(_HEADER):
            raise InputError(f"{path} is in the way: a batch keeps its progress under that name")
        lines = text.split("\n")[:-1]  # what follows the last line break was cut short
        if lines[:1] != [_HEADER + job]:
            lines = [_HEADER + job]
        try:
            self.entries: list[dict[str, Any]] = [json.loads(line) for line in lines[1:]]
        except ValueError:
            raise InputError(f"{path} is damaged; delete it to start the batch again") from None
        with replacing(path) as file:
            file.write("".join(f"{line}\n" for line in lines).encode())

    def append(self, entry: dict[str, Any]) -> None:
        with self.path.open("a") as file:
            file.write(json.dumps(entry) + "\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.path.unlink()
