import pytest
from hypothesis import given
from hypothesis import strategies as st

from etalonic import InputError
from etalonic.io.cells import is_date, parse_number
from etalonic.io.selection import select_columns


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_any_float_reads_back_under_either_mark(value):
    assert parse_number(repr(value)) == value
    assert parse_number(repr(value).replace(".", ","), ",") == value


@pytest.mark.parametrize("text", ["1,234,567.5", "1.234.567,5", "1 234 567,5", "1'234'567.5"])
def test_thousands(text):
    assert parse_number(text) == 1234567.5


@pytest.mark.parametrize("text", ["", "<0,5", "32-33", "1/3", "1_0", "inf", "1e999", "1,2,3", "²"])
def test_not_numbers(text):
    assert parse_number(text) is None


def test_dates():
    dates = ["2024-01-31T10:00:00Z", "31.01.24", "1/31/2024 9:05 PM", "31 Jan 2024", "10:15"]
    assert all(map(is_date, dates))
    assert not any(map(is_date, ["32-33", "1.5", "A-1-2", "1.234.567"]))


NAMES = ["No", "ash, %", "t-1", "Fat", "2", "age"]


@pytest.mark.parametrize(
    ("choice", "positions"),
    [
        ("FAT", [3]),
        ("ash, %,last", [1, 5]),
        ("3-4,1", [2, 3, 0]),
        ("t-1..age", [2, 3, 4, 5]),
        ("t-1-fat", [2, 3]),
        ("2", [4]),
        (["1", "No"], [0]),
    ],
)
def test_selection(choice, positions):
    assert select_columns(NAMES, choice) == [NAMES[k] for k in positions]


@pytest.mark.parametrize(("choice", "hint"), [("agee", "did you mean 'age'"), ("7", "columns are")])
def test_unknown_columns(choice, hint):
    with pytest.raises(InputError, match=hint):
        select_columns(NAMES, choice)
