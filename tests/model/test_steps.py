import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from etalonic import InputError
from etalonic.model import Feature, Input, Status, Steps


@pytest.fixture(params=[object, "string", "category"])
def frame(request):
    mills = pd.Series(["west", "east", None, "west", "west"], dtype=request.param)
    return pd.DataFrame({"ash": [1, np.nan, 2, 9, 3], "mill": mills})


def test_learned_steps_agree_with_pandas(frame, mirror):
    dummies = pd.get_dummies(frame["mill"], dtype=float).mask(frame["mill"].isna())
    expected = pd.concat([frame["ash"].fillna(2.5), dummies.fillna(dummies.mean())], axis=1)
    steps = Steps.learn(frame)
    assert steps.inputs == (Input("ash", (), 1, 9), Input("mill", ("east", "west"), 0, 1))
    assert steps.feature_names == ["ash", "mill = east", "mill = west"]
    assert_array_equal(steps.transform(frame), expected)
    found = mirror(3).with_steps(steps).assess(frame[["mill", "ash"]])
    assert_array_equal(found.scores, expected)
    assert found.status.tolist() == [0, Status.IMPUTED, Status.IMPUTED, 0, 0]


def test_without_imputing_missing_stays_missing(frame):
    assert np.isnan(Steps.learn(frame, impute=False).transform(frame)).sum(0).tolist() == [1, 1, 1]
    assert Steps.learn(frame[["ash"]], impute=False).features == ()


def test_an_unseen_category_is_outside(frame, mirror):
    model = mirror(3).with_steps(Steps.learn(frame))
    for X in {"ash": [2], "mill": ["north"]}, [[2, "north"]], [[2, 0.5]], [[2, 2]]:
        found = model.assess(X)
        assert (found.scores.tolist(), found.status.tolist()) == ([[2, 0, 0]], [Status.OUTSIDE])


def test_numeric_cells_find_their_category():
    steps = Steps.learn({"line": ["1", "2", "2b"]})
    assert_array_equal(steps.encode({"line": [2.0, np.nan, 1.0]}).ravel(), [1, np.nan, 0])


def test_a_categorical_column_of_numbers_is_not_a_quantity():
    frame = pd.DataFrame({"line": pd.Categorical([3, None, 7]), "shift": [3, 3, 7]})
    assert Steps.learn(frame).feature_names == ["line = 3", "line = 7", "shift"]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_range_holds_its_low_end_only(dtype):
    steps = Steps([Input("gluten")], [Feature(0, range=(32.1, 33.3))])
    assert steps.transform(dtype([[32], [32.1], [33.3]])).ravel().tolist() == [0, 1, 0]
    assert steps.feature_names == ["32.1 <= gluten < 33.3"]


@pytest.mark.parametrize("order", "CF")
def test_lags_reach_across_blocks(mirror, order):
    X = np.asarray(np.random.default_rng(0).normal(size=(40_000, 2)), order=order)
    features = [Feature(0, offset=1, scale=4), Feature(1, 1, impute=0), Feature(1, 700, impute=7)]
    model = mirror(3).with_steps(Steps([Input(), Input()], features))
    late = pd.Series(X[:, 1])
    expected = [(X[:, 0] - 1) / 4, late.shift(1, fill_value=0), late.shift(700, fill_value=7)]
    found = model.assess(X, n_jobs=2)
    assert_allclose(found.scores, np.column_stack(expected))
    assert_array_equal(found.status == Status.IMPUTED, np.arange(len(X)) < 700)


def test_an_input_that_no_feature_uses_may_be_missing(mirror):
    model = mirror(1).with_steps(Steps([Input(), Input()], [Feature(1)]))
    assert model.predict([[np.nan, 3]]).tolist() == [3]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (Steps([Input("a"), Input("b")]), "predictor has 1 features"),
        (Steps([Input("a")], [Feature(1)]), "no such input"),
        (Steps([Input("a")], [Feature(0, scale=0)]), "scale not 0"),
        (Steps([Input("a")], [Feature(0, range=(2, 1))]), "ends before it starts"),
        (Steps([Input("a"), Input("a")], [Feature(0)]), "'a' appears twice"),
    ],
)
def test_steps_must_fit(mirror, steps, message):
    with pytest.raises(InputError, match=message):
        mirror(1).with_steps(steps)


def test_the_missing_value_of_pandas_is_missing_outside_a_frame_too(frame):
    steps = Steps.learn(frame)
    for row in {"ash": pd.NA, "mill": pd.NA}, [[pd.NA, pd.NA]]:
        assert np.isnan(steps.encode(row)).all()


@pytest.mark.parametrize("text", [False, True])
def test_a_wide_table_is_learned_as_its_columns_would_be_alone(text, monkeypatch):
    random = np.random.default_rng(0)
    values = random.normal(size=(12, 300))
    gaps = random.random(values.shape) < np.linspace(0, 1, 300)
    values[gaps] = random.choice([np.nan, np.inf, -np.inf], gaps.sum())
    table = pd.DataFrame(values).add_prefix("x")
    table = table.assign(mill=["a", "b", "b"] * 4) if text else table
    medians = [np.median(c[np.isfinite(c)]) if np.isfinite(c).any() else 0 for c in values.T]
    by_column = Steps.learn(dict(table.items()))
    fetched, fetch = [], pd.DataFrame.__getitem__
    monkeypatch.setattr(
        pd.DataFrame, "__getitem__", lambda frame, key: fetched.append(key) or fetch(frame, key)
    )
    steps = Steps.learn(table)
    assert steps == by_column
    assert [feature.impute for feature in steps.features] == medians + [1 / 3, 2 / 3] * text
    assert len(fetched) < 5
