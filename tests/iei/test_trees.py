import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import recall_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import etalonic
from etalonic import _core
from etalonic.errors import InputError
from etalonic.iei import ContainerForestClassifier, ContainerTreeClassifier


def forest(n_estimators=10, **options):
    return ContainerForestClassifier(n_estimators, **{"random_state": 0} | options)


both = pytest.mark.parametrize("make", [ContainerTreeClassifier, forest], ids=["tree", "forest"])


def exemptions(estimator):
    if isinstance(estimator, ContainerForestClassifier):
        return {"check_sample_weight_equivalence_on_dense_data": "the fit is randomised"}
    return {}


@parametrize_with_checks([ContainerTreeClassifier(), forest(20)], expected_failed_checks=exemptions)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def plain_probabilities(path, X):
    """Reads the saved file as the manual describes it, and walks each row down each tree."""
    saved = json.loads(path.read_text())["predictor"]
    total = np.zeros((len(X), saved["classes"]))
    for tree in saved["trees"]:
        checks = zip(
            *(tree[key] for key in ("features", "limits", "upper", "missing_fails")), strict=True
        )
        weights = zip(tree["labels"], tree["weights"], strict=True)
        containers, leaves = enumerate(tree["radii"]), iter(tree["leaf_classes"])
        reaching = {0: np.arange(len(X))}
        for node, count in enumerate(tree["checks"]):
            rows = reaching[node]
            if count == 0:
                labels, amounts = zip(*(next(weights) for _ in range(next(leaves))), strict=True)
                total[np.ix_(rows, labels)] += np.divide(amounts, sum(amounts))
                continue
            failed = np.zeros(len(rows))
            for feature, limit, upper, missing_fails in (next(checks) for _ in range(count)):
                x = X[rows, feature].astype(float)
                failed += np.where(np.isnan(x), missing_fails, (x > float(limit)) == upper)
            number, radius = next(containers)
            reaching[2 * number + 1], reaching[2 * number + 2] = (
                rows[failed <= radius],
                rows[failed > radius],
            )
    return total / len(saved["trees"])


def with_gaps(X, share, seed=0):
    return np.where(np.random.default_rng(seed).random(X.shape) < share, np.nan, X)


@both
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_predictions_follow_the_saved_checklists(make, dtype, gaps, tier, tmp_path):
    X, y = make_classification(1100, 70, n_informative=50, n_classes=4, class_sep=3, random_state=0)
    X[:, :30] = X[:, :30].round()
    X = with_gaps(X, gaps).astype(dtype)
    fitted = make(min_leaf_weight=20 * gaps).fit(X[:700], y[:700])
    fitted.save(tmp_path / "model")
    found = fitted.predict_proba(X)
    np.testing.assert_allclose(found, plain_probabilities(tmp_path / "model", X), atol=1e-7)
    for rows in (1, 15, 16, 64, 65, 1025):
        assert np.array_equal(fitted.predict_proba(X[:rows]), found[:rows])
    assert np.array_equal(etalonic.load(tmp_path / "model").scores(X), found)
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict_proba(X), found)


@both
def test_the_model_depends_on_neither_threads_nor_instructions(make, tier):
    X, y = load_digits(return_X_y=True)
    X = with_gaps(X, 0.05)
    here = pickle.dumps(make(n_jobs=3).fit(X, y).model_)
    _core.use_tier("baseline")
    assert here == pickle.dumps(make().fit(X, y).model_)


@given(st.integers(0, 10_000), st.integers(1, 5), st.sampled_from([1e-300, 1e-3, 1, 1e9, 1e307]))
def test_a_forest_fits_any_distinct_rows(seed, columns, scale):
    rng = np.random.default_rng(seed)
    X = np.unique(rng.integers(-6, 7, (40, columns)), axis=0) * float(scale)
    X[X == 0] = np.nan
    y = rng.integers(3, size=len(X))
    assert np.array_equal(forest(3).fit(X, y).predict_proba(X).max(1), np.ones(len(X)))


def test_one_check_is_the_split_that_an_entropy_tree_makes():
    X, y = load_breast_cancer(return_X_y=True)
    X = X.argsort(0).argsort(0) // 10
    ours = ContainerTreeClassifier(max_checks=1, max_depth=1).fit(X, y)
    peer = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X))


def test_a_two_of_five_rule_becomes_one_container():
    X = np.random.default_rng(0).integers(0, 10, (2000, 12))
    tree = ContainerTreeClassifier().fit(X[:1000], (X[:1000, :5] > 6).sum(1) > 2)
    assert tree.n_containers_ == 1
    assert tree.score(X[1000:], (X[1000:, :5] > 6).sum(1) > 2) == 1
    assert tree.feature_importances_[:5].sum() == pytest.approx(1)


@pytest.mark.parametrize("noise", [0, 0.2])
def test_both_hold_up_beside_scikit_learn(noise):
    X, test_X, y, test_y = train_test_split(*load_digits(return_X_y=True), random_state=0)
    rng = np.random.default_rng(0)
    y = np.where(rng.random(len(y)) < noise, rng.permutation(y), y)

    def score(estimator):
        return estimator.fit(X, y).score(test_X, test_y)

    assert score(ContainerTreeClassifier()) > score(DecisionTreeClassifier(random_state=0)) + 0.03
    assert score(forest(30)) > score(RandomForestClassifier(30, random_state=0)) - 0.01


def test_noise_is_pruned_away_and_exclusive_or_is_not():
    rng = np.random.default_rng(0)
    X, noise = rng.uniform(-1, 1, (3000, 3)), rng.integers(2, size=3000)
    assert ContainerTreeClassifier().fit(X, noise).n_containers_ == 0
    assert ContainerTreeClassifier(pruning=0).fit(X, noise).n_containers_ > 100
    y = X[:, 0] * X[:, 1] > 0
    assert ContainerTreeClassifier().fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.93


@both
def test_a_missing_reading_can_be_the_signal(make):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 3)), rng.integers(2, size=400)
    X[y == 1, 1] = np.nan
    assert make().fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.97


def test_a_forest_with_many_random_gaps_holds_up_beside_scikit_learn():
    X, y = load_digits(return_X_y=True)
    X, test_X, y, test_y = train_test_split(with_gaps(X, 0.3), y, random_state=0)
    peer = RandomForestClassifier(30, random_state=0).fit(X, y)
    assert forest(30).fit(X, y).score(test_X, test_y) > peer.score(test_X, test_y)


@both
def test_a_reading_never_missing_in_training_goes_with_the_majority(make):
    for majority in (0, 1):
        y = np.repeat([majority, 1 - majority], [30, 10])
        assert make().fit(y[:, None], y).predict([[np.nan]]) == majority


@both
def test_a_rare_class_at_the_end_of_a_long_column_is_found(make):
    X = np.random.default_rng(0).normal(size=(40_000, 2))
    assert recall_score(X[:, 0] > 3.2, make().fit(X, X[:, 0] > 3.2).predict(X)) == 1


@both
@pytest.mark.parametrize("wrong_labels", [0, 0.05])
def test_hard_tolerances_on_many_readings_are_found(make, wrong_labels):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5000, 15))
    y = (abs(X) > 2.2).any(1)
    fitted = make().fit(X[:3000], y[:3000] ^ (rng.random(3000) < wrong_labels))
    assert fitted.score(X[3000:], y[3000:]) > 0.94


def test_a_few_examples_of_distinct_classes_are_told_apart():
    y = np.arange(12) % 4
    X = np.random.default_rng(0).normal(y[:, None], 0.1, (12, 500))
    assert ContainerTreeClassifier().fit(X, y).score(X, y) == 1


@both
def test_rows_that_come_in_turns_are_sampled_from_every_turn(make):
    rng = np.random.default_rng(0)
    machine, y = np.arange(2**15) % 2, np.arange(2**15) // 2 % 2
    X = np.c_[machine, rng.random(len(y)) + (y == machine)]
    assert make().fit(X, y).score(X, y) > 0.98


@both
def test_rare_causes_of_a_common_class_are_found(make):
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=(60_000, 2)), np.zeros((60_000, 10))]
    X[np.arange(100), 2 + np.arange(100) % 10] = 1
    y = (X[:, 0] > 0) | (X[:, 1] > 3) | X[:, 2:].any(1)
    fitted = make().fit(X, y)
    assert fitted.predict(X[:100]).all()
    assert fitted.predict(np.c_[[-1, -1], [2.8, 3.2], np.zeros((2, 10))]).tolist() == [False, True]


@both
@pytest.mark.parametrize("spread", [0, 3])
def test_a_few_heavy_rows_do_not_silence_the_others(make, spread):
    X, test_X, y, test_y = train_test_split(*load_digits(return_X_y=True), random_state=0)
    weights = np.random.default_rng(0).lognormal(0, spread, len(y))
    weights[0] = 5000.5
    assert make().fit(X, y, weights).score(test_X, test_y) > 0.78


@both
def test_weights_shift_the_answers(make):
    X, y = make_classification(
        4000, 8, n_informative=6, weights=[0.95], class_sep=0.5, random_state=0
    )

    def recall(sample_weight=None, **options):
        fitted = make(**options).fit(X[:2000], y[:2000], sample_weight)
        return recall_score(y[2000:], fitted.predict(X[2000:]))

    assert recall(class_weight="balanced") > recall() + 0.08
    assert recall(np.where(y[:2000], 0.019, 0.001)) > recall() + 0.08


def test_whole_weights_count_as_repeats_and_tiny_ones_do_not_prune_everything():
    X, y = load_iris(return_X_y=True)
    repeats = np.random.default_rng(0).integers(4, size=len(y))
    weighted = ContainerTreeClassifier().fit(X, y, repeats)
    assert (
        weighted.checklists()
        == ContainerTreeClassifier().fit(X.repeat(repeats, 0), y.repeat(repeats)).checklists()
    )
    for scale in (1e-300, 1e-6, 1e200):
        assert ContainerTreeClassifier().fit(X, y, scale * (repeats + 1)).score(X, y) > 0.93


def test_size_limits_hold():
    X, y = load_digits(return_X_y=True)
    for make in (ContainerTreeClassifier, forest):
        model = make(max_checks=3, max_depth=4, min_leaf_weight=25).fit(X, y).model_
        lists = etalonic.iei.checklists(model).containers
        leaves = [
            way for each in lists for way in (each.inside, each.outside) if not isinstance(way, int)
        ]
        assert 5 < len(lists) <= 15
        assert max(len(each.checks) for each in lists) == 3
        assert min(leaf.rows for leaf in leaves) >= 25


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (ContainerTreeClassifier(max_checks=256), "max_checks must be from 1 to 255"),
        (ContainerTreeClassifier(max_depth=1.5), "max_depth must be a whole number"),
        (ContainerTreeClassifier(pruning=-1), "pruning must be finite and not negative"),
        (ContainerTreeClassifier(pruning="much"), "pruning must be a number"),
        (forest(0), "n_estimators must be a whole number from 1"),
        (forest(10**6), "from 1 to 100,000 trees"),
        (forest(max_features="sqrt"), "max_features must be a whole number"),
        (forest(min_leaf_weight=np.nan), "min_leaf_weight must not be negative"),
    ],
)
def test_bad_options_are_named(estimator, message):
    with pytest.raises(InputError, match=message):
        estimator.fit([[0], [1]], [0, 1])
