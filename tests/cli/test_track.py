from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from etalonic.nn import OnlineRegressor

DRYER = Path(__file__).resolve().parents[2] / "examples" / "online" / "dryer.csv"
LATE = ("--target", "moisture", "--delay", 3, "--held")


@pytest.fixture
def dryer():
    return pd.read_csv(DRYER)


def written(name):
    return pd.read_csv(name)


def test_late_results_are_scored_at_their_sampling_time(cli, dryer):
    result = cli("track", DRYER, *LATE, "--table", "p.csv", "--json").json
    stream, results = written("p.csv"), dryer["moisture"][3::6].to_numpy()
    np.testing.assert_array_equal(stream["result"][::6], results)
    np.testing.assert_array_equal(stream["baseline"][6::6], results[:-1])
    errors = (stream["prediction"][::6] - results).dropna()
    assert result["errors"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert result["errors"]["baseline_rmse"] == pytest.approx(
        np.sqrt(np.mean(np.diff(results)[1:] ** 2))
    )
    assert result["later_errors"]["rmse"] < 0.3 * result["later_errors"]["baseline_rmse"]
    assert stream["prediction"].dropna().between(6, 13).all()  # even after two or three results


def test_python_gives_the_same_predictions(cli, dryer):
    cli("track", DRYER, *LATE, "--table", "p.csv")
    regressor = OnlineRegressor(delay=3, held=True, lags=1, past_results=1, random_state=0)
    expected = regressor.track(dryer[["feed", "air", "wetness"]], dryer["moisture"])
    np.testing.assert_array_equal(written("p.csv")["prediction"][9:], expected[9:])


def test_a_saved_learner_keeps_its_lags_and_delay(cli, dryer):
    dryer["shift"] = np.resize(["day", "night", "late"], len(dryer))
    for name, part in {"all": dryer, "old": dryer[:301], "new": dryer[301:].iloc[:, ::-1]}.items():
        part.to_csv(f"{name}.csv", index=False)
    cli("track", "all.csv", *LATE, "--lags", 3, "--table", "whole.csv")
    cli("track", "old.csv", *LATE, "--lags", 3, "-o", "learner.json")
    cli("track", "new.csv", "-t", "moisture", "--from", "learner.json", "--table", "rest.csv")
    np.testing.assert_array_equal(
        written("rest.csv")["prediction"], written("whole.csv")["prediction"][301:]
    )
    for options, message in {
        ("-t", "moisture", "--delay", 5): "settles --delay",
        ("-t", "air"): "predicts 'moisture', not 'air'",
    }.items():
        assert message in cli("track", "new.csv", "--from", "learner.json", *options).err


def test_it_starts_from_a_trained_model_and_imputes_as_that_does(cli, dryer):
    dryer["moisture"] = dryer["moisture"].shift(-3).where(dryer.index % 6 == 0)
    dryer.loc[402, "air"] = np.nan
    dryer[:360].to_csv("old.csv", index=False)
    dryer[360:].to_csv("new.csv", index=False)
    cli("train", "old.csv", "-t", "moisture", "--hidden", 3, "--folds", 0, "-o", "model.json")
    options = ("--from", "model.json", "--table", "p.csv", "--json")
    result = cli("track", "new.csv", "-t", "moisture", *options).json
    assert (result["results"], result["learned"], result["unpredicted"]) == (60, 59, 0)
    assert written("p.csv")["status"][42] == "imputed"
    assert result["errors"]["rmse"] < 0.4 * result["errors"]["baseline_rmse"]


def test_gaps_and_repeats_are_pointed_out(cli, dryer):
    dryer.loc[100, "air"] = np.nan
    dryer.rename(columns={"moisture": "<script>"}).to_csv("gaps.csv", index=False)
    said = " ".join(cli("track", "gaps.csv", "-t", "last", "--report", "page.html").out.split())
    assert "Empty cells: air (1)" in said
    assert "add --held" in said
    assert "<script>" not in Path("page.html").read_text()


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda table: table[::-1], (), "'time' runs backward"),
        (lambda table: table.iloc[[1, 0, *range(2, 99)]][::-1], (), "'time' runs backward"),
        (lambda table: table, ("--delay", 10**7), "over 4 million readings"),
        (lambda table: table, ("--delay", 900), "no results with complete inputs"),
        (lambda table: table.assign(air=table["air"][:1]), (), "most empty cells are in air"),
        (lambda table: table, ("--lags", 10**30), "lags cannot be"),
        (lambda table: table, ("--lags", 700), "use fewer inputs, lags or units"),
    ],
)
def test_what_cannot_be_tracked_is_refused(cli, dryer, change, options, message):
    change(dryer).to_csv("table.csv", index=False)
    outcome = cli("track", "table.csv", "-t", "moisture", "-o", "learner.json", *options)
    assert outcome.status != 0
    assert message in outcome.err
    assert not Path("learner.json").exists()


def test_a_learner_may_be_saved_over_itself_and_nothing_else_may(cli, dryer):
    dryer[:301].to_csv("old.csv", index=False)
    dryer[301:].to_csv("new.csv", index=False)
    cli("track", DRYER, *LATE, "-o", "whole.json")
    cli("track", "old.csv", *LATE, "-o", "learner.json")
    resume = ("track", "new.csv", *LATE, "--from", "learner.json")
    assert "will not write over" in cli(*resume, "--table", "learner.json").err
    assert "will not write over" in cli(*resume, "-o", "new.csv").err
    cli(*resume, "-o", "learner.json")
    assert Path("learner.json").read_bytes() == Path("whole.json").read_bytes()


def test_a_table_sorted_by_its_results_is_pointed_out(cli, dryer):
    dryer.sort_values("feed").to_csv("sorted.csv", index=False)
    assert "not in order of time" in cli("track", "sorted.csv", "-t", "feed").out
    assert "not in order" not in cli("track", DRYER, *LATE).out


def test_a_category_that_a_saved_learner_never_saw_is_named(cli, dryer):
    dryer.assign(crew=np.resize(["a", "b"], len(dryer))).to_csv("old.csv", index=False)
    dryer[:2].assign(crew=["a", "c"]).to_csv("new.csv", index=False)
    cli("track", "old.csv", *LATE, "-o", "learner.json")
    said = cli("track", "new.csv", *LATE, "--from", "learner.json").out
    assert "New categories of crew, taken as none known: row 3." in said
