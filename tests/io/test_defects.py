import pytest

from etalonic.errors import InputError
from etalonic.io import read_defects, read_limits

EXPECTED = {
    "Температура": ["optimal", "high", "low/reduced"],
    "Время": ["optimal", "any", "optimal"],
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "t.csv").write_bytes(text.encode("cp1251"))
        return tmp_path / "t.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "Дефект;Температура;Время\nПодгорел;ВСК;*\nСырой;НЗК, ПНЖ;ОПТ\n",
        "Таблица 2\n\n№;Дефект;температура;ВРЕМЯ;Что делать\n"
        "1;Подгорел;высокая;любое;убавить\n2;Сырой;низкая или пониженная;-;прибавить\n",
        "Фактор;Подгорел;Сырой\nТемпература;вск;нзк/пнж\nВремя;any;\n",
    ],
)
def test_defect_tables_as_people_type_them(saved, text):
    table = read_defects(saved(text), [*EXPECTED, "№", "Дефект"])
    assert table.names == ["D0", "Подгорел", "Сырой"]
    assert table.to_frame().to_dict("list") == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("defect,heat,time\nburnt,high,\nraw,low,hihg\n", "raw, time: 'hihg' is not a term"),
        ("defect,heat,time\nburnt,high,low\n,low,low\n", "row 3 has no name"),
        ("defect,heat\nburnt,250\nraw,180\n", "columns of the terms"),
    ],
)
def test_mistakes_in_a_defect_table(saved, text, message):
    with pytest.raises(InputError, match=rf"t\.csv: .*{message}"):
        read_defects(saved(text))


def test_limits_fill_in_the_terms_that_are_not_given(saved):
    limits = read_limits(
        saved("Ед.;Фактор;мин;ОПТ;ПВШ;макс\n%;Зола;0,4;;;0,8\n%;Влага;10;12;13;20\n")
    )
    assert limits["Зола"].peaks == pytest.approx([0.4, 0.5, 0.6, 0.7, 0.8])
    assert limits["Влага"].peaks.tolist() == [10, 11, 12, 13, 20]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("factor,low,high\na,5,3\nb,1,2\n", "row 2: the terms must rise"),
        ("factor,low,high\na,1,3\nA,1,2\n", "row 3: 'A' is given twice"),
        ("factor,low,high\na,1,3\nb,1,\n", "row 3: a factor needs"),
        ("factor,low,best,high\na,1,2,5\nb,1,2,5\n", "'best' is not one of"),
        ("factor,from,to\na,1,2\n", "columns low and high"),
    ],
)
def test_mistakes_in_limits(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_limits(saved(text))


def test_a_row_called_normal_and_a_column_of_remarks(saved):
    text = "state,heat,cure\nnormal,optimal,-\nburnt,high,cool it\nraw,low,wait\n"
    table = read_defects(saved(text))
    assert (table.names, table.factors) == (["normal", "burnt", "raw"], ["heat"])
    assert table.notes == ["Columns without terms, left out: cure."]


def test_a_defect_may_take_several_columns_when_factors_are_in_rows(saved):
    table = read_defects(saved("factor,raw,raw\nheat,low,-\ntime,-,low\n"), ["heat", "time"])
    assert table.names == ["D0", "raw", "raw"]


def test_dashes_do_not_make_a_column_of_remarks_a_factor(saved):
    table = read_defects(saved("defect,heat,remark\nburnt,high,-\nraw,low,-\n"), ["heat"])
    assert table.factors == ["heat"]
