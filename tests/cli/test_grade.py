from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from etalonic import load

FOLDER = Path(__file__).parents[2] / "examples" / "grading"
FLOURS, TODAY = FOLDER / "flours.csv", FOLDER / "today.csv"
SPEC = ("--spec", FOLDER / "flour.yaml")


def test_the_flour_network_is_27_10_1_and_predicts_raw_tables(cli):
    network = cli("grade", FLOURS, *SPEC, "-t", "score", "--folds", 2, "-o", "m", "--json").json[
        "network"
    ]
    ours, linear, _ = (score["measures"]["r_squared"] for score in network["validation"]["scores"])
    assert network["sizes"] == [27, 10, 1]
    assert ours > linear > 0.8
    assert len(cli("predict", "m", TODAY, "--json").json["predictions"]) == 6


def test_without_a_target_the_network_learns_the_quality_level(cli):
    cli("grade", FLOURS, *SPEC, "--tied", "--ignore", "score", "--folds", 0, "-o", "m")
    assert "Network" not in cli("grade", TODAY, *SPEC, "--table", "levels.csv").out
    levels = pd.read_csv("levels.csv")
    assert levels["sample"][0] == "F-241"
    assert load("m").predict(levels) == pytest.approx(levels["quality level"], abs=0.04)


def test_a_screened_model_holds_its_ranges_and_needs_only_their_columns(cli):
    arguments = ("-t", "grade", "--ignore", "score", "--screened", "-o", "m", "--json")
    result = cli("grade", FLOURS, *arguments).json
    model, informative = load("m"), result["screening"]["informative"]["premium"]
    assert informative and set(informative) <= set(model.steps.feature_names)
    assert result["network"]["validation"]["scores"][0]["measures"]["accuracy"] > 0.75
    table = pd.read_csv(TODAY)[[column.name for column in model.inputs]]
    table.iloc[0, 0] = np.nan
    assert table.shape[1] < 27
    assert set(model.predict(table)) <= {"premium", "first", "second"}


def test_noise_is_called_noise_because_each_fold_screens_for_itself(cli):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 100))).add_prefix("x")
    table.assign(kind=["a", "b"] * 30).to_csv("noise.csv", index=False)
    arguments = ("grade", "noise.csv", "-t", "kind", "--screened")
    out = cli(*arguments).out
    assert "No range is informative" in out and "strongest links" in out
    scores = cli(*arguments, "--json").json["network"]["validation"]["scores"]
    assert scores[0]["measures"]["accuracy"] < 0.68


def test_doubtful_rows_are_named_and_the_page_keeps_text_as_text(cli):
    table = pd.read_csv(FLOURS).head(30).rename(columns=str.upper)
    table.loc[0, "ASH"], table.loc[1, "ASH"], table.loc[2, "SAMPLE"] = np.nan, 55, "<script>"
    table.to_csv("t.csv", sep=";", decimal=",", index=False)
    out = cli("grade", "t.csv", *SPEC, "--report", "page.html").out
    assert "for an empty cell: 2." in out and "ASH (rows 3)" in out
    assert "&lt;script&gt;" in Path("page.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((FLOURS,), "give --target"),
        ((FLOURS, "-t", "grade", "--tied"), "--tied needs"),
        ((FLOURS, "-t", "grade", "--table", "x.csv"), "--table needs"),
        ((FLOURS, "-t", "score", "--screened"), "--screened needs"),
        ((FLOURS, *SPEC, "--ignore", "1-last", "-o", "m"), "no column is left"),
        ((TODAY, *SPEC, "-o", "m"), "needs 10 graded rows, not 6"),
        ((FOLDER.parent / "tables" / "baking.csv", *SPEC), "lacks the columns 'wet gluten'"),
    ],
)
def test_refusals(cli, arguments, message):
    outcome = cli("grade", *arguments)
    assert outcome.status == 1
    assert message in outcome.err
    assert not list(Path().iterdir())


def test_a_range_that_speaks_against_a_class_is_marked(cli):
    table = pd.DataFrame({"ash": [0.4, 0.5, 0.7, 0.8] * 5, "kind": ["a", "a", "b", "b"] * 5})
    table.to_csv("t.csv", index=False)
    assert "for a: ash < 0.6, not ash >= 0.6." in cli("grade", "t.csv", "-t", "kind").out


def test_grading_its_own_output_changes_nothing(cli):
    cli("grade", TODAY, *SPEC, "--table", "once.csv")
    cli("grade", "once.csv", *SPEC, "--table", "twice.csv")
    assert Path("twice.csv").read_text() == Path("once.csv").read_text()


def test_the_audit_names_a_giveaway_and_the_plots_have_their_own_heading(cli):
    out = cli("grade", FLOURS, "-t", "grade", "--folds", 0, "--report", "page.html").out
    assert "all but determine the target: score." in out
    page = Path("page.html").read_text()
    assert page.index("Audit of") < page.index(">Details<") < page.index("<img")
