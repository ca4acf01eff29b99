"""Held-out scores in words and tables."""

from collections.abc import Iterator

from etalonic.report.document import Block, Notice, Table
from etalonic.report.scores import measure_titles
from etalonic.workflows.validation import Validation

_CLEAR_GAP = 0.05


def describe_validation(validation: Validation) -> Iterator[Block]:
    frame = validation.to_frame().round({"r_squared": 4}).replace(-0.0, 0.0)
    measures = validation.scores[0].measures
    keys = ["target", "model"] if frame.target.nunique() > 1 else ["model"]
    for folds, scores in frame.groupby("folds", sort=False):
        rows = scores.sort_values("target", kind="stable")[[*keys, *measures]].to_numpy().tolist()
        yield Table([*keys, *measure_titles(measures)], rows, f"Held-out scores, {folds}")
    name, title = next(iter(measures)), measure_titles(measures)[0]
    means = frame.groupby(["folds", "model"], sort=False)[name].mean().tolist()
    ours, linear, trivial, *in_blocks = means
    if ours <= trivial:
        yield Notice(f"The model does no better than always answering {frame.model.iloc[-1]}.")
    elif ours < linear - _CLEAR_GAP:
        yield Notice("The linear baseline does better than this model.")
    if in_blocks and in_blocks[0] < ours - _CLEAR_GAP:
        yield Notice(
            f"The rows drift, and {title} falls from {ours:.2f} to {in_blocks[0]:.2f} in blocks. "
            "If the rows are in time order, expect the lower score on new data."
        )
