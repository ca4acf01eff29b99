"""Pictures of images and of their segmentation."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from etalonic.io.images import Frame
from etalonic.report.overlay import overlay, preview, tint
from etalonic.report.style import styled
from etalonic.workflows.segment import Segmentation
from etalonic.workflows.tiling import UNKNOWN

_LONGEST_SIDE = 1600


@styled
def plot_segmentation(result: Segmentation) -> Figure:
    """The overlay with its legend, on axes in the pixels of the whole image."""
    area = result.region
    figure = Figure(figsize=(8, min(8, 7.5 * area.height / area.width) + 0.8))
    axes = figure.subplots()
    extent = (area.x, area.x + area.width, area.y + area.height, area.y)
    axes.imshow(overlay(result, _LONGEST_SIDE), extent=extent)
    tints = (bytes(tint(index)[1]).hex() for index in range(len(result.classes)))
    keys = [Patch(color=f"#{colour}", alpha=0.7) for colour in tints]
    keys.append(Patch(facecolor="white", edgecolor="black", hatch="////"))
    figure.legend(keys, [*result.classes, UNKNOWN], loc="outside lower center", ncols=6)
    return figure


@styled
def plot_gallery(pictures: Sequence[tuple[str, Frame]]) -> Figure:
    """Images under their titles, up to four in a row."""
    columns = min(4, len(pictures))
    rows = -(-len(pictures) // columns)
    aspect = min(1.2, max(frame.shape[0] / frame.shape[1] for _, frame in pictures))
    figure = Figure(figsize=(8, rows * (8 / columns * aspect + 0.4)))
    for place, (title, frame) in enumerate(pictures, 1):
        axes = figure.add_subplot(rows, columns, place, title=title)
        step = 1 + max(frame.shape[:2]) * columns // _LONGEST_SIDE
        axes.imshow(preview(frame, step), cmap="gray", vmin=0, vmax=255)
        axes.set_axis_off()
    return figure
