"""Each frame, or each window of an image, swept against a base; an interrupted batch resumes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from etalonic import iei
from etalonic._typing import Progress
from etalonic.errors import InputError
from etalonic.io.images import Frame, is_image, open_images
from etalonic.io.journal import Journal
from etalonic.io.writer import require_table_name, write_table
from etalonic.workflows.cluster import connected
from etalonic.workflows.sweep import SweepSettings, require_comparable

MAX_ITEMS = 1_000_000


@dataclass(frozen=True)
class BatchStudy:
    base: str
    rows: "list[iei.SweepRow]"
    resumed: int
    """How many rows an interrupted run had already finished."""
    notes: list[str]


def sweep_parts(
    paths: Sequence[Path],
    settings: SweepSettings,
    table: Path,
    window: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> BatchStudy:
    """Sweep every frame, or every window of this width and height, against the base one."""
    require_table_name(table)
    items = [
        frame for path in paths for frame in open_images(path, grey=True, region=settings.region)
    ]
    fingerprint, notes = _fingerprint(paths, settings, window), []
    if window:
        if any(frame.shape[1] % window[0] or frame.shape[0] % window[1] for frame in items):
            notes.append("The right and bottom margins, smaller than a window, were left out.")
        items = _windows(items, *window)
    by_name = {item.name: item for item in items}
    if len(by_name) < max(2, len(items)):
        raise InputError(
            f"a batch needs at least two {'whole windows' if window else 'frames'}, each given once"
        )
    require_comparable(items)
    base = by_name.pop(items[settings.base_among(list(by_name))].name)
    # Decoded once for all the sweeps, unless workers read it for themselves.
    base_rows = base if settings.scheduler or base.raster.mapped else base[:]

    with (
        Journal(table.with_name(f"{table.name}.partial"), fingerprint) as journal,
        connected(settings.scheduler) as client,
    ):
        rows = {row["name"]: iei.SweepRow(**row) for row in journal.entries}

        def keep(row: iei.SweepRow) -> None:
            journal.append(vars(row))
            rows[row.name] = row
            if progress:
                progress(len(rows) / len(by_name))

        iei.sweep_many(
            {name: [base_rows, item] for name, item in by_name.items() if name not in rows},
            **settings.grid(),
            memory_budget=settings.memory_budget,
            n_jobs=settings.n_jobs,
            scheduler=client,
            finished=keep,
        )
        ordered = [rows[name] for name in by_name]
        write_table(iei.SweepTable(ordered).to_frame(), table)
    return BatchStudy(
        base.name, ordered, len(journal.entries), [*notes, f"The table is in {table}."]
    )


def _windows(frames: list[Frame], width: int, height: int) -> list[Frame]:
    if sum((frame.shape[0] // height) * (frame.shape[1] // width) for frame in frames) > MAX_ITEMS:
        raise InputError(f"--windows {width}x{height} gives more than {MAX_ITEMS:,} windows")
    return [
        replace(
            frame,
            name=f"{frame.name} at {x},{y}",
            window=(slice(y, y + height), slice(x, x + width)),
        )
        for frame in frames
        for y in range(frame.window[0].start, frame.window[0].stop - height + 1, height)
        for x in range(frame.window[1].start, frame.window[1].stop - width + 1, width)
    ]


def _fingerprint(paths: Sequence[Path], settings: SweepSettings, window: object) -> str:
    """Everything that the results depend on."""
    listed = (sorted(path.iterdir()) if path.is_dir() else [path] for path in paths)
    files = [(file, file.stat()) for folder in listed for file in folder if is_image(file)]
    versions = [(file, status.st_size, status.st_mtime_ns) for file, status in files]
    facts = [settings.grid(), settings.base, settings.region, window, versions]
    return sha256(repr(facts).encode()).hexdigest()[:16]
