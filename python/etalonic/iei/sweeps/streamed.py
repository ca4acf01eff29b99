"""Sweeping more rows than fit in memory, a block at a time."""

import mmap
from typing import Any

import numpy as np

from etalonic._typing import Progress
from etalonic.iei.sweeps.classes import Stack, loaded
from etalonic.iei.sweeps.passes import Pass, Passes


class Streamed(Passes):
    def __init__(self, stacks: list[Stack], block_bytes: int, n_jobs: int) -> None:
        super().__init__(stacks, block_bytes)
        self.n_jobs = n_jobs

    def run(self, step: Pass, groups: list[list[int]], progress: Progress) -> list[Any]:
        totals, done, all_rows = [], 0, sum(rows for rows, _ in self.shapes)
        for group in groups:
            totals.append(step.start(group[0]))
            for index in group:
                for block in self.stacks[index].blocks(index, self.block_bytes):
                    rows = loaded(block.part[block.rows])
                    step.add(totals[-1], rows, index, block.first_row, self.n_jobs)
                    _release_pages(block.part)
                    done += len(rows)
                    progress(done / all_rows)
        return totals


def _release_pages(part: Any) -> None:
    """Keep a mapped file's pages from piling up in this process. Private edits must stay."""
    if isinstance(part, np.memmap) and part.mode in ("r", "r+", "w+"):
        owner: Any = part
        while isinstance(owner, np.ndarray):
            owner = owner.base
        owner.madvise(mmap.MADV_DONTNEED)
