"""What a sweep says."""

from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from etalonic.iei import Separability, SweepPoint
from etalonic.report.document import (
    Block,
    Document,
    Heading,
    Notice,
    Paragraph,
    Plot,
    Table,
    cell_text,
)
from etalonic.workflows.sweep import SweepStudy

_MOST_PLOTTED, _MOST_RUNS, _MOST_LEVELS = 8, 12, 200


def describe(study: SweepStudy) -> Document:
    names = [each.name for each in study.classes]
    title = f"Sweep of {', '.join(names)}" if len(names) < 6 else f"Sweep of {len(names)} classes"
    return Document(title, list(_summary(study, names)), lambda: _details(study, names))


def _summary(study: SweepStudy, names: list[str]) -> Iterator[Block]:
    found = study.sweep
    yield from map(Paragraph, study.notes)
    yield Paragraph(
        f"{len(found.deltas)} deltas by {len(found.levels)} levels over {len(found.centre)} "
        f"columns took {study.seconds * 1000:,.1f} ms. The base class is {names[study.base]}."
    )
    if study.separability:
        yield _verdict(study.separability)
    if (best := found.best) is None:
        yield Notice("No container exists anywhere on the grid, so there is no best point.")
        return
    yield Paragraph(
        f"Best point: delta {cell_text(best.delta)}, level {best.level:g}, "
        f"{study.criterion.title()} criterion {best.criterion:.4f}, "
        f"compactness {best.compactness:.3f}."
    )
    yield Paragraph(
        f"The customary level 0.5 reaches {found.customary.criterion:.4f}, "
        f"so the gain is {found.gain:.4f}."
    )
    figures = ["centre_distance", "radius", "d1", "beta", "criterion", "compactness"]
    yield Table(
        ["class", "rows", "neighbour", "centre distance", "radius", "D1", *figures[3:]],
        [
            [each.name, each.rows, names[container.neighbour], *attrgetter(*figures)(container)]
            for each, container in zip(study.classes, found.containers, strict=True)
        ],
    )
    if found.without_container:
        yield Notice(
            f"No working radius for: {', '.join(names[k] for k in found.without_container)}. "
            "A saved model cannot recognise a class that has none."
        )
    if found.gain > 1e-12 and (study.separability is None or study.separability.separable):
        yield from _reading(study, best)


def _verdict(check: Separability) -> Block:
    figures = (
        f"{check.accuracy:.1%} of {check.rows:,} held-out rows were recognised, where chance gives "
        f"{check.chance:.1%} ± {check.margin:.1%}"
    )
    if not check.separable:
        return Notice(
            f"The classes are not separable: {figures}. "
            f"Even noise has an optimum, so read nothing into this one."
        )
    weakly = "weakly " if check.accuracy < (1 + check.chance) / 2 else ""
    return Paragraph(f"The classes are {weakly}separable: {figures}.")


def _reading(study: SweepStudy, best: SweepPoint) -> Iterator[Block]:
    yield Paragraph(
        "A best level below 0.5 points to informative columns that are rarely in tolerance. "
        "It adds them to the references:"
        if best.level < 0.5
        else "A best level above 0.5 points to interfering columns. "
        "It takes them out of the references:"
    )
    for each, container in zip(study.classes, study.sweep.containers, strict=True):
        if columns := len(container.switched):
            runs = np.split(container.switched, np.flatnonzero(np.diff(container.switched) > 1) + 1)
            shown = [
                f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs[:_MOST_RUNS]
            ]
            more = ", ... (--json lists all)" * (len(runs) > _MOST_RUNS)
            yield Paragraph(f"  {each.name}, {columns} in all: {', '.join(shown)}{more}")


def _details(study: SweepStudy, names: list[str]) -> Iterator[Block]:
    from etalonic.report import sweep_plots as plots

    found, shown = study.sweep, names[:_MOST_PLOTTED]
    yield Heading("Images")
    if len(shown) < len(names):
        yield Paragraph(f"Plots by class show the first {len(shown)} of {len(names)} classes.")
    images = [each.first_image for each in study.classes[: len(shown)]]
    caption = "Each class's first image" + ", and its binary matrix: white is in tolerance" * bool(
        found.best
    )
    yield Plot(plots.plot_images(found, images, shown), f"{caption}.")
    if found.best is None:
        return
    yield Heading("Criterion over the grid")
    yield Plot(
        plots.plot_surface(found), "The mean criterion over classes. The ring marks the best point."
    )
    yield Heading("Containers at the best point")
    yield Plot(
        plots.plot_polygon(found, shown),
        "Frequency polygons. A column above the selection level is 1 in the reference.",
    )
    yield Plot(
        plots.plot_radii(found, shown),
        "The criterion against the radius. The working domain, D1 ≥ 0.5 and beta < 0.5, is shaded.",
    )
    yield Heading("By selection level")
    table, step = found.by_level, 1 + len(found.levels) // _MOST_LEVELS
    rows = list(
        zip(
            table.level,
            table.delta,
            table.criterion,
            table.compactness,
            *table.radii.T[: len(shown)],
            strict=True,
        )
    )
    columns = [
        "level",
        "best delta",
        "criterion",
        "compactness",
        *(f"radius, {name}" for name in shown),
    ]
    yield Table(columns, rows[::step], f"One level in {step}; --json lists all." * (step > 1))
