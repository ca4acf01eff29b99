import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from etalonic import analysis, nn
from etalonic.analysis.cuts import choose_cuts
from etalonic.errors import InputError

quiet = pytest.mark.filterwarnings("ignore:no feature reaches")


@pytest.fixture
def flours():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "gluten": random.uniform(24, 36, 200).round(1),
            "ash": random.normal(0.6, 0.05, 200),
            "mill": random.choice(["north", "south"], 200),
        }
    )
    return table, np.where(table.gluten.between(28, 31.95), "good", "poor")


def test_correlations_match_scipy_over_the_rows_that_have_a_reading(flours):
    table, grades = flours
    table.loc[::7, "ash"] = np.nan
    found = analysis.screen(table, grades, {"ash": [0.55, 0.62]})
    features = found.steps.transform(table)
    assert found.features[-5:] == [
        "ash < 0.55",
        "ash 0.55-0.62",
        "ash >= 0.62",
        "mill north",
        "mill south",
    ]
    for (feature, grade), r in np.ndenumerate(found.r):
        known = ~np.isnan(features[:, feature])
        expected = stats.pearsonr(
            features[known, feature], 1.0 * (grades[known] == found.classes[grade])
        )
        assert (r, found.p[feature, grade]) == pytest.approx(tuple(expected), rel=1e-9, abs=1e-13)


@quiet
def test_the_selector_matches_scipy_on_any_numbers():
    X, y = np.random.default_rng(3).normal(1e6, 1, (50, 3)), np.arange(50) % 3
    X[:5, 0], X[:, 2] = np.nan, 0.1
    found = analysis.InformativeSelector().fit(X, y).screening_
    expected = stats.pearsonr(X[5:, 0], 1.0 * (y[5:] == 1))
    assert (found.r[0, 1], found.p[0, 1]) == pytest.approx(tuple(expected))
    assert np.isnan(found.r[2]).all()


def test_a_class_in_the_middle_gets_its_own_round_range(flours):
    found = analysis.screen(*flours)
    assert found.informative == {"good": ["gluten 28-32"], "poor": ["gluten 28-32"]}
    assert found.to_frame().iloc[0].tolist()[:3] == ["good", "gluten 28-32", pytest.approx(1)]


def test_stars_and_strength_follow_the_method():
    r, p = np.array([[0.9, -0.71, 0.7, 0.5, 0.49], [0.02, 0.009, 0.001, 0.049, 0.05]])[..., None]
    frame = analysis.Screening(list("abcde"), ["x"], r, p).to_frame()
    assert frame.stars.tolist() == ["*", "**", "**", "*", ""]
    assert frame.strength.tolist() == ["strong", "strong", "medium", "medium", "weak"]
    assert frame.informative.tolist() == [False, True, False, False, False]


def test_choosing_cuts_does_not_make_noise_informative():
    random = np.random.default_rng(1)
    found = analysis.screen(random.normal(size=(40, 200)), np.arange(40) % 2)
    assert found.informative == {0: [], 1: []}


def test_without_classes_the_cuts_are_quartiles_that_keep_ties_together():
    assert choose_cuts(np.arange(100.0)) == [25, 50, 75]
    assert choose_cuts(np.array([0, 0, 0, 0, 0, 0, 0, 10.0])) == [10]
    assert choose_cuts(np.array([3, 3, np.nan])) == []


def test_constant_ranges_have_no_correlation_and_gaps_are_counted():
    ranges = {"x0": {"never": (50, 60), "some": (0, 2)}}
    found = analysis.screen(np.c_[[0, 1, 2, 3], [0.1] * 4], list("aabb"), ranges)
    assert np.isnan(found.r[[0, 2]]).all()
    assert found.uncovered == {"x0": 2}


@pytest.mark.parametrize(
    ("y", "ranges", "message"),
    [
        ("aaaa", None, "two or more classes"),
        ("ab", None, "each of the 4 rows"),
        (["a", None, "b", "b"], None, "row 1 has no class"),
        ("aabb", {"x0": [2, 1]}, "low to high"),
        ("aabb", {"x9": [1]}, "'x9' has ranges"),
    ],
)
def test_bad_input_is_named(y, ranges, message):
    with pytest.raises(InputError, match=message):
        analysis.screen(np.arange(4.0)[:, None], list(y), ranges)


@quiet
@parametrize_with_checks([analysis.RangeEncoder(), analysis.InformativeSelector()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_steps_name_their_features_and_go_into_a_model(flours):
    table, grades = flours[0].drop(columns="mill"), flours[1]
    pipeline = make_pipeline(analysis.RangeEncoder(), analysis.InformativeSelector(at_least=0))
    assert pipeline.fit(table, grades).get_feature_names_out().tolist() == ["gluten 28-32"]
    network = nn.MLPClassifier((3,), random_state=0).fit(pipeline[0].transform(table), grades)
    assert (network.model_.with_steps(pipeline[0].steps_).predict(table) == grades).all()


def test_screening_inside_folds_finds_nothing_in_noise_and_says_so():
    X, y = np.random.default_rng(2).normal(size=(60, 150)), np.arange(60) % 2
    steps = analysis.RangeEncoder(), analysis.InformativeSelector(at_least=20), LogisticRegression()
    with pytest.warns(UserWarning, match="keeps its 20 strongest"):
        held_out = cross_val_score(make_pipeline(*steps), X, y).mean()
        in_sample = make_pipeline(*steps).fit(X, y).score(X, y)
    assert held_out < 0.7 < 0.9 < in_sample
