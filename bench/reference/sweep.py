"""The sweep in plain Python, straight from the definitions."""

from math import floor, fsum, log2
from typing import NamedTuple

Bits = list[int]


class Container(NamedTuple):
    reference: Bits
    neighbour: int
    centre_distance: int
    radius: int = 0
    criterion: float = 0.0
    d1: float = 0.0
    beta: float = 0.0

    @property
    def compactness(self) -> float:
        return self.radius / self.centre_distance if self.radius else 1.0


def entropy(p: float) -> float:
    return -p * log2(p) - (1 - p) * log2(1 - p) if 0 < p < 1 else 0.0


def shannon(d1: float, beta: float) -> float:
    alpha, d2 = 1 - d1, 1 - beta
    return 1 - (entropy(alpha / (alpha + d2)) + entropy(beta / (d1 + beta))) / 2


def kullback(d1: float, beta: float) -> float:
    x = d1 - beta
    return x * log2((1.01 + x) / (1.01 - x)) / log2(201)


CRITERIA = {"shannon": shannon, "kullback": kullback}


def distance(a: Bits, b: Bits) -> int:
    return sum(x != y for x, y in zip(a, b, strict=True))


def column_means(rows: list[list[float]]) -> list[float]:
    return [fsum(column) / len(rows) for column in zip(*rows, strict=True)]


def binarize(rows: list[list[float]], centre: list[float], widths: list[float]) -> list[Bits]:
    return [
        [int(abs(x - c) <= width) for x, c, width in zip(row, centre, widths, strict=True)]
        for row in rows
    ]


def reference_vector(rows: list[Bits], level: float) -> Bits:
    threshold = floor(level * len(rows) + 1e-9)
    return [int(sum(column) > threshold) for column in zip(*rows, strict=True)]


def containers(bits: list[list[Bits]], references: list[Bits], criterion: str) -> list[Container]:
    found = []
    for own, reference in enumerate(references):
        apart, neighbour = min(
            (distance(reference, other), k) for k, other in enumerate(references) if k != own
        )
        near, far = ([distance(reference, row) for row in bits[k]] for k in (own, neighbour))
        best = Container(reference, neighbour, apart)
        for radius in range(1, apart):
            d1, beta = (sum(d <= radius for d in each) / len(each) for each in (near, far))
            if d1 >= 0.5 and beta < 0.5:
                score = CRITERIA[criterion](d1, beta)
                if not best.radius or score > best.criterion + 1e-12:
                    best = best._replace(radius=radius, criterion=score, d1=d1, beta=beta)
        found.append(best)
    return found


def sweep(
    classes: list[list[list[float]]],
    deltas: list[float],
    levels: list[float],
    base: int = 0,
    scale: list[float] | None = None,
    criterion: str = "shannon",
) -> dict[tuple[float, float], list[Container]]:
    """Each class's container at each (delta, level)."""
    centre = column_means(classes[base])
    grid = {}
    for delta in deltas:
        widths = [delta * s for s in scale or [1.0] * len(centre)]
        bits = [binarize(rows, centre, widths) for rows in classes]
        for level in levels:
            references = [reference_vector(rows, level) for rows in bits]
            grid[delta, level] = containers(bits, references, criterion)
    return grid


def mean(found: list[Container], name: str) -> float:
    return sum(getattr(container, name) for container in found) / len(found)


def best_point(grid: dict[tuple[float, float], list[Container]]) -> tuple[float, float] | None:
    top = max(mean(found, "criterion") for found in grid.values())
    tied = {p: found for p, found in grid.items() if mean(found, "criterion") >= top - 1e-12}
    least = min(mean(found, "compactness") for found in tied.values())
    if least == 1:
        return None
    return min(p for p, found in tied.items() if mean(found, "compactness") <= least + 1e-12)
