"""A document as one HTML file that needs no network."""

import warnings
from base64 import b64encode
from io import BytesIO

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from etalonic import __version__
from etalonic._typing import FilePath
from etalonic.io.atomic import replacing
from etalonic.report.document import Document
from etalonic.report.style import house_style


def write_page(document: Document, path: FilePath) -> None:
    environment = Environment(
        loader=PackageLoader("etalonic.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"png": _data_address, "kind": lambda block: type(block).__name__}
    page = environment.get_template("page.html").render(
        title=document.title,
        blocks=[*document.summary, *document.details()],
        version=__version__,
    )
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))


def _data_address(figure: Figure) -> str:
    picture = BytesIO()
    with house_style(), warnings.catch_warnings():
        # The page's text has every name in full, even where the plots' font lacks a letter.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(picture, format="png", dpi=130)
    return "data:image/png;base64," + b64encode(picture.getvalue()).decode()
