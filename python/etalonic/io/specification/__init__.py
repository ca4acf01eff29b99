"""Specifications of quality, as YAML or as a sheet."""

from pathlib import Path

from etalonic._typing import FilePath
from etalonic.analysis.quality import Specification
from etalonic.errors import naming
from etalonic.io.reader import read_table
from etalonic.io.specification import document, sheet
from etalonic.io.yaml_document import is_yaml, read_yaml
from etalonic.wording import listed


def read_specification(path: FilePath) -> Specification:
    """Read a specification.

    Parameters
    ----------
    path
        A .yaml or .yml file, or a table with a row for each indicator. An expert study that it
        names is looked for beside it.
    """
    if is_yaml(path):
        with naming(path):
            return document.specification(read_yaml(path), Path(path).parent, ())
    table = read_table(path)
    with naming(path):
        node, unused = sheet.as_document(table), sheet.unused_columns(table)
        notes = [f"Columns of {path} that are not read: {listed(unused)}."] * bool(unused)
        return document.specification(node, Path(path).parent, [*table.notes, *notes])
