"""Expert studies as YAML, workbooks and CSV."""

from pathlib import Path

from etalonic._typing import FilePath
from etalonic.ahp.study import Study
from etalonic.errors import InputError, naming
from etalonic.io.atomic import replacing
from etalonic.io.grid import read_grids
from etalonic.io.study import from_sheets, from_yaml, to_sheets, to_yaml
from etalonic.io.yaml_document import MAX_BYTES, is_yaml, read_yaml

__all__ = ["read_study", "write_study"]


MAX_SHEET_CELLS = 3_000_000


def read_study(path: FilePath) -> Study:
    """Read a study, finished or not.

    Parameters
    ----------
    path
        A .yaml, .yml or .json study, or a workbook or text table of one or more matrices.
    """
    with naming(path):
        if is_yaml(path) or Path(path).suffix.lower() == ".json":
            return from_yaml.study(read_yaml(path))
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"the file is larger than {MAX_BYTES >> 20} MiB")
    sheets = read_grids(path, max_cells=MAX_SHEET_CELLS)
    with naming(path):
        return from_sheets.study(sheets)


def write_study(study: Study, path: FilePath) -> None:
    """Write a study with a place for every answer that it still lacks.

    Parameters
    ----------
    study
        With no judgments, it gives a template.
    path
        Ends in .yaml, .yml, .xlsx or .csv. It is replaced whole or not at all.
    """
    formats = {".xlsx": to_sheets.workbook, ".csv": to_sheets.delimited}
    encode = to_yaml.document if is_yaml(path) else formats.get(Path(path).suffix.lower())
    if encode is None:
        raise InputError(f"{path}: a study is written as .yaml, .xlsx or .csv")
    data = encode(study)
    with replacing(path) as file:
        file.write(data)
