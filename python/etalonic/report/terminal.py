"""A document's summary as text."""

import re

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from etalonic.report.document import Document, Heading, Listing, Notice, Paragraph, Table

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str, style: str = "") -> Text:
    """Text that can neither be read as markup nor send commands to the terminal."""
    return Text(_CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", text), style)


def print_summary(document: Document) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 10_000  # a file or a pipe has no width to fit
    console.print(plain(document.title, "bold"))
    for block in document.summary:
        match block:
            case Heading(text):
                console.print()
                console.print(plain(text, "bold"))
            case Paragraph(text) | Listing(text):
                console.print(plain(text))
            case Notice(text):
                console.print(plain(text, "bold yellow"))
            case Table():
                console.print()
                if block.caption:
                    console.print(plain(block.caption, "italic"))
                console.print(_grid(block))
                console.print()


def _grid(table: Table) -> RichTable:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, collapse_padding=True)
    for name, numeric in zip(table.columns, table.numeric(), strict=True):
        grid.add_column(plain(name), justify="right" if numeric else "left", overflow="fold")
    for row in table.cells():
        grid.add_row(*map(plain, row))
    return grid
