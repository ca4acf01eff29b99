"""What a focus series shows."""

from collections.abc import Iterator

import numpy as np

from etalonic.report.document import Block, Document, Notice, Paragraph, Plot, Table
from etalonic.workflows.focus import FocusSeries

_NEIGHBOURS_SHOWN = 5


def describe(series: FocusSeries) -> Document:
    focus, count = series.focus, len(series.names)
    summary: list[Block] = [
        Paragraph(f"Sharpest: {series.sharpest}, frame {focus.best + 1} of {count}.")
    ]
    if not focus.distinct:
        summary.append(
            Notice("No clear peak: the frames differ no more than noise would make them.")
        )
    elif focus.at_end:
        summary.append(
            Notice(
                f"The peak is at the {'end' if focus.best else 'start'} of the series, "
                "so the true focus may lie beyond it."
            )
        )
    near = range(count)[max(0, focus.best - _NEIGHBOURS_SHOWN) : focus.best + _NEIGHBOURS_SHOWN + 1]
    summary.append(_table(series, near, "" if len(near) == count else "Around the peak"))

    def details() -> Iterator[Block]:
        from etalonic.report.focus_plots import plot_focus, plot_frames

        yield Plot(
            plot_focus(focus),
            "Sharpness picks the frame. The IEI criterion tells how well a frame's scan lines can "
            "be told from the first frame's, which is difference and not sharpness.",
        )
        shown = {"First": 0, "Last": count - 1} | {"Sharpest": focus.best}
        titles = {index: f"{title}: frame {index + 1}" for title, index in shown.items()}
        yield Plot(
            plot_frames({titles[i]: np.asarray(series.frames[i]) for i in sorted(titles)}),
            "The frames on one grey scale.",
        )
        if len(near) < count:
            yield _table(series, range(count), "Every frame")

    return Document("Focus", summary, details)


def _table(series: FocusSeries, frames: range, caption: str) -> Table:
    sharpness, criterion = series.focus.sharpness, series.focus.criterion
    assert criterion is not None
    percent = 100 * sharpness / (sharpness.max() or 1)
    return Table(
        ["Frame", "Image", "Sharpness", "% of best", "IEI criterion"],
        [(i + 1, series.names[i], sharpness[i], percent[i], criterion[i]) for i in frames],
        caption,
    )
