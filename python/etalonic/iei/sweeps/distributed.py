"""Sweeping on Dask: each block is read where it lies, and only partial results travel."""

from collections.abc import Iterator
from typing import Any

import dask
import numpy as np

from etalonic._typing import Progress
from etalonic.iei.sweeps.classes import Block, Stack, is_dask, loaded
from etalonic.iei.sweeps.passes import Pass, Passes

_MERGED_AT_ONCE = 4


class Distributed(Passes):
    def __init__(self, stacks: list[Stack], block_bytes: int, scheduler: Any) -> None:
        super().__init__(stacks, block_bytes)
        self.scheduler = scheduler

    def run(self, step: Pass, groups: list[list[int]], progress: Progress) -> list[Any]:
        shared = _opaque(step)
        totals = []
        for group in groups:
            partials = [
                dask.delayed(_partial)(shared, rows, index, first_row)
                for index in group
                for first_row, rows in self._blocks(index)
            ]
            while len(partials) > 1:
                partials = [
                    dask.delayed(_merged)(shared, group[0], *partials[i : i + _MERGED_AT_ONCE])
                    for i in range(0, len(partials), _MERGED_AT_ONCE)
                ]
            totals += partials
        results = dask.compute(*totals, scheduler=self.scheduler)
        progress(1)
        return list(results)

    def _blocks(self, index: int) -> Iterator[tuple[int, Any]]:
        for start, part in self.stacks[index].placed():
            if is_dask(part):
                whole_rows = part if part.numblocks[1] == 1 else part.rechunk(("auto", -1))
                firsts = np.cumsum([start, *whole_rows.chunks[0][:-1]]).tolist()
                yield from zip(firsts, whole_rows.to_delayed().ravel(), strict=True)
                continue
            for block in Stack([part]).blocks(index, self.block_bytes):
                # An array is cut here, so that no worker is sent the whole of it.
                in_memory = isinstance(part, np.ndarray)
                yield start + block.first_row, _opaque(part[block.rows] if in_memory else block)


def _opaque(value: object) -> Any:
    """One node of the graph, which Dask neither hashes nor looks into."""
    return dask.delayed(value, traverse=False, pure=False)


def _partial(step: Pass, rows: Any, rows_class: int, first_row: int) -> Any:
    total = step.start(rows_class)
    rows = rows.part[rows.rows] if isinstance(rows, Block) else rows
    step.add(total, loaded(rows), rows_class, first_row, 1)
    return total


def _merged(step: Pass, rows_class: int, *partials: Any) -> Any:
    """A new total: after a worker dies, Dask may hand the same partials to a second attempt."""
    total = step.start(rows_class)
    for partial in partials:
        step.merge(total, partial)
    return total
