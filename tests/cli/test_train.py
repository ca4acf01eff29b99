from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import etalonic
from etalonic.io import read_table
from etalonic.workflows.dataset import prepare
from etalonic.workflows.fitting import Recipe
from etalonic.workflows.train import train

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "tables"
BAKING, NEW = EXAMPLES / "baking.csv", EXAMPLES / "new_flours.csv"
VOLUME = ("--target", "volume", "--ignore", "grade")
GRADE = ("--target", "grade", "--ignore", "volume")


def main_scores(result):
    return [next(iter(score["measures"].values())) for score in result["validation"]["scores"]]


@pytest.fixture(scope="module")
def volume_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "volume.json"
    train(prepare(read_table(BAKING), ["volume"], ignore=["grade"]), Recipe(), path, folds=0)
    return path


def test_quantities_beat_the_baselines(cli):
    result = cli("train", BAKING, *VOLUME, "--json", "--report", "page.html").json
    ours, linear, trivial = main_scores(result)
    assert ours > 0.9 > linear > 0.5 > 0 > trivial
    assert (result["task"], list(result["left_out"])) == ("quantities", ["sample", "date"])
    assert "data:image/png" in Path("page.html").read_text()


@pytest.mark.parametrize("kind", ["forest", "network", "tree", "containers"])
def test_every_classifier_trains_predicts_and_explains(cli, kind):
    result = cli("train", BAKING, *GRADE, "--model", kind, "-o", "m.json", "--json").json
    assert main_scores(result)[0] > main_scores(result)[2] or kind == "containers"
    assert bool(result["cautions"]) == (kind == "containers")  # `fair` lies between the others
    assert np.sum(result["validation"]["confusion"]["counts"]) == 150
    rows = cli("predict", "m.json", NEW, "--json").json["predictions"]
    direct = etalonic.load("m.json").predict(read_table(NEW).to_frame())
    assert [row["predicted grade"] for row in rows] == [label or "(unknown)" for label in direct]
    assert "of good" in cli("explain", "m.json", BAKING).out


def test_a_fuzzy_model_shows_its_rules(cli):
    options = ("--rules", 2, "--folds", 0, "-o", "m.json", "--report", "page.html")
    assert "applies mostly where" in cli("train", BAKING, *VOLUME, *options).out
    assert "Memberships against" in Path("page.html").read_text()
    assert cli("predict", "m.json", BAKING, "--json").json["scores"]["volume"]["r_squared"] > 0.9
    assert cli("explain", "m.json", BAKING, "--json").json["explanation"]["falls"][1][0] > 40


def test_scores_match_scikit_learn():
    table = read_table(BAKING)
    data = prepare(table, ["grade"], ignore=["volume"])
    held = train(data, Recipe("tree")).validation
    assert held.scores[0].measures == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(data.answers, held.predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(data.answers, held.predicted),
        }
    )
    data = prepare(table, ["volume"], ignore=["grade"])
    held = train(data, Recipe(hidden=(3,)), folds=2).validation
    assert held.to_frame().r_squared[0] == pytest.approx(
        metrics.r2_score(data.answers, held.predicted)
    )


def test_the_seed_fixes_the_model(cli):
    for jobs in (1, 2):
        cli("train", BAKING, *GRADE, "--folds", 0, "-j", jobs, "-o", f"{jobs}.json")
    assert Path("1.json").read_bytes() == Path("2.json").read_bytes()


def test_drift_brings_the_blocked_score(cli):
    walks = np.random.default_rng(0).normal(size=(200, 4)).cumsum(axis=0)
    np.savetxt("walks.txt", walks)
    result = cli("train", "walks.txt", "-t", "last", "--hidden", 8, "--json").json
    shuffled, _, _, blocked, _, _ = main_scores(result)
    assert blocked < shuffled - 0.3


def test_a_text_column_may_be_empty_in_all_but_one_fold(cli):
    pd.read_csv(BAKING).assign(remark=["wet", "wet", *[None] * 148]).to_csv("t.csv", index=False)
    result = cli("train", "t.csv", *GRADE, "--ordered", "--trees", 10, "--json").json
    assert "remark" in result["inputs"]


def test_several_targets(cli):
    X = np.random.default_rng(0).normal(size=(120, 2))
    np.savetxt("t.csv", np.c_[X, X > 0], delimiter=",", header="a,b,<b>,=c", comments="")
    result = cli("train", "t.csv", "-t", "3-4", "--folds", 2, "-o", "m.json", "--json").json
    assert result["task"] == "labels"
    predicted = cli("predict", "m.json", "t.csv", "--json", "--report", "page.html").json
    assert predicted["scores"]["=c"]["accuracy"] > 0.9
    assert "<b>" not in Path("page.html").read_text()


def test_one_hot_targets_are_classes(cli):
    pd.get_dummies(pd.read_csv(BAKING), columns=["grade"], dtype=int).to_csv("t.csv", index=False)
    assert cli("train", "t.csv", "-t", "9-last", "--folds", 0, "-o", "m.json").status == 0
    result = cli("predict", "m.json", "t.csv", "--json").json
    assert result["predictions"][0]["predicted class"] == "grade_poor"
    assert result["scores"]["class"]["accuracy"] > 0.95


def test_predict_keeps_the_table_and_flags_rows(cli, volume_model):
    lines = [
        "MIXING;note;Ash;moisture;protein;variety",
        "8,0;007;0,58;14;12;Spring",
        "8,0;=1+1;;14;30;rye",
    ]
    Path("new.csv").write_text("\n".join(lines))
    for name in ("out.csv", "out.xlsx"):
        assert cli("predict", volume_model, "new.csv", "-o", name).status == 0
        table = read_table(name)
        assert table.labels("note").tolist() == ["007", "=1+1"]
        assert table.numbers("predicted volume")[0] == pytest.approx(935, abs=20)
        assert table.labels("flags").tolist() == [None, "outside: variety, protein; empty: Ash"]
    assert Path("out.csv").read_text().splitlines()[1].startswith(lines[1] + ";9")
    assert pd.read_excel("out.xlsx", engine="openpyxl").MIXING.tolist() == [8, 8]


def test_predict_by_position(cli, volume_model):
    Path("bare.csv").write_text("spring,12,0.58,14,8\n")
    Path("wider.csv").write_text("7,spring,12,0.58,14,8\n")
    expected = cli("predict", volume_model, "bare.csv", "--json").json["predictions"]
    assert "--inputs" in cli("predict", volume_model, "wider.csv").err
    found = cli("predict", volume_model, "wider.csv", "--inputs", "2-6", "--json").json
    assert found["predictions"] == expected


def test_a_model_learned_without_a_header_takes_a_headed_table_in_order(cli):
    X = np.random.default_rng(0).normal(size=(40, 2))
    np.savetxt("t.txt", np.c_[X, X[:, 0]])
    cli("train", "t.txt", "-t", "last", "--folds", 0, "-o", "m.json")
    Path("new.csv").write_text("a,b\n0.5,0\n")
    (row,) = cli("predict", "m.json", "new.csv", "--json").json["predictions"]
    assert row["predicted column 3"] == pytest.approx(0.5, abs=0.05)


def test_a_missing_column_is_named(cli, volume_model):
    pd.read_csv(NEW).drop(columns="ash").to_csv("new.csv", index=False)
    outcome = cli("predict", volume_model, "new.csv", "-o", "out.csv")
    assert (outcome.status, "no column 'ash'" in outcome.err) == (1, True)
    assert not Path("out.csv").exists()


def test_explain_finds_the_simulated_effects(cli, volume_model):
    options = ("--row", 2, "--at", "Mixing=5,0", "--json", "--report", "page.html")
    result = cli("explain", volume_model, BAKING, *options).json
    found = result["explanation"]
    order = [found["factors"][k] for k in np.argsort(np.ravel(found["falls"]))]
    assert (order[0], order[-2:]) == ("moisture", ["mixing", "protein"])
    assert found["base"]["mixing"] == 5
    assert found["sensitivities"][-1][0] == pytest.approx(30, abs=8)
    assert "variety = spring" in result["regressions"]["volume"]["names"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("-t", "volum"), "did you mean 'volume'"),
        ((*VOLUME, "--model", "tree"), "does not predict quantities"),
        ((*GRADE, "--model", "tree", "--hidden", 5), "--hidden sizes only a network"),
        ((*VOLUME, "--hidden", "0"), "--hidden takes"),
        ((*VOLUME, "--inputs", "date"), "no column is left"),
        ((*VOLUME, "--folds", 1), "2 or more folds"),
        (("-t", "volume,grade"), "must be the only target"),
    ],
)
def test_refusals(cli, options, message):
    outcome = cli("train", BAKING, *options, "-o", "m.json")
    assert (outcome.status, message in outcome.err) == (1, True)
    assert not Path("m.json").exists()
