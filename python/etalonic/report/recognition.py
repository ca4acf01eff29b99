"""What a model made of some images."""

from collections import Counter
from collections.abc import Iterator

from etalonic.report.document import Block, Document, Paragraph, Plot, Table
from etalonic.workflows.recognition import Recognition
from etalonic.workflows.tiling import UNKNOWN

_PICTURES_SHOWN = 24


def describe(result: Recognition) -> Document:
    counts = Counter(found.label or UNKNOWN for found in result.images)
    summary: list[Block] = [
        Paragraph(", ".join(f"{name}: {count}" for name, count in counts.most_common())),
        Table(*result.rows()),
        Paragraph(
            f"Each {result.score} is a mean over the image's {result.parts}. "
            "Agreement is the share of them that got the image's answer."
        ),
    ]

    def details() -> Iterator[Block]:
        from etalonic.report.image_plots import plot_gallery

        shown = result.images[:_PICTURES_SHOWN]
        pictures = [
            (f"{i}. {each.label or UNKNOWN}", each.frame) for i, each in enumerate(shown, 1)
        ]
        which = "The images" if len(shown) == len(result.images) else f"The first {len(shown)}"
        yield Plot(plot_gallery(pictures), f"{which}, in the order of the table.")

    return Document("Image classes", summary, details)
