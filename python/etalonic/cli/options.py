"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Report = Annotated[
    Path | None, Option("--report", metavar="FILE.html", help="Write a self-contained page.")
]
ModelOutput = Annotated[
    Path | None, Option("--output", "-o", metavar="MODEL", help="Save the model here.")
]
Jobs = Annotated[int, Option("--jobs", "-j", help="Threads to use; -1 is every core.")]
Seed = Annotated[int, Option("--seed", min=0, max=2**32 - 1, help="Fixes every random choice.")]
