import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from etalonic.io import read_table, write_table
from etalonic.io.writer import write_beside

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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n,a\r\n007,-1e-3\r\n\r\n8,NA\r\nTotal,1\r\n", "n,a,p\n007,-1e-3,0.5\n8,NA,1.5\n"),
        ("n;a\n1;2\n3;4\n", "n;a;p\n1;2;0,5\n3;4;1,5\n"),
        ("n|a\n1|2\n3|4\n", "n|a|p\n1|2|0.5\n3|4|1.5\n"),
        ("n a\n1 2,5\n3 4\n", "n;a;p\n1;2,5;0,5\n3;4;1,5\n"),
        ("n,a,b\n1,2,3\n4,5\n", "n,a,b,p\n1,2,3,0.5\n4,5,,1.5\n"),
        ("n,a,\n1,2,\n3,4,\n", "n,a,p\n1,2,0.5\n3,4,1.5\n"),
        ('n,a\n"x\ny",2\nz,4\n', 'n,a,p\n"x\ny",2,0.5\nz,4,1.5\n'),
        ("n,a\n=1+1,2\nz,4\n", "n,a,p\n'=1+1,2,0.5\nz,4,1.5\n"),
        ("a,n\n2, -1+A1\n4,z\n", "a,n,p\n2,'-1+A1,0.5\n4,z,1.5\n"),
    ],
)
def test_new_columns_stand_beside_the_rows_as_written(tmp_path, text, expected):
    (tmp_path / "in.csv").write_bytes(text.encode())
    write_beside(read_table(tmp_path / "in.csv"), pd.DataFrame({"p": [0.5, 1.5]}), tmp_path / "o")
    assert (tmp_path / "o").read_text() == expected


def test_cells_keep_their_meaning_between_text_and_sheets(tmp_path):
    added = pd.DataFrame({"p": [0.5]})
    (tmp_path / "in.csv").write_text("a;b;c;d\n007;1 234,5;1234567890123456;12\n")
    write_beside(read_table(tmp_path / "in.csv"), added, tmp_path / "out.xlsx")
    rows = list(load_workbook(tmp_path / "out.xlsx").active.values)
    assert rows[1] == ("007", 1234.5, "1234567890123456", 12, 0.5)
    write_beside(read_table(tmp_path / "out.xlsx"), added, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().endswith("007,1234.5,1234567890123456,12,0.5\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p,a,flags\n9,1,x\n9,2,y\n", "a,p,flags\n1,0.5,\n2,1.5,new\n"),
        ("a,flags\n1,x\n2,y\n", "a,flags,p,flags (4)\n1,x,0.5,\n2,y,1.5,new\n"),
    ],
)
def test_earlier_answers_are_replaced_and_other_namesakes_are_kept(tmp_path, text, expected):
    (tmp_path / "in.csv").write_text(text)
    added = pd.DataFrame({"p": [0.5, 1.5], "flags": ["", "new"]})
    write_beside(read_table(tmp_path / "in.csv"), added, tmp_path / "o")
    assert (tmp_path / "o").read_text() == expected
