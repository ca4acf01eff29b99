import numpy as np
import pandas as pd
import pytest
from scipy import stats

from etalonic.analysis import audit


def noise(rows=200):
    values = np.random.default_rng(1).normal(size=(rows, 4))
    return pd.DataFrame(values, range(2, rows + 2), list("abcd"))


def test_sound_data_has_no_findings():
    X = noise()
    assert audit(X, X.a + X.b).to_frame().empty


def test_planted_faults_are_found():
    X = noise()
    X["fixed"] = "same"
    X["b"] += np.linspace(0, 3, 200)
    X.loc[50, "c"], X.loc[60, "d"] = 40, np.nan
    X.loc[[100, 101]] = X.loc[[99, 99]].to_numpy()
    y = np.where(X.index % 10 == 1, "poor", "good")
    found = audit(X, y)
    assert found.balance == {"good": 180, "poor": 20}
    assert (found.constant, found.missing, list(found.drift)) == (["fixed"], {"d": 1}, ["b"])
    assert [(o.column, o.rows) for o in found.outliers] == [("c", [50])]
    assert (found.duplicates, found.conflicts) == ([100], [101])


def test_drift_is_kruskal_and_wallis_share():
    values = noise().a.to_numpy() + np.linspace(0, 3, 200)
    expected = stats.kruskal(*np.split(values, 5)).statistic / 199
    assert audit(values).drift == {"x0": pytest.approx(expected)}


def test_sorting_by_class_is_not_drift():
    y = np.repeat([0, 1], 100)
    assert audit(noise() + 5 * y[:, None], y).drift == {}


def test_an_input_that_all_but_determines_the_target_is_named():
    X = noise()
    grades = pd.cut(X.a, [-9, -0.5, 0.5, 9], labels=["low", "fair", "high"])
    X["lot"], X["sample"] = grades.cat.codes.map("xyz".__getitem__), X.index.astype(str)
    X.loc[:40, "a"] = np.nan
    assert audit(X, grades).giveaways == pytest.approx({"a": 1, "lot": 1}, abs=0.005)
    assert list(audit(X, X.b**2 + X.c / 100).giveaways) == ["b"]
    assert not audit(X, X.b + X.c / 3).giveaways


@pytest.mark.parametrize("sizes", [(6, 6), (20, 20), (198, 2), (2,) * 50])
def test_chance_and_sorting_make_no_giveaways(sizes):
    y = np.repeat(range(len(sizes)), sizes)
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(len(y), 1000))).assign(fixed=1, text="a")
    assert not audit(X, y).giveaways
    assert not audit(X, y * 1.0).giveaways
