import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from etalonic.io import read_table, write_table

FRAME = pd.DataFrame({"=сорт": ["=1+1", "-a, b", "@x", "-"], "ash": [0.1, np.nan, -1 / 4, 1e-9]})


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.XLSX"])
def test_tables_read_back(tmp_path, name):
    write_table(FRAME, tmp_path / name)
    back = read_table(tmp_path / name).to_frame().reset_index(drop=True)
    pd.testing.assert_frame_equal(back, FRAME)


def test_formulas_stay_text(tmp_path):
    write_table(FRAME, tmp_path / "t.xlsx")
    cell = load_workbook(tmp_path / "t.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    write_table(pd.DataFrame({"a": ["=1+1", "-5,5"], "b": [-0.5, 1]}), tmp_path / "t.csv", ";", ",")
    assert (tmp_path / "t.csv").read_text() == "a;b\n'=1+1;-0,5\n-5,5;1,0\n"
