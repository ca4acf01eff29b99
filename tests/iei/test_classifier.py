import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import etalonic
from etalonic import iei
from etalonic.errors import InputError
from reference.stages import Learner

pytestmark = pytest.mark.filterwarnings("ignore:no container was found")
STAGES = ["class_levels", "feature_levels", "feature_tolerances"]


@parametrize_with_checks([iei.ContainerClassifier()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def simulated(seed, classes, rows, columns, apart=1.0):
    rng = np.random.default_rng(seed)
    blocks = [
        rng.normal(apart * rng.normal(size=columns), 1, (rows + k, columns)) for k in range(classes)
    ]
    return blocks, np.vstack(blocks), np.repeat(range(classes), [len(block) for block in blocks])


@given(
    seed=st.integers(0, 10_000),
    classes=st.integers(2, 4),
    columns=st.integers(4, 24),
    stages=st.sampled_from([STAGES, STAGES, STAGES[:1], STAGES[1:2], STAGES[2:]]),
    criterion=st.sampled_from(["shannon", "kullback"]),
)
def test_the_stages_match_the_plain_twin(seed, classes, columns, stages, criterion):
    blocks, X, y = simulated(seed, classes, 7, columns)
    grid = {
        "deltas": [2, 0.5, 1, 1.5],
        "levels": [0.7, 0.3, 0.5],
        "base": seed % classes,
        "scale": np.linspace(0.8, 1.2, columns).tolist(),
        "criterion": criterion,
    }
    assume(iei.sweep(blocks, **grid).best)
    twin = Learner([block.tolist() for block in blocks], **grid)
    twin.run(stages)
    ours = iei.ContainerClassifier(**grid, **{name: name in stages for name in STAGES}).fit(X, y)
    assert [result[:2] for result in ours.history_] == [
        (s, pytest.approx(e)) for s, e in twin.history
    ]
    assert ours.references_.tolist() == twin.state.references
    assert ours.tolerances_.tolist() == twin.state.widths
    assert ours.levels_.tolist() == twin.state.levels
    assert ours.radii_.tolist() == [container.radius for container in twin.found]
    expected = np.array([twin.memberships(row) for row in X.tolist()], float)
    np.testing.assert_array_equal(np.where(ours.radii_, ours.memberships(X), np.nan), expected)


@pytest.mark.parametrize("columns", [5, 32, 33, 310])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_exam_follows_the_definition(columns, dtype, tier, tmp_path):
    blocks, X, _ = simulated(0, 5, 30, columns, apart=2)
    swept = iei.sweep(blocks)
    iei.containers_model(swept, "abcde").save(tmp_path / "model")
    model, X = etalonic.load(tmp_path / "model"), X.astype(dtype)
    bits = abs(X - swept.centre) <= swept.best.delta
    distances = np.array([(bits != each.reference).sum(1) for each in swept.containers]).T
    radii = np.array(swept.best.radii)
    expected = np.where(radii, 1 - distances / np.maximum(radii, 1), -columns - distances)
    assert np.array_equal(model.scores(X), expected.astype(dtype))
    assert model.predict(X).tolist() == [
        "abcde"[row.argmax()] if row.max() >= 0 else None for row in expected
    ]


def test_strange_rows_are_unknown_on_request_and_outside_the_base():
    _, X, y = simulated(0, 2, 100, 100)
    labels, strange = np.array(["sound", "worn"])[y], np.c_[X[:1, :50], X[-1:, 50:]]
    fitted = iei.ContainerClassifier(base="sound", unknown=True).fit(X, labels)
    assert fitted.predict(strange).tolist() == [None]
    assert fitted.predict(X).tolist() == labels.tolist()
    assert np.array_equal(fitted.in_base(X), y == 0)
    assert fitted.set_params(unknown=False).fit(X, labels).predict(strange)[0] in labels


def test_units_do_not_matter_and_the_best_base_is_chosen():
    X, y = load_wine(return_X_y=True)
    fitted = iei.ContainerClassifier().fit(X, y)
    rescaled = X * 2.0 ** np.arange(X.shape[1])
    assert np.array_equal(
        iei.ContainerClassifier().fit(rescaled, y).memberships(rescaled), fitted.memberships(X)
    )
    assert fitted.score(X, y) == max(
        iei.ContainerClassifier(base=k).fit(X, y).score(X, y) for k in range(3)
    )
    assert np.array_equal(
        iei.ContainerClassifier(n_jobs=3).fit(X, y).references_, fitted.references_
    )
    np.testing.assert_allclose(iei.ContainerClassifier(deltas=[1]).fit(X, y).tolerances_, X.std(0))
    assert iei.ContainerClassifier(deltas=[3], scale=2).fit(X, y).tolerances_.tolist() == [6] * 13
    assert cross_val_score(fitted, X, y).mean() > 0.85


def test_a_class_that_can_never_be_predicted_is_named():
    (sound, worn), _, _ = simulated(0, 2, 20, 30, apart=3)
    labels = np.repeat(["sound", "twin", "worn"], [20, 20, 21])
    with pytest.warns(UserWarning, match=r"for the classes \['sound', 'twin'\]"):
        fitted = iei.ContainerClassifier(feature_levels=False, class_levels=False).fit(
            np.r_[sound, sound, worn], labels
        )
    assert fitted.without_container_ == ["sound", "twin"]


def test_without_containers_the_nearest_reference_answers():
    X, y = np.repeat([[0.0], [10.0]], 5, axis=0), np.repeat(["low", "high"], 5)
    fitted = iei.ContainerClassifier().fit(X, y)
    assert fitted.without_container_ == ["high", "low"]
    assert fitted.score(X, y) == 1
    assert not fitted.in_base(X).any()
    with pytest.raises(InputError, match="no container"):
        iei.containers_model(iei.sweep([X[:5], X[5:]]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base": 7}, "base must be one of the class labels"),
        ({"scale": [1, 2]}, "scale has 2 values for 3 columns"),
        ({"criterion": "gini"}, "choose from shannon"),
        ({"levels": [2]}, "levels must be in"),
        ({"deltas": np.arange(70_000)}, "at most 65,000 deltas"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        iei.ContainerClassifier(**options).fit(np.eye(3), [0, 1, 1])


def test_an_unknown_answer_scores_as_a_wrong_one():
    X, y = np.repeat(np.eye(3), 20, axis=1).repeat(5, axis=0), np.repeat(["a", "b", "c"], 5)
    fitted = iei.ContainerClassifier(unknown=True).fit(X, y)
    rows = np.vstack([X[:3], np.tile([0, 1], 30)])
    assert fitted.predict(rows).tolist() == ["a", "a", "a", None]
    assert fitted.score(rows, ["a", "a", "b", "a"]) == 0.5
