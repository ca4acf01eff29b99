"""The error for data, options or files that cannot be used."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. Errors from the core carry indices, from 0, so that callers can add names."""

    def __init__(
        self,
        message: str,
        reason: str | None = None,
        item: int | None = None,
        row: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.reason = reason or message
        self.item = item
        self.row = row
        self.column = column


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put a file's name or another place, unless it is empty, before any complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None
