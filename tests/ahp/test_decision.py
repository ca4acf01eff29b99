import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from etalonic import InputError, ahp
from etalonic.ahp import Expert, Measurement, Study

MODES = ("distributive", "ideal", "product")


def ratios(*weights):
    return np.divide.outer(weights, weights)


def measured_study(seed, mode):
    random = np.random.default_rng(seed)
    sizes = {"criteria": 2, "a": 2, "c": 2, "b": 4, "d": 4, "e": 4, "f": 4}
    return Study(
        criteria=["a", "b"],
        subcriteria={"a": ["c", "d"], "c": ["e", "f"]},
        alternatives=list("WXYZ"),
        measured={name: Measurement(random.uniform(1, 5, n), True) for name, n in sizes.items()},
        mode=mode,
    )


def published_study(real_data, name, **settings):
    case = json.loads((real_data / "ahp" / f"{name}.json").read_text())
    labels, parts = case["labels"], case.get("subcriteria", {})
    judgments = dict(zip(labels["leaves"], case["alternative_matrices"], strict=True))
    judgments |= {name: part["matrix"] for name, part in parts.items()}
    return case, Study(
        criteria=labels["criteria"],
        subcriteria={name: part["labels"] for name, part in parts.items()},
        alternatives=labels["alternatives"],
        experts=[Expert({"criteria": case["criteria_matrix"], **judgments})],
        **settings,
    )


@pytest.mark.parametrize("mode", MODES)
def test_the_car_example(real_data, mode):
    case, study = published_study(real_data, "wikipedia_car", mode=mode)
    weights = ahp.decide(study).weights
    key = "weights" if mode == "distributive" else f"{mode}_weights"
    np.testing.assert_allclose(weights, case["computed"][key], atol=1e-10)
    if mode == "distributive":
        assert weights.round(3).tolist() == case["published"]["weights"]


def test_a_circulating_non_reciprocal_matrix_is_refused(real_data):
    with pytest.raises(InputError, match="matrix 'criteria': location vs reputation"):
        ahp.decide(published_study(real_data, "saaty_job_nonreciprocal")[1])


def test_a_copy_of_the_winner_reverses_the_ranks_only_in_the_distributive_mode(real_data):
    study = published_study(real_data, "belton_gear_4")[1]
    decision = ahp.decide(study)
    assert decision.best == ("A",)
    assert {ahp.Reversal("D", "B"), ahp.Reversal("B", "D")} <= set(decision.reversals)
    for mode in ("ideal", "product"):
        decision = ahp.decide(replace(study, mode=mode))
        assert (decision.best, decision.reversals) == (("B", "D"), ())


def test_benefits_costs_and_judgments_join():
    study = Study(
        criteria=["yield", "price"],
        alternatives=["A", "B"],
        experts=[Expert({"criteria": ratios(3, 1)})],
        measured={
            "yield": Measurement([60, 40], True),
            "price": Measurement({"B": 1, "A": 4}, False),
        },
    )
    decision = ahp.decide(study)
    np.testing.assert_allclose(decision.weights, [0.5, 0.5])
    assert decision.best == ("A", "B")
    assert decision.to_frame().loc["A", "possibility"] == pytest.approx(1)


def test_a_study_of_criteria_alone_weighs_its_leaves():
    judgments = {"criteria": ratios(3, 1), "a": ratios(1, 2)}
    study = Study(criteria=["a", "b"], subcriteria={"a": ["x", "y"]}, experts=[Expert(judgments)])
    decision = ahp.decide(study)
    assert decision.to_series().to_dict() == pytest.approx({"x": 0.25, "y": 0.5, "b": 0.25})
    assert decision.criteria["a"] == pytest.approx(0.75)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(4))
def test_the_winner_changes_exactly_at_each_threshold(mode, seed):
    study = measured_study(seed, mode)
    decision = ahp.decide(study)

    def winner(criterion, weight):
        parent = next(name for name, items in study.matrices.items() if criterion in items)
        values = [weight if item == criterion else 1 - weight for item in study.matrices[parent]]
        changed = {**study.measured, parent: Measurement(values, True)}
        return ahp.decide(replace(study, measured=changed)).best

    assert len(decision.sensitivity) == 6
    for entry in decision.sensitivity:
        if entry.threshold is None:
            assert (
                winner(entry.criterion, 1e-6) == winner(entry.criterion, 1 - 1e-6) == decision.best
            )
        else:
            step = 1e-5 * np.sign(entry.threshold - entry.weight)
            assert winner(entry.criterion, entry.threshold - step) == decision.best
            assert winner(entry.criterion, entry.threshold + step) == (entry.winner,)


def test_the_probability_of_being_best_follows_students_law():
    matrix = ratios(1.1, 1, 1e-3, 1e-3)
    decision = ahp.decide(
        Study(alternatives=list("ABCD"), experts=[Expert({"alternatives": matrix})])
    )
    expected = stats.t.cdf(np.log(1.1) / (0.13 * np.sqrt(2 / 4)), 3)
    assert decision.probabilities[0] == pytest.approx(expected, abs=0.015)
    assert decision.probabilities.sum() == pytest.approx(1)


def panel(*experts):
    return ahp.decide(Study(criteria=list("abc"), experts=experts)).comparisons["criteria"]


def test_a_group_takes_the_weighted_geometric_mean_of_those_who_answered():
    partial = [[1, 16, None], [None, 1, 1], [None, None, 1]]
    group = panel(
        Expert({"criteria": ratios(2, 2, 1)}, "Ann", 3), Expert({"criteria": partial}, "Bo")
    )
    np.testing.assert_allclose(group.assessment.judgments[0], [1, 2, 2])
    assert group.assessment.judgments[1, 2] == pytest.approx(2**0.75)
    assert list(group.experts) == ["Ann", "Bo"]


def test_consensus_runs_from_agreement_to_a_champion_for_each_item():
    def consensus(*rows):
        return panel(
            *(Expert({"criteria": ratios(*w)}, f"e{k}") for k, w in enumerate(rows))
        ).consensus

    assert consensus((5, 2, 1), (5, 2, 1)) == pytest.approx(1)
    assert 0.2 < consensus((5, 2, 1), (1, 2, 5)) < 0.8
    assert consensus((9, 1, 1), (1, 9, 1), (1, 1, 9)) == pytest.approx(0, abs=1e-12)


def test_an_inconsistent_expert_is_not_hidden_by_the_mean():
    circle = np.array([[1, 5, 0.2], [0.2, 1, 5], [5, 0.2, 1]])
    experts = [Expert({"criteria": circle}, "Ann"), Expert({"criteria": circle.T}, "Bo")]
    decision = ahp.decide(Study(criteria=list("abc"), experts=experts))
    assert decision.comparisons["criteria"].assessment.consistent and not decision.consistent


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"experts": [Expert({"prise": ratios(1, 2)}, "Ann")]},
            "'Ann'.*'prise'; did you mean 'price'",
        ),
        ({"subcriteria": {"prise": ["x", "y"]}}, "no criterion 'prise'"),
        ({"subcriteria": {"price": ["Price", "y"]}}, "already in use"),
        ({"subcriteria": {"x": ["y"], "y": ["x"]}}, "no criterion 'x'"),
        ({"alternatives": "AB"}, "a list"),
        ({"experts": [Expert(weight=0)]}, "positive"),
        ({"experts": [Expert(), Expert()]}, "experts need names"),
        ({"experts": [Expert({"price": ratios(1, 2)})]}, "both judged and measured"),
        ({"measured": {}}, "matrix 'price' has neither"),
        ({"measured": {"price": Measurement([1, 0], False)}}, "matrix 'price': B is 0"),
        ({"measured": {"price": Measurement([1], False)}}, "a value for each"),
        ({"mode": "ideall"}, "did you mean 'ideal'"),
    ],
)
def test_faults_in_a_study_are_named(changes, message):
    measured = {"price": Measurement([1, 2], False)}
    study = Study(criteria=["price"], alternatives=["A", "B"], measured=measured)
    with pytest.raises(InputError, match=message):
        ahp.decide(replace(study, **changes))
