import numpy as np
import pandas as pd
import pytest

from etalonic import InputError
from etalonic.io import read_table
from etalonic.workflows.dataset import prepare
from etalonic.workflows.folds import make_folds

ROWS = np.arange(60)
RANDOM = np.random.default_rng(0)
READINGS = RANDOM.normal(size=60).round(4)


@pytest.fixture
def table(tmp_path):
    def make(**columns):
        pd.DataFrame({"x": READINGS, **columns}).to_csv(tmp_path / "t.csv", index=False)
        return read_table(tmp_path / "t.csv")

    return make


@pytest.mark.parametrize(
    ("targets", "task"),
    [
        ({"y": np.where(ROWS % 2, "a", "b")}, "classes"),
        ({"y": ROWS % 3 + 1.0}, "classes"),
        ({"y": ROWS % 3 * 100}, "quantities"),
        ({"y": ROWS % 3 / 2}, "quantities"),
        ({"y": ROWS % 15}, "quantities"),
        ({"y": ROWS % 2, "z": 1 - ROWS % 2}, "classes"),
        ({"y": ROWS % 2, "z": ROWS // 30}, "labels"),
        ({"y": ROWS % 2, "z": ROWS % 3}, "quantities"),
    ],
)
def test_tells_the_task(table, targets, task):
    assert prepare(table(**targets), list(targets)).task == task


def test_sample_numbers_and_dates_are_left_out(table):
    made = table(
        y=READINGS**2,
        count=RANDOM.permutation(60) + 500,
        Batch_ID=ROWS // 3,
        code=[f"S-{row}" for row in ROWS],
        day=pd.date_range("2024-01-01", periods=60),
        date=45000 + ROWS * 7,
        time=45000 + ROWS / 24,
        mixing_time=ROWS / 4,
        nothing=np.nan,
        age=RANDOM.integers(1, 365, 60),
        mill=np.where(ROWS % 2, "east", "west"),
    )
    data = prepare(made, ["y"])
    assert list(data.inputs) == ["x", "mixing_time", "age", "mill"]
    assert list(data.left_out) == ["count", "Batch_ID", "code", "day", "date", "time", "nothing"]
    assert list(prepare(made, ["y"], inputs=["count,day,1-2"]).inputs) == ["count", "x"]


def test_repeated_sample_names_are_left_out_with_advice(table):
    made = table(y=READINGS**2, sample=[f"S{row // 3}" for row in ROWS], партия=ROWS // 6)
    reasons = prepare(made, ["y"]).left_out
    assert list(reasons) == ["sample", "партия"]
    assert all("--group" in reason for reason in reasons.values())


def test_a_long_table_takes_fewer_names(table, monkeypatch):
    monkeypatch.setattr("etalonic.workflows.columns._MOST_FEATURE_CELLS", 60 * 15)
    made = table(y=READINGS**2, mill=[f"M{row // 3}" for row in ROWS])
    assert prepare(made, ["y"]).left_out == {"mill": "over 15 different names"}


def test_rows_without_a_target_are_named(table):
    data = prepare(table(y=np.where(ROWS == 3, np.nan, ROWS / 2)), ["y"])
    assert len(data.inputs) == 59
    assert data.notes == ["Left out for an empty target: row 5."]


def test_useless_targets_are_refused(table):
    with pytest.raises(InputError, match="two different values"):
        prepare(table(y=1), ["y"])
    with pytest.raises(InputError, match="too many for classes"):
        prepare(table(y=ROWS / 7), ["y"], task="classes")


@pytest.mark.parametrize("ordered", [False, True])
def test_groups_stay_whole(table, ordered):
    data = prepare(table(y=READINGS**2, lot=ROWS % 12), ["y"], group="lot")
    folds = make_folds(data, ordered=ordered).of_row
    assert list(data.inputs) == ["x"]
    assert (folds.reshape(5, 12) == folds[:12]).all()
    assert len(set(folds)) == 5


def test_copies_stay_together(table):
    data = prepare(table(x=np.tile(READINGS[:30], 2), y=ROWS / 2), ["y"])
    folds = make_folds(data).of_row
    assert (folds[:30] == folds[30:]).all()


def test_blocks_and_classes(table):
    blocks = make_folds(prepare(table(y=READINGS**2), ["y"]), ordered=True)
    assert blocks.of_row.tolist() == (ROWS // 12).tolist()
    for ordered in (False, True):
        folds = make_folds(prepare(table(y=ROWS // 50), ["y"]), ordered=ordered).of_row
        assert np.bincount(folds[50:]).tolist() == [2] * 5
