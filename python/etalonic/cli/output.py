"""Showing progress and results."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress as Bar

from etalonic._typing import Progress
from etalonic.report.document import Document
from etalonic.report.json import to_json
from etalonic.report.terminal import print_summary

Result = TypeVar("Result")


def present(
    result: Result, describe: Callable[[Result], Document], as_json: bool, report: Path | None
) -> None:
    if as_json:
        print(to_json(result))
    else:
        print_summary(describe(result))
    if report:
        from etalonic.report.page import write_page

        write_page(describe(result), report)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal, once the work has taken half a second."""
    console = Console(stderr=True)
    bar = Bar(console=console, transient=True)
    task, due = bar.add_task(label, total=1), time.monotonic() + 0.5

    def advance(done: float) -> None:
        bar.update(task, completed=done)
        if console.is_terminal and time.monotonic() > due:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
