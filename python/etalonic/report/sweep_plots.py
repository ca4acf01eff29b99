"""Plots of a sweep. All but `plot_images` and `plot_surface` need a best point."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from etalonic.iei import Sweep
from etalonic.report.style import COLOURS, add_panels, styled

_MOST_CELLS = 700
"""Along one side of a picture; a page shows no more."""


def _thinning(size: int) -> slice:
    return slice(None, None, 1 + (size - 1) // _MOST_CELLS)


@styled
def plot_images(sweep: Sweep, images: Sequence[Any], names: Sequence[str]) -> Figure:
    """Each image on one grey scale, above its binary matrix at the best delta."""
    rows = [np.asarray(image[_thinning(image.shape[0])]) for image in images]
    columns = _thinning(len(sweep.centre))
    low, high = np.percentile(
        np.concatenate([r[:, columns] for r in rows]).astype(float), [0.5, 99.5]
    )
    side, layers = 9 / len(names), 2 if sweep.best else 1
    shape = np.clip(images[0].shape[0] / len(sweep.centre), 0.25, 1)
    figure = Figure(figsize=(9, layers * (side * shape + 0.2) + 0.3))
    grid = figure.subplots(layers, len(names), squeeze=False, sharex=True, sharey="col")
    for axes, image, sample, name in zip(grid.T, images, rows, names, strict=True):
        look = {"cmap": "gray", "aspect": "auto", "extent": (0, image.shape[1], image.shape[0], 0)}
        axes[0].imshow(sample[:, columns], vmin=low, vmax=high, **look)
        axes[0].set_title(name)
        if sweep.best:
            axes[1].imshow(sweep.binarize(sample)[:, columns], vmin=0, vmax=1, **look)
    return figure


@styled
def plot_surface(sweep: Sweep) -> Figure:
    """The criterion as a heat map over delta and selection level."""
    across, up = (np.unique(grid, return_index=True)[1] for grid in (sweep.deltas, sweep.levels))
    across, up = across[_thinning(len(across))], up[_thinning(len(up))]
    deltas, levels = sweep.deltas[across], sweep.levels[up]
    figure = Figure(figsize=(9, 4.2))
    axes = figure.subplots()
    mesh = axes.pcolormesh(
        _edges(deltas), _edges(levels), sweep.surface[np.ix_(across, up)].T, vmin=0
    )
    if deltas[-1] > 8 * np.median(deltas) > 0:  # a geometric grid, or tail
        axes.set_xscale("symlog", linthresh=np.median(deltas))
    axes.axhline(0.5, color="white", linewidth=0.7, linestyle=":")
    if sweep.best:
        axes.plot(
            sweep.best.delta,
            sweep.best.level,
            "o",
            color="red",
            fillstyle="none",
            markersize=11,
            markeredgewidth=2,
        )
    axes.set(xlabel="delta", ylabel="selection level")
    figure.colorbar(mesh, label="criterion")
    return figure


def _edges(centres: Any) -> Any:
    gaps = np.diff(centres) if len(centres) > 1 else np.array([0.1 * centres[0] or 0.1])
    return np.r_[
        centres[0] - gaps[0] / 2, centres[1:] - np.diff(centres) / 2, centres[-1] + gaps[-1] / 2
    ]


@styled
def plot_polygon(sweep: Sweep, names: Sequence[str]) -> Figure:
    """The named classes' column frequencies against the best selection level."""
    figure = Figure(figsize=(9, 0.8 + 1.4 * len(names)))
    grid = figure.subplots(len(names), sharex=True, squeeze=False)[:, 0]
    for axes, container, name in zip(grid, sweep.containers, names, strict=False):
        axes.plot(container.frequencies, linewidth=0.8)
        axes.axhline(0.5, color="grey", linewidth=0.8, linestyle=":", label="customary level")
        if sweep.best:
            axes.axhline(sweep.best.level, color=COLOURS[1], linewidth=1, label="best level")
        axes.set(ylim=(-0.03, 1.03), ylabel="in tolerance")
        axes.set_title(name, loc="left")
    grid[-1].set_xlabel("column")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


@styled
def plot_radii(sweep: Sweep, names: Sequence[str]) -> Figure:
    """The named classes' criterion, D1 and beta against the radius, with the working domain."""
    across = min(len(names), 3 if len(names) != 4 else 2)
    down = -(-len(names) // across)
    figure = Figure(figsize=(9, 0.5 + 2.7 * down))
    grid = add_panels(figure, len(names), across, sharey=True)
    legend = {}
    for axes, container, name in zip(grid, sweep.containers, names, strict=False):
        curve = container.by_radius
        axes.set(title=name, xlabel="radius", ylim=(-0.03, 1.03))
        if not container.radius:
            axes.text(0.5, 0.5, "no working radius", ha="center", transform=axes.transAxes)
            continue
        working = curve.radii[curve.working]
        axes.axvspan(
            working[0] - 0.5,
            working[-1] + 0.5,
            color=COLOURS[2],
            alpha=0.15,
            linewidth=0,
            label="working domain",
        )
        axes.plot(curve.radii, curve.criterion, label="criterion")
        axes.plot(curve.radii, curve.d1, "--", color=COLOURS[7], linewidth=0.9, label="D1")
        axes.plot(curve.radii, curve.beta, "--", color=COLOURS[1], linewidth=0.9, label="beta")
        axes.plot(
            container.radius, container.criterion, "o", color=COLOURS[0], label="chosen radius"
        )
        legend = dict(zip(*axes.get_legend_handles_labels(), strict=True))
    figure.legend(list(legend), list(legend.values()), loc="outside upper right", ncols=5)
    return figure


@styled
def plot_batch(criteria: Sequence[float]) -> Figure:
    """The best criterion of each sweep of a batch, in order."""
    figure = Figure(figsize=(9, 3.4))
    axes = figure.subplots()
    axes.plot(np.arange(1, len(criteria) + 1), criteria, ".-", linewidth=0.8)
    axes.set(xlabel="row of the table", ylabel="criterion against the base")
    return figure
