"""The core's three passes over rows, for whoever brings the blocks to them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

from etalonic import _core
from etalonic._typing import Progress
from etalonic.iei.sweeps.classes import Stack

core = _core.sweep_blocks


@dataclass(frozen=True)
class Summarize:
    columns: int
    base: int

    def start(self, rows_class: int) -> Any:
        return core.ColumnSummary(self.columns, rows_class == self.base)

    def add(
        self, total: Any, rows: NDArray[Any], rows_class: int, first_row: int, jobs: int
    ) -> None:
        total.add(rows, rows_class, first_row, jobs)

    def merge(self, total: Any, other: Any) -> None:
        total.merge(other)


@dataclass(frozen=True)
class Count:
    fields: "_core.sweep_blocks.ToleranceFields"

    def start(self, rows_class: int) -> Any:
        return core.ColumnCounts(self.fields)

    def add(
        self, total: Any, rows: NDArray[Any], rows_class: int, first_row: int, jobs: int
    ) -> None:
        total.add(rows, self.fields, jobs)

    def merge(self, total: Any, other: Any) -> None:
        total.merge(other)


@dataclass(frozen=True)
class Measure:
    plan: "_core.sweep_blocks.DistancePlan"

    def start(self, rows_class: int) -> Any:
        return core.DistanceHistograms(self.plan)

    def add(
        self, total: Any, rows: NDArray[Any], rows_class: int, first_row: int, jobs: int
    ) -> None:
        total.add(rows, rows_class, self.plan, jobs)

    def merge(self, total: Any, other: Any) -> None:
        total.merge(other, self.plan)


Pass: TypeAlias = Summarize | Count | Measure


class Passes(ABC):
    """The core calls `summarize`, `count` and `measure`; a subclass says how blocks are visited."""

    def __init__(self, stacks: list[Stack], block_bytes: int) -> None:
        self.stacks = stacks
        self.block_bytes = block_bytes
        self.shapes = [stack.shape for stack in stacks]
        self._each_class = [[index] for index in range(len(stacks))]

    @abstractmethod
    def run(self, step: Pass, groups: list[list[int]], progress: Progress) -> list[Any]:
        """One total for each group of classes."""

    def summarize(self, base: int, progress: Progress) -> list[Any]:
        return self.run(Summarize(self.shapes[0][1], base), self._each_class, progress)

    def count(self, fields: Any, progress: Progress) -> list[Any]:
        return self.run(Count(fields), self._each_class, progress)

    def measure(self, plan: Any, progress: Progress) -> Any:
        return self.run(Measure(plan), [list(range(len(self.stacks)))], progress)[0]
