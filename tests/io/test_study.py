from contextlib import suppress
from dataclasses import replace
from datetime import date, time
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from etalonic import InputError, ahp
from etalonic.io.study import read_study, write_study

EXAMPLES = Path(__file__).parents[2] / "examples" / "decisions"
EXACT = ahp.priorities([[1, 3, 1 / 7], [1 / 3, 1, 1 / 8], [7, 8, 1]]).weights


@pytest.fixture
def weigh(tmp_path):
    def run(content, name="study.csv"):
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(tmp_path / (name := "study.xlsx"))
        else:
            (tmp_path / name).write_text(content, "utf-8")
        return ahp.decide(read_study(tmp_path / name))

    return run


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c\na,1,3,1/7\nb,1/3,1,1/8\nc,7,8,1",
        "My survey;;;\n;;;\nitem;a;b;c\na;1;3;0,14\nb;0,33;1;0,13\nc;7;8;1\n;;;\nFilled in May;;;",
        ",a,b,c\na,,3,0.14\nb,,,0.12\nc,,,",
        ",a,b,c\na,1\nb,0.333,1\nc,7,8,1",
        ",a,b,c\nC,much better,8,-\nA,-,Slightly better,\nb,,-,1:8",
        ",,a,b,c\n,a,1,немного лучше,⅐\n,b,,1,=1/8\n,c,,,1",
        ",1,2,3\n1,1,3,1/7\n2,,1,1/8\n3,,,1",
        "1,3,1/7\n1/3,1,1/8\n7,8,1",
        "1\t3\t1/7\n\t1\t1/8\n\t\t1",
        "a,b,c\n1,3,1/7\n1/3,1,1/8\n7,8,1",
        "a,1,3,1/7\nb,1/3,1,1/8\nc,7,8,1",
    ],
)
def test_a_matrix_as_people_type_it(weigh, text):
    np.testing.assert_allclose(weigh(text).weights, EXACT)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,1,3\nb,3,1", "matrix 'criteria': a vs b: the judgment is 3"),
        (",a,b\na,1,3\nb,,0", "b vs b: '0' is not a judgment"),
        (",a,b\na,2,3\nb,,1", "a vs a: an item against itself"),
        (",a,b,c\na,1,3,\nb,,1,\nc,,,1", "a vs c: no chain"),
        (",ash,gluten\nash,1,3\nglutn,,1", "no item 'glutn'; did you mean 'gluten'"),
        (",ash,gluten\nahs,1,3\ngluten,,1", "row 2: 'ahs'"),
        (",a,b\na,1,3\na,,1", "name each column's item once"),
        (",a,b,c\na,1,3,2\nb,,1,2", "row 1 names 3 items, but 2 rows"),
        (",a,b\na,1,3\nb,0,33,1", "row 3 has more cells"),
        (",a,b\na,1,03-Jan\nb,,1", "a vs b: the cell holds the date '03-Jan': Excel"),
        (";a;b\na;1;01.мар\nb;;1", "Excel"),
        (",a,b\na,1,1/3/2026\nb,,1", "Excel"),
        (",a,b\na,1,about 3\nb,,1", "'about 3' is not a judgment"),
        (",a,b\na,1,46025\nb,,1", "the number of a date"),
        ("criteria,q,p\nq,,3\np\n\nq,gluten,ash\nglutn,,2\nash", "row 6: 'glutn'"),
        ("expert,Ann,weight,2\n,a,b\na,1,3\nb,,1", "expert 'Ann': put the weight in a row"),
        ("weight,2\nexpert,Ann\n,a,b\na,1,3\nb,,1", "'weight' belongs under"),
        ("wieght,2\n,a,b\na,1,3\nb,,1", "row 1: did you mean 'weight'"),
        pytest.param("a,b\n" * 100_001, "at most 100,000 rows", id="tall"),
        ("just,words\nand,more", "found no matrix"),
    ],
)
def test_faults_in_a_matrix_are_named(weigh, text, message):
    with pytest.raises(InputError, match=message):
        weigh(text)


@pytest.mark.parametrize(
    ("cell", "message"),
    [(date(2026, 1, 3), "probably 1/3"), (date(2026, 5, 1), "probably 1/5"), (time(1, 3), "1:3")],
)
def test_a_fraction_that_became_a_date_is_named(weigh, cell, message):
    with pytest.raises(InputError, match=f"a vs b: .*Excel.*{message}"):
        weigh({"s": [[None, "a", "b"], ["a", 1, cell], ["b", None, 1]]})


def test_an_expert_and_a_weight_may_each_be_in_one_cell(weigh):
    pair = "criteria,a,b\na,1,{}\nb,,1\n".format
    decision = weigh(f"Expert: Ann\nWeight: 2\n{pair(8)}Expert: Bo\n{pair(1)}")
    assert decision.weights == pytest.approx([0.8, 0.2])


def test_a_workbook_with_a_sheet_for_each_matrix(weigh):
    def pair(first, second, ratio):
        return [[None, first, second], [first, 1, ratio], [second, 1 / ratio, 1]]

    book = {
        "Price": pair("A", "B", 4),
        "Main": pair("price", "taste", 3),
        "taste": pair("B", "A", 4),
    }
    assert weigh(book).to_series().to_dict() == pytest.approx({"A": 0.65, "B": 0.35})
    book["tast"] = book.pop("taste")
    with pytest.raises(InputError, match="no matrix 'tast'; did you mean 'taste'"):
        weigh(book)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  stability:\n", "  stabilty:\n", "no matrix 'stabilty'; did you mean 'stability'"),
        ("price vs delivery", "price vs delivry", "matrix 'criteria': there is no item 'delivry'"),
        ("price vs delivery", "price vs quality", "quality vs price: the judgment is 2"),
        ("price vs delivery", "Quality  VS price", "this pair is given twice"),
        ("price vs delivery", "price, delivery", "must name one pair"),
        ("slightly better", "no", "price vs delivery: 'no' is not a judgment"),
        ("judgments:", "judgements:", "did you mean 'judgments'"),
        ("lower is better", "lower", "no direction 'lower'"),
        (", Steppe Mill: 405", "", "matrix 'price': Steppe Mill is missing"),
        ("452", "'1,452'", "decimals or thousands"),
        ("452", "1.452", "decimals or thousands"),
        ("31.5", "31,5", "no item '5'"),
    ],
)
def test_faults_in_yaml_are_named(weigh, old, new, message):
    text = (EXAMPLES / "supplier.yaml").read_text()
    assert old in text
    with pytest.raises(InputError, match=message):
        weigh(text.replace(old, new), "study.yaml")


def test_an_error_names_the_expert_the_matrix_and_the_cell(weigh):
    text = (EXAMPLES / "panel.yaml").read_text().replace("about equal", "-1")
    with pytest.raises(InputError, match="'baker', matrix 'criteria': falling number vs whiteness"):
        weigh(text, "study.yaml")


@pytest.mark.parametrize("suffix", [".yaml", ".xlsx", ".csv"])
@pytest.mark.parametrize("example", ["supplier.yaml", "panel.yaml", "defects.csv"])
def test_a_written_study_reads_back_the_same(tmp_path, example, suffix):
    study = replace(read_study(EXAMPLES / example), mode="ideal")
    write_study(study, tmp_path / f"copy{suffix}")
    copy = read_study(tmp_path / f"copy{suffix}")
    assert (copy.goal, copy.mode, copy.matrices) == (study.goal, study.mode, study.matrices)
    np.testing.assert_allclose(ahp.decide(copy).weights, ahp.decide(study).weights, rtol=1e-13)


@pytest.mark.parametrize("suffix", [".yaml", ".xlsx", ".csv"])
@pytest.mark.parametrize(
    "criteria", [[], ["weight"], ["007", "@c"], ["no", "=1+1", "a: b # c", "x vs y", "1"]]
)
def test_a_template_keeps_awkward_names(tmp_path, criteria, suffix):
    experts = [ahp.Expert(name="Ольга", weight=0.5), ahp.Expert(name="null")]
    study = ahp.Study(criteria=criteria, alternatives=["007", "A, B", "@C"], experts=experts)
    write_study(study, tmp_path / f"new{suffix}")
    copy = read_study(tmp_path / f"new{suffix}")
    assert copy.matrices == study.matrices
    assert [(expert.name, expert.weight) for expert in copy.experts] == [
        ("Ольга", 0.5),
        ("null", 1),
    ]


def test_a_workbook_template_holds_no_formulas_and_keeps_fractions_as_text(tmp_path):
    write_study(ahp.Study(criteria=["=1+1", "b"]), tmp_path / "new.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "new.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if cell.value == "=1+1"} == {"s"}
    assert [cell.value for cell in cells if cell.number_format == "@"] == [None]


def test_a_damaged_workbook_is_read_or_refused(tmp_path):
    path = tmp_path / "study.xlsx"
    write_study(study := read_study(EXAMPLES / "defects.csv"), path)
    data = path.read_bytes()
    for place in range(4, len(data), 97):
        for damage in (b"", b"\xff\xff"):
            path.write_bytes(data[:place] + damage + data[place + 2 :])
            with suppress(InputError):
                assert read_study(path).matrices == study.matrices


def test_a_stray_far_cell_is_refused_before_the_sheet_is_built(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="3,000,000"):
        read_study(tmp_path / "far.xlsx")


def test_a_small_file_cannot_ask_for_huge_matrices(weigh):
    text = f"criteria: {[f'c{k}' for k in range(500)]}\nalternatives: {list(range(500))}"
    with pytest.raises(InputError, match="more than 2,000,000 cells"):
        weigh(text, "study.yaml")
