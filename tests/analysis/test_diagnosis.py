import numpy as np
import pandas as pd
import pytest

from etalonic import load
from etalonic.analysis import DefectTable, Terms, learn_diagnosis
from etalonic.analysis.terms import term_of
from etalonic.errors import InputError


@pytest.mark.parametrize(
    "words",
    [
        "Low reduced OPTIMAL raised high",
        "НЗК ПНЖ ОПТ ПВШ ВСК",
        "HЗK ПHЖ OПT ПBШ BCK",  # with Latin lookalikes
        "низкая пониженное оптимальный повышенная высокое",
        "низький знижена оптимальне підвищений висока",
    ],
)
def test_terms_in_each_language(words):
    assert list(map(term_of, words.split())) == [0, 1, 2, 3, 4]


def test_memberships_are_triangles_with_shoulders():
    terms = Terms.from_limits(10, 50, optimal=20)
    assert terms.memberships([0, 15, 23, 99]) == pytest.approx(
        np.array([[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 0.8, 0.2, 0], [0, 0, 0, 0, 1]])
    )
    assert terms.words([12, 28, np.nan]).tolist() == ["low", "raised", None]
    assert terms.to_frame().loc["optimal"].tolist() == [20, 17.5, 27.5]


def test_terms_from_data():
    assert Terms.from_data([*range(101), np.nan]).peaks.tolist() == [1, 25.5, 50, 74.5, 99]
    assert Terms.from_data([9, 10, 11], normal=True).peaks.tolist() == [2, 6, 10, 14, 18]
    assert Terms.from_data([0] * 500 + [4]).peaks.tolist() == [-4, -2, 0, 2, 4]
    with pytest.raises(InputError, match="never change"):
        Terms.from_data([3, 3])


def test_d0_is_added_unless_a_row_is_already_optimal():
    assert DefectTable.from_words({"burnt": {"heat": "high"}}).names == ["D0", "burnt"]
    table = DefectTable.from_words({"burnt": {"heat": "high or raised"}, "fine": {}})
    assert table.to_frame().heat.to_dict() == {"burnt": "raised/high", "fine": "optimal"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"a": {"heat": "hot"}}, "a, heat: 'hot' is not a term"),
        ({"a": {"heat": "high"}, "b": {"heat": "ВСК"}}, "a and b have the same terms"),
        ({"D0": {"heat": "high"}}, "must be all optimal"),
        ({"a": {"heat": "optimal"}}, "no defect"),
        ({f"d{k}": {"heat": "high"} for k in range(201)}, "1 to 200 rows"),
    ],
)
def test_a_bad_table_is_refused(words, message):
    with pytest.raises(InputError, match=message):
        DefectTable.from_words(words)


def test_the_saved_network_names_defects_and_admits_what_it_does_not_know(tmp_path):
    table = DefectTable.from_words(
        {
            "burnt": {"heat": "high", "time": "any"},
            "charred": {"heat": "high", "time": "high"},
            "raw": {"heat": "reduced", "time": "low"},
        }
    )
    terms = {"heat": Terms.from_limits(180, 260), "time": Terms.from_limits(20, 60, 30)}
    diagnosis = learn_diagnosis(table, terms)
    diagnosis.model.save(tmp_path / "model")
    model = load(tmp_path / "model")
    cases = pd.DataFrame({"time": [30, 22, 61, 19, 60, 30], "heat": [221, 300, 262, 200, 200, 170]})
    assert model.outputs.tolist() == ["D0", "burnt", "charred", "raw"]
    assert model.predict(cases).tolist() == ["D0", "burnt", "charred", "raw", None, None]
    assert diagnosis.to_frame().columns.tolist() == ["heat", "time", "defect"]
    assert diagnosis.recognised["burnt"] < 0.9 < diagnosis.recognised["raw"]


def test_a_stray_factor_among_many_is_never_defect_free():
    factors = [f"f{k}" for k in range(20)]
    table = DefectTable.from_words({"a": dict.fromkeys(factors, "") | {"f0": "high"}})
    model = learn_diagnosis(table, dict.fromkeys(factors, Terms.from_limits(-1, 1))).model
    strays = np.concatenate([np.eye(20) * reach for reach in (1, -1, 5, -50)])
    assert model.predict(np.zeros((1, 20)))[0] == "D0"
    assert "D0" not in model.predict(strays).tolist()


def test_low_and_high_stay_true_however_far_a_reading_goes():
    table = DefectTable.from_words({"a": {"f": "high", "g": "low"}, "b": {"g": "high"}})
    terms = {"f": Terms(1, 2, 4, 8, 16), "g": Terms.from_limits(-1, 1)}
    model = learn_diagnosis(table, terms).model
    rows = [[[16 + far, -1 - far], [4, 1 + far]] for far in (0, 50, 1e30)]
    for far in rows:
        assert model.predict(far).tolist() == ["a", "b"]
        assert model.scores(far) == pytest.approx(model.scores(rows[0]))
