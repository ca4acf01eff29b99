import inspect
import json
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from etalonic import InputError
from etalonic.model import Input, Model, Status, Steps
from fitted_models import KINDS, fitted

LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "swapped": lambda X: X.astype(X.dtype.newbyteorder()),
    "frame": pd.DataFrame,
    "list": np.ndarray.tolist,
}


def named(model, names):
    return model.with_steps(Steps([Input(name) for name in names]))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.uint8])
@pytest.mark.parametrize("rows", [1, 3, 5001])
def test_any_layout_gives_the_same_scores(mirror, layout, dtype, rows):
    X = np.random.default_rng(0).uniform(0, 9, (rows, 11)).astype(dtype)
    assert_array_equal(mirror(11).predict(LAYOUTS[layout](X)), X)


def test_no_rows_give_no_answers(mirror):
    assert mirror(2).predict(np.empty((0, 2))).shape == (0, 2)
    assert mirror(2, "probabilities").assess(np.empty((0, 2))).answers.shape == (0,)


@pytest.mark.parametrize("order", "CF")
def test_threads_do_not_change_the_result(mirror, order):
    X = np.asarray(np.random.default_rng(0).uniform(-1, 11, (100_000, 3)), order=order)
    found = mirror(3, "memberships").assess(X, n_jobs=3)
    assert_array_equal(found.answers, X.argmax(1).astype(str))
    assert_array_equal(found.status, ((X < 0) | (X > 10)).any(1))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("width", [1, 7, 16, 27, 70])
def test_a_bad_reading_is_found_in_any_column(mirror, tier, dtype, width):
    model, ones = mirror(width), np.ones((width, width), dtype)
    cases = {10: Status.OK, 10.5: Status.OUTSIDE, -1: Status.OUTSIDE}
    for value, status in (cases | dict.fromkeys([np.nan, -np.inf], Status.UNUSABLE)).items():
        found = model.assess(np.where(np.eye(width), dtype(value), ones))
        assert (found.status == status).all()
        assert np.isnan(found.scores).all() == (status == Status.UNUSABLE)


@pytest.mark.parametrize("layout", ["C", "Fortran"])
@pytest.mark.parametrize("rows", [1, 4000])
@pytest.mark.parametrize(("value", "reason"), [(np.nan, "missing"), (np.inf, "infinite")])
def test_predict_names_the_unusable_cell(mirror, tier, layout, rows, value, reason):
    X = np.ones((rows, 3))
    X[-1, 1] = value
    with pytest.raises(InputError, match=f"row {rows - 1}, column 'ash': the value is {reason}"):
        named(mirror(3), ["a", "ash", "c"]).predict(LAYOUTS[layout](X))


def test_a_model_that_takes_missing_values_still_refuses_infinity(tier):
    model, _ = fitted("tree")
    X = np.full((100, 4), np.nan)
    assert len(model.predict(X)) == 100
    X[57, 2] = -np.inf
    with pytest.raises(InputError, match="row 57, column 2: the value is infinite"):
        model.predict(X)


def test_a_training_value_rounded_to_float32_is_in_range(mirror):
    model = mirror(1, inputs=[{"low": 0.7, "high": 1.1}])
    assert not model.assess(np.float32([[0.7], [1.1]])).status.any()


def test_masked_values_are_missing(mirror):
    with pytest.raises(InputError, match="row 0, column 1: the value is missing"):
        mirror(2).predict(np.ma.masked_equal([[1.0, 2.0]], 2))


@pytest.mark.parametrize(
    "labels", [["a", "Мука"], [-3, 2**62 + 1], [0.1, 2.0], [False, True]], ids=str
)
def test_labels_keep_their_type(mirror, labels):
    model = mirror(2, "probabilities").with_outputs(np.array(labels))
    X = np.array([[0.2, 0.8], [0.5, 0.5]])
    for found in model.predict(X), model.predict(X.tolist()):
        assert_array_equal(found, np.array(labels[::-1]), strict=True)


def test_labels_of_mixed_types_are_refused(mirror):
    with pytest.raises(InputError, match="not int and str"):
        mirror(2, "probabilities").with_outputs([1, "a"])


def test_a_low_best_score_is_unknown(mirror):
    model = mirror(2, "memberships").with_outputs([7, 8], unknown_below=0)
    X = np.array([[-0.1, -2], [-1, 0]])
    assert model.predict(X).tolist() == model.predict(X.tolist()).tolist() == [None, 8]
    assert model.class_indices(X).tolist() == [-1, 1]
    assert [model.choose(row) for row in X] == [None, 8]


def test_an_unusable_row_has_no_class(mirror):
    found = mirror(2, "probabilities").assess([[np.nan, 1], [0, 1]])
    assert found.answers.tolist() == [None, "1"]


def test_independent_labels(mirror):
    assert mirror(3, "labels").predict(np.array([[0.9, 0.5, 0.6]])).tolist() == [[1, 0, 1]]


def test_tables_are_matched_by_name(mirror):
    model = named(mirror(2), ["a", "7"])
    frame = pd.DataFrame({"note": ["x"], 7: pd.array([2], "Int64"), "a": [1.5]})
    assert model.predict(frame).tolist() == model.predict({"7": 2, "a": 1.5}).tolist() == [[1.5, 2]]
    assert model.predict(pd.DataFrame({"7": [2.0], "a": [1.5]})).tolist() == [[1.5, 2]]


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame({"a": [1]}), "lacks the column 'b'"),
        (pd.DataFrame([[1, 2, 3]], columns=list("abb")), "more than one column 'b'"),
        ({"a": [1, 2], "b": [1]}, "of one length"),
        ({"a": [1, 2], "b": [1, "<0,5"]}, "row 1, column 'b': '<0,5' is not a number"),
        (pd.DataFrame({"a": [1], "b": pd.array([None], "Int64")}), "'b': the value is missing"),
        ({"a": [1], "b": np.zeros(1, "datetime64[ns]")}, "1970.* is not a number"),
        (np.ones((1, 3)), "takes 2 columns, not 3"),
        (np.ones(2), r"write one row as \[row\]"),
        (np.ones((1, 2), complex), "is not a number"),
    ],
)
def test_bad_input_is_explained(mirror, X, message):
    with pytest.raises(InputError, match=message):
        named(mirror(2), "ab").predict(X)


def test_tiles_must_be_as_in_training():
    model, X = fitted("tiles")
    assert model.assess(X).answers[1] is None  # far brighter than any class
    with pytest.raises(InputError, match="tile 2: a pixel is NaN"):
        model.predict(X)
    with pytest.raises(InputError, match=r"shape \(n, 4, 4\), not \(1, 5, 4\)"):
        model.predict(np.zeros((1, 5, 4), np.uint8))
    with pytest.raises(InputError, match="takes uint8 pixels, not uint16"):
        model.predict(np.zeros((1, 4, 4), np.uint16))
    with pytest.raises(InputError, match="takes tiles"):
        model.predict(np.zeros((1, len(model.inputs))))


@pytest.mark.parametrize("kind", KINDS)
def test_threads_share_a_model(kind):
    model, X = fitted(kind)
    X = np.concatenate([X] * 200)
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(model.assess, [X] * 8):
            assert_array_equal(found.scores, model.assess(X).scores)


@pytest.mark.parametrize("answer", ["quantities", "memberships"])
def test_one_row_runs_no_python_and_leaks_nothing(mirror, answer):
    model, row, events = mirror(2, answer), np.ones((1, 2), np.float32), []
    model = model.with_outputs(["first", "second"], unknown_below=0)
    label = model.predict(row)[0]
    before = sys.getrefcount(label), sys.getrefcount(row)
    sys.setprofile(lambda frame, event, argument: events.append(event))
    model.predict(row)
    sys.setprofile(None)
    assert "call" not in events
    assert (sys.getrefcount(label), sys.getrefcount(row)) == before


def test_predict_is_like_any_method(mirror):
    assert pickle.loads(pickle.dumps(mirror(1).predict, protocol=0))(X=[[2]]) == 2
    assert list(inspect.signature(Model.predict).parameters) == ["self", "X", "n_jobs"]
    assert "matched by name" in Model.predict.__doc__


def test_a_score_that_overflows_is_no_prediction(document):
    counts = document(1)
    counts["predictor"]["output"] = "exponential"
    model = Model.from_json(json.dumps(counts))
    assert model.assess([[1.0], [1e4]]).status.tolist() == [Status.OK, Status.UNUSABLE]
    with pytest.raises(InputError, match="too large"):
        model.predict(np.array([[1e4]]))
