import io
import shutil
from pathlib import Path

import numpy as np
import pytest

from etalonic.io.study import read_study
from etalonic.workflows.deciding import ask_and_save

EXAMPLES = Path(__file__).parents[2] / "examples" / "decisions"


@pytest.fixture
def typing(monkeypatch):
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*lines, ""])))


def saved(path):
    study = read_study(path)
    return study.judgments(study.experts[-1], "criteria")


def test_the_summary_gives_the_choice_and_the_strongest_judgments(cli):
    out = cli("decide", EXAMPLES / "supplier.yaml").out
    assert "The choice is North Mill" in out
    assert "North Mill is much better than River Mill" in out


def test_json_names_the_method_and_holds_unrounded_weights(cli):
    result = cli("decide", EXAMPLES / "supplier.yaml", "--mode", "ideal", "--json").json
    assert (result["mode"], result["method"]) == ("ideal", "eigenvector")
    assert sum(result["weights"]) == pytest.approx(1, abs=1e-15)
    assert result["comparisons"]["criteria"]["assessment"]["random_index"] == "alonso_lamata"


def test_an_inconsistent_matrix_comes_with_its_repair(cli):
    assert (
        "Worst: sticky crumb vs uneven pores is 1/2" in cli("decide", EXAMPLES / "defects.csv").out
    )


def test_the_protocol_warns_of_rank_reversal(cli):
    rows = {"x": "1,9,1,9", "y": "9,1,1,1", "z": "8,9,1,9"}
    text = "".join(f"{name},A,B,C,D\nhigher is better,{row}\n" for name, row in rows.items())
    Path("s.csv").write_text(f"criteria,x,y,z\nhigher is better,1,1,1\n{text}")
    assert "without the losing alternative D, B would win" in cli("decide", "s.csv").out


def test_the_page_shows_every_matrix_and_keeps_names_as_text(cli):
    text = (EXAMPLES / "supplier.yaml").read_text().replace("North Mill", "<script>$x$")
    Path("s.yaml").write_text(text)
    assert cli("decide", "s.yaml", "--report", "p.html").status == 0
    page = Path("p.html").read_text()
    assert "<script>" not in page and "&lt;script&gt;" in page
    assert (page.count("<h2>With regard to"), page.count("<img")) == (5, 3)


def test_a_template_is_written_once_and_says_what_it_lacks(cli):
    arguments = ("decide", "s.xlsx", "--criteria", "a>x, a>y, b", "--alternatives", "P,Q")
    assert cli(*arguments).status == 0
    assert list(read_study("s.xlsx").matrices) == ["criteria", "a", "x", "y", "b"]
    assert "will not write over" in cli(*arguments).err
    assert "s.xlsx: matrix 'criteria' has neither" in cli("decide", "s.xlsx").err


def test_questions_are_saved_one_by_one_and_resume(cli, typing):
    typing("nonsense", "slightly better")
    first = cli("decide", "s.yaml", "--criteria", "a,b,c", "--ask")
    assert "is not a judgment" in first.err and first.out == ""
    np.testing.assert_array_equal(saved("s.yaml")[0], [1, 3, np.nan])
    typing("2", "6")
    assert cli("decide", "s.yaml", "--ask", "--json").json["weights"] == pytest.approx(
        [6 / 9, 2 / 9, 1 / 9]
    )


def test_questions_return_to_the_worst_judgment_until_consistent(cli, typing):
    typing("1/2", "", "5")
    outcome = cli("decide", EXAMPLES / "defects.csv", "--ask", "-o", "s.yaml", "--json")
    assert (
        outcome.err.count("sticky crumb more important than uneven pores") == 1
    )  # upheld, so not again
    typing("5")
    assert cli("decide", EXAMPLES / "defects.csv", "--ask", "-o", "t.yaml", "--json").json[
        "consistent"
    ]
    assert saved("t.yaml")[0, 4] == 5


def test_a_skipped_pair_comes_back_if_nothing_else_links_its_items(cli, typing):
    typing("2", "", "", "4")
    outcome = cli("decide", "s.yaml", "--criteria", "a,b,c", "--ask", "--json")
    assert "Nothing links" in outcome.err
    assert outcome.json["weights"] == pytest.approx([4 / 7, 2 / 7, 1 / 7])


def test_one_member_of_a_group_answers(cli, typing):
    arguments = ("decide", "s.yaml", "--ask")
    assert "--expert: Ann, Bo" in cli(*arguments, "--criteria", "a,b", "--experts", "Ann,Bo").err
    typing("4")
    assert "Ann" in cli(*arguments, "--expert", "bo").out  # who has yet to answer
    assert saved("s.yaml")[0, 1] == 4


def test_members_who_answer_at_the_same_time_keep_each_others_answers(cli):
    cli("decide", "s.yaml", "--criteria", "a,b", "--experts", "Ann,Bo")

    def slow_answer(question):
        ask_and_save(Path("s.yaml"), "Bo", lambda question: 4)
        return 2

    ask_and_save(Path("s.yaml"), "Ann", slow_answer)
    study = read_study("s.yaml")
    assert [study.judgments(expert, "criteria")[0, 1] for expert in study.experts] == [2, 4]


@pytest.mark.parametrize("name", ["panel.yaml", "defects.csv"])
def test_questions_never_rewrite_a_file_with_the_users_comments_or_layout(cli, name):
    shutil.copy(EXAMPLES / name, name)
    assert "add -o" in cli("decide", name, "--ask").err
    assert Path(name).read_bytes() == (EXAMPLES / name).read_bytes()


def test_the_protocol_keeps_measured_values_unrounded(cli, tmp_path):
    (tmp_path / "study.csv").write_text("price,a,b\nlower is better,1249.99,1250.01")
    assert cli("decide", "study.csv", "--report", "page.html").status == 0
    assert "1249.99" in (tmp_path / "page.html").read_text()


def test_the_summary_points_out_unanswered_pairs(cli, tmp_path):
    (tmp_path / "study.csv").write_text(",a,b,c\na,1,,5\nb,,1,2\nc,,,1")
    assert "unanswered, and so inferred: a vs b." in cli("decide", "study.csv").out
