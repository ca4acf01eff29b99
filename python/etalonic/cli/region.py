"""The region of interest, as the image commands take it."""

from typing import Annotated

from typer import BadParameter, Option

from etalonic.errors import InputError
from etalonic.region import Region


def _parse(text: str) -> Region:
    try:
        return Region.parse(text)
    except InputError as error:
        raise BadParameter(str(error)) from None


RegionOption = Annotated[
    Region | None,
    Option(
        "--region",
        parser=_parse,
        metavar="X,Y,WIDTH,HEIGHT",
        help="Use only this rectangle of each image, in pixels from the top left corner.",
    ),
]
