"""A record of finished items, from which an interrupted batch resumes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from etalonic.errors import InputError

_MARK = "\netalonic "  # starts each entry, so one that was cut short cannot spoil the next


class Journal:
    """`entries` are those of this `job`. The file goes once the block ends well.

    Until then it only grows, so a run with a mistyped option costs an earlier run nothing.
    """

    def __init__(self, path: Path, job: str) -> None:
        self.path, self._prefix = path, f"{_MARK}{job} "
        text = path.read_text("ascii", "replace") if path.exists() else ""
        if not _MARK.startswith(text[: len(_MARK)]):
            raise InputError(f"{path} is in the way: a batch keeps its progress under that name")
        self.entries: list[dict[str, Any]] = []
        for entry in text.split(self._prefix)[1:]:
            with suppress(ValueError):  # it was cut short, and will be done again
                self.entries.append(json.loads(entry.partition("\n")[0]))

    def append(self, entry: dict[str, Any]) -> None:
        try:
            with self.path.open("a") as file:
                file.write(self._prefix + json.dumps(entry))
        except OSError as error:
            error.filename = str(self.path)
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.path.unlink(missing_ok=True)
