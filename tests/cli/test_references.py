from pathlib import Path

import pandas as pd
import pytest

FOLDER = Path(__file__).parents[2] / "examples" / "plant"
OVENS = (FOLDER / "ovens.csv", "--minimum", "gas", "--against", "throughput", "--by", "oven")
DEFECTS, LIMITS = ("--defects", FOLDER / "defects.csv"), ("--limits", FOLDER / "limits.csv")


def test_a_refusal_names_the_bad_row_and_is_still_plotted(cli):
    out = cli("references", *OVENS, "--report", "page.html").out
    assert "No reference for rack: the fit is weak" in out and "The worst rows: 22," in out
    assert "Audit of the training set" in out
    assert "A star marks the optimum" in Path("page.html").read_text()


def test_excluding_it_recovers_the_planted_optima(cli):
    curves = cli("references", *OVENS, "--exclude", 22, "--curve", "hyperbolic", "--json").json[
        "curves"
    ]
    for oven, planted in {"tunnel": 600, "rack": 346}.items():
        assert curves["groups"][oven]["optimum"][0] == pytest.approx(planted, rel=0.05)
        assert curves["situations"][oven]["throughput"] == pytest.approx(planted, rel=0.1)


def test_bread_by_variety(cli, real_data):
    arguments = ("--maximum", "volume", "--against", "bromate", "--by", "variety", "--json")
    result = cli("references", real_data / "tables" / "bread.csv", *arguments).json
    assert {v: row["bromate"] for v, row in result["curves"]["situations"].items()} == {
        "G": 2,
        "K": 2,
        "N": 1,
    }
    assert result["audit"]["duplicates"] == []


def test_a_defect_table_becomes_a_model_for_predict(cli):
    written = ("-o", "m", "--training-set", "set.csv", "--report", "page.html")
    assert cli("references", *DEFECTS, *LIMITS, *written).status == 0
    rows = cli("predict", "m", FOLDER / "shift.csv", "--json").json["predictions"]
    assert [row["predicted defect"][:2] for row in rows] == ["D0", "D2", "D1", "D6", "(u", "D0"]
    assert pd.read_csv("set.csv").defect.nunique() == 9


def test_terms_come_from_limits_first_and_then_from_the_table(cli):
    Path("log.csv").write_text("Heat,time,mode\n219,30,1\n220,31,1\n221,32,1\n")
    Path("defects.csv").write_text("defect,heat,time\nburnt,high,raised\n")
    Path("limits.csv").write_text("factor,min,max\nTIME,20,40\n")
    arguments = ("--defects", "defects.csv", "--limits", "limits.csv", "--normal", "--json")
    result = cli("references", "log.csv", *arguments).json
    assert result["from_data"] == ["Heat"]
    assert [terms["high"] for terms in result["terms"].values()] == [228, 40]
    assert result["diagnosed"] == {"D0": 3, "burnt": 0, "(unknown)": 0}
    alone = cli("references", "log.csv", "--json").json
    assert (list(alone["terms"]), alone["audit"]["constant"]) == (["Heat", "time"], ["mode"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (DEFECTS, "or --limits"),
        (OVENS[:3], "and --against"),
        ((*OVENS, "--exclude", "99"), "no data in row 99"),
        ((*OVENS, "--exclude", "rack"), "takes row numbers"),
        ((*OVENS, "--ignore", "gas"), "drop --ignore"),
        ((*OVENS, "-o", "m"), "need --defects"),
        ((OVENS[0], *DEFECTS), "no column 'dough moisture'"),
    ],
)
def test_refusals(cli, arguments, message):
    outcome = cli("references", *arguments)
    assert outcome.status == 1
    assert message in outcome.err


def test_the_audit_sees_neither_copies_nor_drift_where_there_are_none(cli):
    table = pd.read_csv(FOLDER.parent / "grading" / "flours.csv").assign(constant=1)
    table.to_csv("t.csv", index=False)
    assert cli("references", "t.csv", "--json").json["audit"]["drift"] == {}
    curve = ("--maximum", "taste", "--against", "aroma", "--json")
    assert cli("references", "t.csv", *curve).json["audit"]["duplicates"] == []


def test_close_terms_are_shown_apart(cli):
    Path("limits.csv").write_text("factor,low,high\npressure,1013,1014\n")
    assert "1013.25" in cli("references", "--limits", "limits.csv").out


def test_the_plots_have_their_own_heading(cli):
    Path("t.csv").write_text("a,b\n1.5,2\n2.5,7\n4.5,3\n")
    cli("references", "t.csv", "--report", "page.html")
    page = Path("page.html").read_text()
    assert page.index("Audit of") < page.index(">Details<") < page.index("<img")
