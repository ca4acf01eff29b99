"""What a segmentation found."""

from collections.abc import Iterator

from etalonic.report.document import Block, Document, Notice, Paragraph, Plot, Table
from etalonic.report.overlay import tint
from etalonic.workflows.segment import Segmentation
from etalonic.workflows.tiling import UNKNOWN


def describe(result: Segmentation) -> Document:
    rows, columns = result.labels.shape
    marks = [*(tint(index)[0] for index in range(len(result.classes))), "hatched"]
    summary: list[Block] = [
        Paragraph(
            f"{result.image}: {columns} by {rows} tiles of "
            f"{result.tile_width}x{result.tile_height} pixels, "
            f"judged in {'colour' if result.in_colour else 'grey'}."
        ),
        Table(
            ["Class", "Tiles", "%", "In the overlay"],
            [
                (name, round(share * result.labels.size), round(100 * share, 1), mark)
                for (name, share), mark in zip(result.shares.items(), marks, strict=True)
            ],
        ),
    ]
    if result.shares[UNKNOWN] > 0.5:
        summary.append(
            Notice("Most tiles are unlike the examples. Add patches, or raise the tolerance.")
        )

    def details() -> Iterator[Block]:
        from etalonic.report.image_plots import plot_gallery, plot_segmentation

        yield Plot(plot_segmentation(result), "Each tile's class.")
        yield Plot(plot_gallery([(result.image, result.frame)]), "The image.")

    return Document("Segmentation", summary, details)
