"""What a sweep finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from etalonic._typing import Flags, Floats, Indices
from etalonic.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

_NO_CONTAINER = "no container exists anywhere on the grid"


@dataclass(frozen=True, eq=False)
class RadiusCurve:
    """`criterion`, `d1` and `beta` at each radius from 1 to just short of the centre distance."""

    criterion: Floats
    d1: Floats
    beta: Floats

    @property
    def radii(self) -> Indices:
        return np.arange(1, len(self.d1) + 1)

    @property
    def working(self) -> Flags:
        """Which radii are in the working domain."""
        return (self.d1 >= 0.5) & (self.beta < 0.5)


@dataclass(frozen=True, eq=False)
class Container:
    """One class's Hamming ball. With no working radius, `radius` is 0 and `by_radius` is empty.

    It holds the share `d1` of its own rows and `beta` of its `neighbour`'s, whose reference is
    `centre_distance` away. `frequencies` is the frequency polygon: the share of the class's rows
    in tolerance, by column. `switched` lists the columns whose reference bit differs at level 0.5.
    """

    reference: Flags
    radius: int
    neighbour: int
    centre_distance: int
    criterion: float
    d1: float
    beta: float
    compactness: float
    frequencies: Floats
    switched: Indices
    by_radius: RadiusCurve


@dataclass(frozen=True)
class SweepPoint:
    """A point of the grid, with its mean criterion and compactness and each class's radius."""

    delta: float
    level: float
    criterion: float
    compactness: float
    radii: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class LevelTable:
    """The best delta at each level. It is NaN at a level where no class has a container."""

    level: Floats
    delta: Floats
    criterion: Floats
    compactness: Floats
    radii: Indices

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        columns = {name: values for name, values in vars(self).items() if name != "radii"}
        return DataFrame(columns | {f"radius {k}": radii for k, radii in enumerate(self.radii.T)})


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """The mean criterion at each of `deltas` by `levels` (`surface`), and its `best` point.

    `best` is None, and `containers` empty, when no container exists anywhere on the grid.
    `customary` is the best point at level 0.5, whether or not the grid has that level. Column i is
    in tolerance when `abs(x - centre[i]) <= delta * scale[i]`.
    """

    best: SweepPoint | None
    containers: tuple[Container, ...]
    customary: SweepPoint
    by_level: LevelTable
    deltas: Floats
    levels: Floats
    surface: Floats
    centre: Floats
    scale: Floats

    @property
    def gain(self) -> float:
        """How far the best criterion lies above the best at the customary level 0.5."""
        return (self.best.criterion if self.best else 0) - self.customary.criterion

    @property
    def without_container(self) -> list[int]:
        """The classes that have no working radius at the best point."""
        radii = self.best.radii if self.best else [0] * len(self.customary.radii)
        return [index for index, radius in enumerate(radii) if radius == 0]

    def binarize(self, rows: ArrayLike) -> Flags:
        """Which values are in tolerance at the best point."""
        if self.best is None:
            raise InputError(_NO_CONTAINER)
        deviations: Floats = np.abs(np.asarray(rows) - self.centre)
        return deviations <= self.best.delta * self.scale

    def __repr__(self) -> str:
        found = f"best={self.best}" if self.best else _NO_CONTAINER
        return f"Sweep({len(self.deltas)} deltas by {len(self.levels)} levels, {found})"


def from_core(fields: dict[str, Any]) -> Sweep:
    built: dict[str, Any] = {
        "best": fields["best"] and SweepPoint(**fields["best"]),
        "customary": SweepPoint(**fields["customary"]),
        "by_level": LevelTable(**fields["by_level"]),
        "containers": tuple(
            Container(**ball, by_radius=RadiusCurve(**curve))
            for ball, curve in fields["containers"]
        ),
    }
    return Sweep(**fields | built)
