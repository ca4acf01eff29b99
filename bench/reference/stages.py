"""The sequential stages and the exam in plain Python. Every trial is scored from scratch."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from reference import sweep as plain

Classes = list[list[list[float]]]


@dataclass(frozen=True)
class State:
    widths: list[float]
    levels: list[float]
    references: list[plain.Bits]


def changed(values: list, index: int, value: object) -> list:
    return [*values[:index], value, *values[index + 1 :]]


class Learner:
    """After `run`, `state` and `found` hold the result and `history` the criterion by stage."""

    def __init__(
        self,
        classes: Classes,
        deltas: list[float],
        levels: list[float],
        base: int,
        scale: list[float],
        criterion: str,
    ) -> None:
        self.classes, self.base, self.scale, self.criterion = classes, base, scale, criterion
        self.deltas, self.levels = sorted(deltas), sorted(levels)
        self.centre = plain.column_means(classes[base])
        grid = plain.sweep(classes, deltas, levels, base, scale, criterion)
        delta, level = plain.best_point(grid)
        self.found = grid[delta, level]
        references = [container.reference for container in self.found]
        self.state = State([delta * s for s in scale], [level] * len(classes), references)
        self.history = [("sweep", plain.mean(self.found, "criterion"))]

    def run(self, stages: list[str]) -> None:
        before = None
        while before is not self.state:
            before = self.state
            for stage in stages:
                for trial in getattr(self, stage)():
                    self.keep_if_better(trial)
                self.history.append((stage, plain.mean(self.found, "criterion")))

    def bits(self, widths: list[float]) -> list[list[plain.Bits]]:
        return [plain.binarize(rows, self.centre, widths) for rows in self.classes]

    def keep_if_better(self, trial: State) -> None:
        found = plain.containers(self.bits(trial.widths), trial.references, self.criterion)
        gain, growth = (
            plain.mean(found, name) - plain.mean(self.found, name)
            for name in ("criterion", "compactness")
        )
        if gain > 1e-12 or (gain >= -1e-12 and growth < -1e-12):
            self.state, self.found = trial, found

    def class_levels(self) -> Iterator[State]:
        for k, rows in enumerate(self.bits(self.state.widths)):
            for level in self.levels if k != self.base else ():
                references = changed(self.state.references, k, plain.reference_vector(rows, level))
                yield replace(
                    self.state, levels=changed(self.state.levels, k, level), references=references
                )

    def feature_levels(self) -> Iterator[State]:
        for i in range(len(self.centre)):
            for k in range(len(self.classes)):
                old = self.state.references[k]
                yield replace(
                    self.state,
                    references=changed(self.state.references, k, changed(old, i, 1 - old[i])),
                )

    def feature_tolerances(self) -> Iterator[State]:
        for i, scale in enumerate(self.scale):
            for delta in self.deltas:
                widths = changed(self.state.widths, i, delta * scale)
                each_class = zip(
                    self.state.references, self.bits(widths), self.state.levels, strict=True
                )
                references = [
                    changed(old, i, plain.reference_vector(rows, level)[i])
                    for old, rows, level in each_class
                ]
                yield replace(self.state, widths=widths, references=references)

    def memberships(self, row: list[float]) -> list[float | None]:
        """None for a class without a container."""
        (bits,) = plain.binarize([row], self.centre, self.state.widths)
        return [
            1 - plain.distance(bits, each.reference) / each.radius if each.radius else None
            for each in self.found
        ]
