"""A rectangle of an image."""

from dataclasses import dataclass

from etalonic.errors import InputError


@dataclass(frozen=True)
class Region:
    """A region of interest, in pixels. `x` and `y` count from 0 at the top left corner."""

    x: int
    y: int
    width: int
    height: int

    def __post_init__(self) -> None:
        if min(self.x, self.y) < 0 or min(self.width, self.height) < 1:
            raise InputError(f"region {self}: X and Y must be 0 or more, and the size 1 or more")

    def __str__(self) -> str:
        return f"{self.x},{self.y},{self.width},{self.height}"

    @classmethod
    def parse(cls, text: str) -> "Region":
        """Read `X,Y,WIDTH,HEIGHT`."""
        try:
            x, y, width, height = map(int, text.split(","))
        except ValueError:
            raise InputError(f"a region is X,Y,WIDTH,HEIGHT in pixels, not {text!r}") from None
        return cls(x, y, width, height)

    def within(self, shape: tuple[int, ...], name: str) -> tuple[slice, slice]:
        """The rows and columns that it covers in the named image, in which it must fit."""
        bottom, right = self.y + self.height, self.x + self.width
        if bottom > shape[0] or right > shape[1]:
            raise InputError(
                f"{name}: the region {self} does not fit in an image "
                f"{shape[1]} wide and {shape[0]} high"
            )
        return slice(self.y, bottom), slice(self.x, right)
