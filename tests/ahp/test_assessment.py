import json

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit, softmax

from etalonic import ahp


@pytest.fixture
def published(real_data):
    return lambda name: json.loads((real_data / "ahp" / f"{name}.json").read_text())


@pytest.mark.parametrize(("n", "gaps"), [(3, 0), (4, 1), (4, 0), (7, 3), (30, 11)])
def test_competence_follows_its_formulas(n, gaps):
    random = np.random.default_rng(n)
    rows, columns = np.triu_indices(n, 1)
    rows, columns = np.delete([rows, columns], np.arange(1, gaps + 1), 1)
    design = np.eye(n)[rows] - np.eye(n)[columns]
    observed = design @ random.normal(size=n) + random.normal(0, 0.3, len(rows))
    matrix = np.full((n, n), np.nan)
    matrix[rows, columns] = np.exp(observed)

    logs, freedom = np.linalg.lstsq(design, observed)[0], len(rows) - n + 1
    variance = ((observed - design @ logs) ** 2).sum() / freedom
    covariance = max(variance, 0.13**2) * np.linalg.pinv(design.T @ design, rtol=1e-10)
    w = softmax(logs)
    jacobian = np.diag(w) - np.outer(w, w)
    sd = np.sqrt(np.diag(jacobian @ covariance @ jacobian))
    margin = stats.t.ppf(0.975, freedom) * sd / (w * (1 - w))

    found = ahp.assess(matrix, method="geometric_mean")
    assert (found.redundancy, found.geometric_index) == (freedom, pytest.approx(variance))
    gradations = 1 + np.ptp(logs) / (2 * 2.066 * np.sqrt(np.diag(covariance).mean()))
    assert found.competence.gradations == pytest.approx(gradations)
    assert found.competence.relative_error == pytest.approx(np.sqrt(((sd / w) ** 2).mean()))
    np.testing.assert_allclose(found.competence.lower, expit(logit(w) - margin))
    np.testing.assert_allclose(found.competence.upper, expit(logit(w) + margin))


def test_competence_needs_a_judgment_that_checks_another():
    assert ahp.assess([[1, 3], [None, 1]]).competence is None
    assert ahp.assess([[1, 3, None], [None, 1, 2], [None, None, 1]]).competence is None


def test_equal_items_are_consistent_but_cannot_be_ranked():
    found = ahp.assess(np.ones((4, 4)))
    assert found.consistent and found.repairs == ()
    assert (found.competence.gradations, found.competence.discriminating) == (1, False)


def test_a_planted_slip_is_found_and_undone():
    weights = np.array([8, 5, 4, 2, 1.5, 1])
    matrix = weights[:, None] / weights
    matrix[1, 4], matrix[4, 1] = matrix[4, 1], matrix[1, 4]
    matrix[0, 3] = matrix[3, 0] = np.nan
    found = ahp.assess(matrix)
    worst = found.repairs[0]
    assert not found.consistent
    assert (worst.row, worst.column, worst.consistency_ratio) == (1, 4, 0)
    assert worst.suggestion == pytest.approx(5 / 1.5)


def test_the_only_link_to_an_item_is_never_blamed():
    matrix = np.full((4, 4), np.nan)
    matrix[0, 1], matrix[1, 2], matrix[2, 0], matrix[0, 3] = 9, 9, 9, 2
    assert {repair.column for repair in ahp.assess(matrix, repairs=9).repairs} == {1, 2}


def test_saatys_repair_of_the_house_matrix(published):
    case = published("saaty_house")
    found = ahp.assess(case["matrix"], case["labels"], random_index="saaty2005")
    worst = found.repairs[0]
    assert (found.items[worst.row], found.items[worst.column]) == ("neighbourhood", "condition")
    assert worst.suggestion == pytest.approx(0.459, abs=1e-3)
    assert worst.consistency_ratio == pytest.approx(0.083, abs=1e-3)
    assert found.geometric_index == pytest.approx(case["computed"]["gci"])


def test_bozokis_completion(published):
    found = ahp.assess(published("bozoki_incomplete_4")["matrix"])
    assert found.completed[2, 3] == pytest.approx(0.730297, abs=1e-6)


@pytest.mark.parametrize(
    ("name", "key", "figures"),
    [
        ("saaty_drinks", "matrix", (8.0, 0.1, 4)),
        ("wikipedia_leader", "criteria_matrix", (4.2, 0.19, 10)),
    ],
)
def test_competence_in_the_classic_examples(published, name, key, figures):
    found = ahp.assess(published(name)[key]).competence
    assert (
        round(found.gradations, 1),
        round(found.relative_error, 2),
        found.accuracy_class,
    ) == figures
