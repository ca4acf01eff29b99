import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import etalonic
from etalonic import iei
from etalonic.errors import InputError
from etalonic.model import Feature, Input, Steps


@pytest.fixture(scope="module")
def ovens():
    heat = np.tile([180.0, 190, 230, 240], 20)
    return pd.DataFrame({"heat": heat, "belt": 1.0}), np.where(heat > 200, "burnt", "good")


def test_a_tree_prints_in_names_and_units(ovens):
    assert str(iei.ContainerTreeClassifier().fit(*ovens).checklists()) == (
        "Container 1: one check must pass\n"
        "    heat <= 210\n"
        "  inside: good (40 of 40 training rows)\n"
        "  outside: burnt (40 of 40 training rows)"
    )


@pytest.mark.parametrize(
    "row",
    [
        [233, 1],
        {"belt": 1, "heat": 233},
        pd.Series({"belt": 1, "heat": 233}),
        pd.DataFrame({"heat": [233], "belt": [1]}),
    ],
)
def test_a_row_is_explained_by_its_failed_checks(ovens, row):
    assert str(iei.ContainerTreeClassifier().fit(*ovens).explain(row)) == (
        "Container 1: outside; 1 of 1 checks failed, 0 may\n"
        "    heat is 233; tolerance: <= 210\n"
        "Class: burnt (40 of 40 training rows)"
    )


def test_the_printed_rules_of_a_loaded_model_give_its_predictions(tmp_path):
    X, y = load_wine(return_X_y=True, as_frame=True)
    tree = iei.ContainerTreeClassifier().fit(X[::2], y[::2])
    tree.save(tmp_path / "wine")
    model = etalonic.load(tmp_path / "wine")
    lists = iei.checklists(model)
    assert lists == tree.checklists()
    for (_, row), label in zip(X.iterrows(), tree.predict(X), strict=True):
        explained = iei.explain_row(model, row)
        assert explained.leaf.label == label
        for visit in explained.visits:
            checks = lists.containers[visit.number - 1].checks
            assert visit.failed == tuple(
                c for c in checks if not eval(f"{row[c.name]} {c.tolerance}")
            )


def test_categories_and_scaled_features_read_as_the_user_wrote_them(ovens):
    frame, y = ovens
    flours = pd.DataFrame({"flour": np.where(y == "good", "rye", "wheat")})
    scaled = Steps((Input("heat"),), (Feature(0, offset=200, scale=-10),))
    for table, steps, expected in [
        (flours, Steps.learn(flours), "flour is 'rye'; tolerance: not 'rye'"),
        (frame, scaled, "heat is 180; tolerance: > 210"),
    ]:
        model = (
            iei.ContainerTreeClassifier().fit(steps.transform(table), y).model_.with_steps(steps)
        )
        assert expected in str(iei.explain_row(model, table[:1]))


def test_missing_readings_are_named(ovens):
    frame, y = ovens
    tree = iei.ContainerTreeClassifier().fit(frame.where(frame < 200), y)
    assert "heat present" in str(tree.checklists())
    assert "heat is missing; tolerance: present" in str(tree.explain([np.nan, 1]))
    assert "heat <= 210 or missing" in iei.ContainerTreeClassifier().fit(
        frame, y
    ).checklists().describe(missing=True)


def test_close_limits_and_readings_keep_all_their_digits():
    tree = iei.ContainerTreeClassifier().fit(
        np.repeat([[1.7e15], [1.7e15 + 1]], 9, 0), [0] * 9 + [1] * 9
    )
    assert "x0 is 1700000000000001; tolerance: <= 1700000000000000.5" in str(
        tree.explain(pd.Series([1.7e15 + 1]))
    )


def test_a_tree_without_containers_says_so():
    tree = iei.ContainerTreeClassifier().fit([[1], [1], [1]], ["a", "b", "b"])
    assert str(tree.checklists()) == "Always b (2 of 3 training rows)"


def test_misuse_is_refused(ovens):
    model = iei.ContainerForestClassifier(2).fit(*ovens).model_
    with pytest.raises(InputError, match="no tree of that number"):
        iei.checklists(model, tree=2)
    with pytest.raises(InputError, match="give one row, not 80"):
        iei.explain_row(model, ovens[0])
    with pytest.raises(InputError, match="infinite"):
        iei.explain_row(model, [np.inf, 1])
    with pytest.raises(InputError, match="not a container tree"):
        iei.checklists(iei.ContainerClassifier().fit(*load_wine(return_X_y=True)).model_)
