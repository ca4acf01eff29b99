from datetime import date
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from etalonic import InputError
from etalonic.io import Reading, read_table
from etalonic.io.grid import read_grids

CLEAN = "сорт,ash,volume\nRed spring,0.55,1950.5\nDurum,-0.61,\nSoft,0.7,980\n"
EXPECTED = {
    "сорт": ["Red spring", "Durum", "Soft"],
    "ash": [0.55, -0.61, 0.7],
    "volume": [1950.5, np.nan, 980],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
OLD_BOOK = Path(__file__).with_name("flours.xls")  # CLEAN, and a hidden sheet with a far cell
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture
def read(tmp_path):
    def run(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, Reading(**options))

    return run


def assert_clean(table):
    pd.testing.assert_frame_equal(table.to_frame().reset_index(drop=True), pd.DataFrame(EXPECTED))


SAVED = {
    "clean": CLEAN,
    "semicolons": EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "spaces": 'сорт ash volume\n"Red spring"  0,55 1950,5\n  Durum\t-0,61 NA\nSoft 0,7 980 \n',
    "windows": EUROPEAN.replace("\n", "\r\n").encode("cp1251"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "bare carriage returns": CLEAN.replace("\n", "\r"),
    "title": "Flour, by variety\n\n" + EUROPEAN,
    "padded title": "Flour,,\n,,\n" + CLEAN,
    "export details": "Instrument,X-200\nSamples,3\n\n" + CLEAN,
    "group names": ",Flour,Flour\n" + CLEAN,
    "units": f"{HEADER}\n,%,cm3\n{BODY}",
    "descriptions and units": f"{HEADER}\n,Ash content,Loaf\n,%,cm3\n{BODY}",
    "subtotal": CLEAN.replace("Soft", "Итого за смену,1,2\nSoft"),
    "statistics and a signature": CLEAN + "Mean,1,2\nSD,1,2\nMax,1,2\n\nChecked,,Ivanova\n",
    "comments": "# by mill, day, shift\n" + CLEAN,
    "Russian #N/A": EUROPEAN.replace("61;", "61;#Н/Д"),
    "total": CLEAN + "Итого,0.64,2930.5\n",
    "remark": CLEAN + "\nChecked on Monday\n",
    "empty rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "spaces after commas": CLEAN.replace(",", ", "),
    "lines quoted whole": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "separator line": "sep=;\n" + EUROPEAN,
    "thousands commas": CLEAN.replace("1950.5", '"1,950.5"'),
    "thousands spaces": EUROPEAN.replace("1950", "1\N{NO-BREAK SPACE}950"),
    "mixed marks": EUROPEAN.replace("0,55", "0.55"),
    "minus sign": CLEAN.replace("-", "\N{MINUS SIGN}"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, way):
    assert_clean(read(SAVED[way]))


def test_skipped_rows_are_named_and_rows_keep_their_numbers(read):
    table = read("Flour\n\n" + CLEAN.replace("Soft", "\nSoft") + "Total,1,2\n")
    assert table.rows.tolist() == [4, 5, 7]
    assert table.notes == [
        "Skipped as titles or units: row 1.",
        "Skipped as totals or remarks: row 8.",
    ]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n", ["column 1", "column 2"], 2),
        ("0.1,R\n0.2,M\n", ["column 1", "column 2"], 2),
        ("A,<0.5\nB,0.7\nC,0.9\n", ["column 1", "column 2"], 3),
        ("1,2,3\n", ["column 1", "column 2", "column 3"], 1),
        ("My data\n1 2 3\n4 5 9\n", ["column 1", "column 2", "column 3"], 2),
        ("Results of batch 12\na b\n1 2\n3 4\n", ["a", "b"], 2),
        ("Flour, by mill, by day\na,b\n1,2\n3,4\n", ["a", "b"], 2),
        ("0-1,1-2,2-3\n5,1,2\n4,8,3\n", ["0-1", "1-2", "2-3"], 2),
        ("grade,ash\ngood,1\naverage,2\n", ["grade", "ash"], 2),
        ("n,ash\n1,1\n2,3\nAverage,2\n", ["n", "ash"], 2),
        (
            "1,2,4,5,7,8,9,11,15\n3,1,2,9,1,5,4,8,7\n",
            ["1", "2", "4", "5", "7", "8", "9", "11", "15"],
            1,
        ),
        ("# a b\n1 2\n3 4\n", ["a", "b"], 2),
        ("ash content\n1,5\n2,5\n", ["ash content"], 2),
        ("400,410,420,protein\n3,1,2,9\n5,4,8,7\n", ["400", "410", "420", "protein"], 2),
        ("0,1,2,3,4\n3,1,2,9,1\n5,4,8,7,1\n", ["0", "1", "2", "3", "4"], 2),
        (",a,a\n0,1,2\n1,3,4\n", ["column 1", "a", "a (3)"], 2),
        ("defect,heat,feed\nD1,low,high\nD2,high,low\n", ["defect", "heat", "feed"], 2),
        ("day,Flour,,loaf\n,ash,fat,\n1,2,3,4\n", ["day", "Flour ash", "Flour fat", "loaf"], 1),
        ("day,Flour,,\n,a,b,c\n1,2,3,4\n", ["day", "Flour a", "Flour b", "Flour c"], 1),
        ("n,a,b,c\n1,2,3,4\nx,0.5,7,8\ny,0.6,7,9\n", ["n", "a", "b", "c"], 2),
        ("n,a,b,c\n1,2,3,4\n2,5,7,8\n", ["n", "a", "b", "c"], 2),
        ("n,a,b,c\nx,<1,<2,<3\ny,5,7,8\nz,5,7,9\n", ["n", "a", "b", "c"], 3),
        ("grade,ash\nA,\nB,2\n", ["grade", "ash"], 2),
        ("ash, %;fat, %\n1,5;2,5\n3,5;4,5\n", ["ash, %", "fat, %"], 2),
    ],
)
def test_finds_the_header(read, text, names, rows):
    table = read(text)
    assert (table.names, len(table)) == (names, rows)


@pytest.mark.parametrize(
    ("first", "kept"),
    [
        (["01.01.2024", "Max", "02.01.2024", "Среднее", "03.01.2024"], 3),
        (["1", "2", "Total", "3", "4"], 4),
        (["100", "max", "200", "300"], 4),
        (["min", "average", "max"], 3),
        (["Shell", "Total", "Shell", "BP"], 4),
        ([*"ABCDEFGHIJ", "Среднее", "СКО"], 10),
    ],
)
def test_statistics_are_told_from_samples(read, first, kept):
    assert len(read("name;ash\n" + "".join(f"{cell};0,5\n" for cell in first))) == kept


def test_repeated_names_are_noted(read):
    assert read("a,a\n1,2\n").notes == ["Repeated names got their column's number: a (2)."]


def test_a_list_of_numeric_markers_is_not_one_decimal(read):
    assert np.isnan(read("a;b\n1;9999\n2;-999\n", missing=["-999,9999"]).numbers("b")).all()


def test_options_override_each_guess(read):
    text = "é!2\nx!y\n1,234!5\n".encode("cp1252")
    table = read(text, encoding="cp1252", separator="!", decimal=",", header=1, first_row=3)
    assert table.to_frame().to_dict("list") == {"é": [1.234], "2": [5]}
    assert len(read("a,b\n1,2\n", header=0)) == 2


def test_stray_cells_in_numbers_are_named_only_when_the_column_is_used(read):
    text = "a;b\n1;<0,5\n2;н/д\n3;32-33\n4;0,7\n5;0,9\n6;-999\n"
    table = read(text)
    assert table.kind("b") == "number"
    assert table.numbers("a").sum() == 21
    with pytest.raises(InputError, match="'<0,5' in row 2, 'н/д' in row 3, '32-33' in row 4"):
        table.numbers("b")
    values = read(text, missing=["<0,5,Н/Д", "32-33;-999"]).numbers("b")
    np.testing.assert_array_equal(values, [np.nan, np.nan, np.nan, 0.7, 0.9, np.nan])
    assert read(text, categories=["b"]).kind("b") == "text"


def test_numbers_with_units_are_not_categories(read):
    with pytest.raises(InputError, match=r"'1\.5 kg' in row 2"):
        read("a,b\n1,1.5 kg\n2,2 kg\n3,1.5 kg\n").to_frame()
    with pytest.raises(InputError, match=r"'01\.май' in row 2"):
        read("a;b\n1;01.май\n2;02.июн\n3;13.5\n").to_frame()


def test_spellings_of_one_name_are_joined_and_noted(read):
    text = "a,grade\n1,GOOD\n2,good\n3,good\n4,poor\n5,good.\n"
    table = read(text)
    assert set(table.labels("grade")) == {"good", "poor"}
    assert "'GOOD' as 'good'" in table.notes[0]
    assert len(set(read(text, categories=["grade"]).labels("grade"))) == 4


@pytest.mark.parametrize("header", ["a,b", '"a\n1",b'])
def test_a_row_of_blank_markers_is_kept(read, header):
    assert read(f"{header}\n1,2\n,\nNA,NA\n3,4\n\n").rows.tolist() == [2, 4, 5]


def test_a_stray_cell_far_down_is_found(read):
    table = read("a,b\n" + "1,2.5\n" * 300_000 + "1,oops\n")
    with pytest.raises(InputError, match="'oops' in row 300002"):
        table.numbers("b")


def test_ambiguous_marks_are_settled_by_evidence_or_refused(read):
    assert read("a;b\n1,234;1\n").numbers("a") == [1.234]
    assert read('a,b\n"1,234",0.5\n').numbers("a") == [1234]
    assert read("a;b\n1.234;0,5\n0.998;1,5\n").numbers("a")[0] == 1.234
    assert read("a;b\n1.234;0,5\n2.345,5;1,5\n").numbers("a")[0] == 1234
    for text in ("a\tb\n1,234\t1\n", "a;b\n1.234;0,5\n"):
        with pytest.raises(InputError, match=r"in row 2.*--decimal"):
            read(text).numbers("a")


def test_kinds_and_cells_as_written(read):
    table = read("id,day,range,ok,none\n007,31.01.2024,32-33,True,\n008,01.02.2024,34-35,False,\n")
    assert list(map(table.kind, table.names)) == ["number", "date", "text", "text", "empty"]
    assert table.as_written().iloc[0].tolist() == ["007", "31.01.2024", "32-33", "True", ""]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows of data"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "row 2 has 4 cells where the table has 2"),
        ("a,b\n" + "1,2\n" * 200 + "1,2,3\n", "row 202 has 3 cells"),
        ("1 2 3\n4 6\n7 8 9\n", "row 2 has 2 cells"),
        ('a,b\n1,2\n3,"4\n5,6\n', "quote in row 3"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text nor a workbook"),
        pytest.param("1," * 200_000, "100,000 columns", id="one endless row"),
        (b"PK\x03\x04 broken", "cannot read this workbook"),
    ],
)
def test_refusals_name_the_file_and_the_cause(read, content, message):
    with pytest.raises(InputError, match=rf"table\.csv: .*{message}"):
        read(content)


def test_workbooks(tmp_path):
    book = Workbook()
    book.active.append(["Flour"])
    book.active.append([None, *EXPECTED])
    for row in (["Red spring", "0,55", 1950.5], ["Durum", -0.61], ["Soft", 0.7, 980]):
        book.active.append([None, *row])
    book.create_sheet("Days").append([date(2024, 1, 3), 2, "#DIV/0!"])
    book.save(path := tmp_path / "book.xlsx")
    table = read_table(path)
    assert_clean(table)
    assert "Days" in table.notes[0]
    assert read_grids(path)["Days"] == [[date(2024, 1, 3), 2.0, "#DIV/0!"]]
    assert read_table(path, Reading(sheet="days", header=0)).kind("column 1") == "date"
    with pytest.raises(InputError, match="the sheets are Sheet, Days"):
        read_table(path, Reading(sheet="3"))
    with pytest.raises(InputError, match="unpacks to more"):
        read_grids(path, max_cells=10)


@pytest.mark.parametrize("cell", ["XFD1000000", "T1000000", "XFD100"])
def test_a_stray_far_cell_is_named(tmp_path, cell):
    book = Workbook()
    book.active["A1"], book.active[cell] = 1, " "
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=f"reaches cell {cell}[ ,]"):
        read_table(tmp_path / "book.xlsx")


def test_a_formula_without_a_value_is_not_an_empty_cell(tmp_path):
    book = Workbook()
    book.active.append([1, "=A1*2"])
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="formula in cell B1 was never calculated"):
        read_table(tmp_path / "book.xlsx")


def test_old_workbooks():
    assert_clean(read_table(OLD_BOOK))
    with pytest.raises(InputError, match="reaches cell IV5000"):
        read_table(OLD_BOOK, Reading(sheet="stray"))


@pytest.mark.parametrize("part", ["content.xml", "xl/workbook.bin"])
def test_other_workbooks_are_refused(tmp_path, part):
    with ZipFile(tmp_path / "book", "w") as archive:
        archive.writestr(part, "")
    with pytest.raises(InputError, match="save this one as xlsx"):
        read_table(tmp_path / "book")


@pytest.mark.parametrize(
    ("name", "shape", "header"),
    [
        ("Faults.NNA", (1941, 34), False),
        ("chemical_yield.csv", (176, 58), True),
        ("concrete.txt", (1030, 9), False),
        ("flours.csv", (115, 242), True),
        ("gas-furnace.csv", (296, 2), True),
        ("sonar.csv", (208, 61), False),
        ("winequality-red.csv", (1599, 12), True),
        ("tennessee_eastman/d01.dat", (480, 52), False),
    ],
)
def test_real_files(real_data, name, shape, header):
    table = read_table(real_data / "tables" / name)
    assert (table.to_frame().shape, table.has_header, table.notes) == (shape, header, [])
