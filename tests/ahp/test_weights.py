import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from etalonic import InputError, ahp
from reference import ahp as twin

NAN = np.nan


def judgments(seed, n, noise=0.4, shape=()):
    random = np.random.default_rng(seed)
    logs, errors = random.normal(size=(*shape, n, 1)), np.triu(random.normal(size=(*shape, n, n)))
    return np.exp(logs - logs.swapaxes(-1, -2) + noise * (errors - errors.swapaxes(-1, -2)))


def with_gaps(matrix, seed, share):
    """Neighbours stay answered, which keeps the items connected."""
    gaps = np.triu(np.random.default_rng(seed).random(matrix.shape) < share, 2)
    return np.where(gaps | gaps.T, NAN, matrix)


def assert_eigenpair(matrix, found):
    """A positive eigenvector can only be the principal one."""
    assert (found.weights > 0).all()
    np.testing.assert_allclose(found.weights.sum(), 1, rtol=1e-13)
    np.testing.assert_allclose(matrix @ found.weights / found.weights, found.lambda_max, rtol=1e-10)


@pytest.mark.parametrize("n", [1, 2, 3, 4, 7, 8, 9, 13, 16, 24, 25, 40])
def test_stacks_and_single_matrices_match_the_twin(tier, n):
    stack = judgments(n, n, shape=(11,))
    found = ahp.priorities(stack)
    for k, matrix in enumerate(stack):
        value, weights = twin.priorities(matrix.tolist())
        one = ahp.priorities(matrix)
        np.testing.assert_allclose([found.weights[k], one.weights], [weights] * 2, rtol=1e-11)
        np.testing.assert_allclose([found.lambda_max[k], one.lambda_max], value, rtol=1e-11)
        assert found.consistency_ratio[k] == pytest.approx(one.consistency_ratio, abs=1e-11)


def test_a_result_depends_on_neither_threads_nor_neighbours(tier):
    stack = judgments(0, 6, shape=(5000,))
    stack[7] = with_gaps(stack[7], 0, 0.5)
    stack[9] = judgments(1, 6, noise=9)
    alone = ahp.priorities(stack, n_jobs=1).weights
    np.testing.assert_array_equal(ahp.priorities(stack[::-1], n_jobs=3).weights[::-1], alone)
    np.testing.assert_array_equal(alone[7], ahp.priorities(stack[7]).weights)


@given(st.integers(0, 10**6), st.integers(3, 12), st.sampled_from([2, 5, 15]))
def test_wildly_inconsistent_matrices_converge(seed, n, noise):
    matrix = judgments(seed, n, noise)
    assert_eigenpair(matrix, ahp.priorities(matrix))


@pytest.mark.parametrize("strength", [1e3, 1e9, 1e40])
@pytest.mark.parametrize("n", [3, 4, 8])
def test_judgments_that_run_in_a_circle_converge(n, strength):
    matrix = judgments(0, n)
    for i in range(n):
        matrix[i, (i + 1) % n] *= strength
        matrix[(i + 1) % n, i] /= strength
    assert_eigenpair(matrix, ahp.priorities(matrix))


def test_five_hundred_items(tier):
    matrix = judgments(0, 500, noise=2)
    assert_eigenpair(matrix, ahp.priorities(matrix))


@given(st.integers(0, 10**6), st.integers(3, 6))
def test_completion_matches_the_twin(seed, n):
    matrix = with_gaps(judgments(seed, n), seed, 0.4)
    value, weights = twin.priorities(matrix.tolist())
    np.testing.assert_allclose(ahp.priorities(matrix).weights, weights, rtol=1e-7)
    assert ahp.priorities(matrix).lambda_max == pytest.approx(value, rel=1e-11)


@pytest.mark.parametrize(("n", "share", "noise"), [(6, 0.5, 4), (9, 0.7, 2), (14, 0.3, 3)])
def test_no_other_completion_has_a_smaller_eigenvalue(n, share, noise):
    matrix = with_gaps(judgments(n, n, noise), 1, share)
    rows, columns = np.nonzero(np.triu(np.isnan(matrix)))

    def eigenvalue(logs):
        filled = matrix.copy()
        filled[rows, columns], filled[columns, rows] = np.exp(logs), np.exp(-logs)
        return np.linalg.eigvals(filled).real.max()

    found = ahp.assess(matrix)
    assert_eigenpair(found.completed, found)
    assert found.lambda_max <= minimize(eigenvalue, np.zeros(len(rows))).fun * (1 + 1e-10)


def test_a_large_sparse_matrix_meets_the_condition_for_an_optimum():
    matrix = with_gaps(judgments(0, 120), 0, 0.98)
    found = ahp.assess(matrix, repairs=0)
    balance = np.sqrt(found.weights / ahp.priorities(found.completed.T).weights)
    gaps = np.isnan(matrix)
    np.testing.assert_allclose(found.completed[gaps], (balance[:, None] / balance)[gaps], rtol=1e-8)


def test_an_unanswered_pair_is_inferred_rather_than_taken_as_equal():
    found = ahp.priorities([[1, 2, None], [None, 1, 3], [None, None, 1]])
    np.testing.assert_allclose(found.weights, [0.6, 0.3, 0.1])
    assert found.consistency_ratio == 0


def test_unanswered_pairs_shrink_the_random_index():
    matrix = judgments(0, 5)
    matrix[0, 4] = matrix[4, 0] = NAN
    found = ahp.priorities(matrix)
    assert found.consistency_ratio == pytest.approx((found.lambda_max - 5) / 4 / (1.1086 * 5 / 6))


@pytest.mark.parametrize("gaps", [0, 0.4])
def test_geometric_means_fit_the_logarithms_by_least_squares(gaps):
    matrix = with_gaps(judgments(3, 7), 3, gaps)
    rows, columns = np.nonzero(np.triu(~np.isnan(matrix), 1))
    design = np.eye(7)[rows] - np.eye(7)[columns]
    expected = np.exp(np.linalg.lstsq(design, np.log(matrix[rows, columns]))[0])
    for given_as in (matrix, matrix[None]):
        found = ahp.priorities(given_as, method="geometric_mean")
        np.testing.assert_allclose(found.weights.ravel(), expected / expected.sum())
        assert found.method == "geometric_mean"


def test_two_items_are_always_consistent():
    found = ahp.priorities([[1, 4], [0.25, 1]])
    assert (found.weights, found.consistency_ratio) == (pytest.approx([0.8, 0.2]), 0)


@pytest.mark.parametrize("table", ["alonso_lamata", "saaty1980", "saaty2005"])
def test_sixteen_items_use_and_name_the_fitted_index(table):
    found = ahp.priorities(judgments(0, 16), random_index=table)
    assert found.random_index == "alonso_lamata"
    assert found.consistency_ratio == pytest.approx(
        (found.lambda_max - 16) / (1.7699 * 16 - 4.3513)
    )


def test_every_spelling_of_a_matrix_gives_the_same_weights():
    exact = np.array([[1, 3, 1 / 8], [1 / 3, 1, 1 / 7], [8, 7, 1]])
    names = ["a", "b", "c"]
    for matrix in (
        exact.round(2),
        exact.round(3),
        np.asfortranarray(exact),
        exact.astype(np.float32),
        np.where(np.tri(3), NAN, exact),
        np.ma.masked_array(exact * np.tri(3), ~np.tri(3, dtype=bool)),
        [[1, "slightly better", "1:8"], ["", 1, "Much  worse"], ["8,0", None, 1]],
        pd.DataFrame(exact, names, names)[["c", "a", "b"]],
        pd.DataFrame(np.where(np.tri(3), NAN, exact), columns=names).convert_dtypes(),
    ):
        np.testing.assert_allclose(ahp.priorities(matrix).weights, ahp.priorities(exact).weights)


def test_labels_reach_the_series_and_the_errors():
    frame = pd.DataFrame([[1, 3], [1 / 3, 1]], ["ash", "gluten"], ["ash", "gluten"])
    assert ahp.priorities(frame).to_series().to_dict() == pytest.approx(
        {"ash": 0.75, "gluten": 0.25}
    )
    with pytest.raises(InputError, match="ash vs gluten: the judgment is 3"):
        ahp.priorities(frame.replace(1 / 3, 3))
    with pytest.raises(InputError, match="must name each"):
        ahp.priorities(frame.rename(columns={"ash": "ahs"}))


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 3], [0.3, 1]], "row 0, column 1: .* must be 0.3333, but it is 0.3"),
        ([[1, 1000], [0.004, 1]], "the reverse must be"),
        ([[1, 2], [0.5, 2]], "row 1, column 1: an item against itself must be 1"),
        ([[-1, 2], [0.5, 1]], "against itself"),
        ([[1, 2], [0, 1]], "row 1, column 0: a judgment must be positive"),
        ([[1, -2], [-0.5, 1]], "must be positive"),
        ([[1, np.inf], [NAN, 1]], "between 1e-50 and 1e50"),
        ([[1, 2, NAN], [NAN, 1, NAN], [NAN, NAN, 1]], "row 0, column 2: no chain"),
        (np.where(np.eye(60, k=1), 9, NAN), "imply a ratio above"),
        ([[1, "good"], [None, 1]], "'good' is not a judgment"),
        ([[1, 2j], [None, 1]], "is not a judgment"),
        ([[1, 2, 3], [1, 2, 3]], "square"),
        ([[1, 2], [1]], "differ in length"),
    ],
)
def test_bad_matrices_are_refused_alone_and_in_a_stack(tier, matrix, message):
    for given_as in (matrix, [matrix] * 3):
        with pytest.raises(InputError, match=message):
            ahp.priorities(given_as)


@pytest.mark.parametrize("n", [8, 13, 27])
def test_a_fault_is_found_in_any_cell(tier, n):
    clean = judgments(0, n)
    for row, column in np.ndindex(n, n):
        matrix = clean.copy()
        matrix[row, column] *= 5
        with pytest.raises(InputError, match=f"row {min(row, column)}, column {max(row, column)}:"):
            ahp.priorities(matrix[None])


def test_an_error_in_a_stack_names_the_first_bad_matrix():
    stack = judgments(0, 4, shape=(3000,))
    stack[[1234, 2999], 1, 2] *= 2
    with pytest.raises(InputError, match="matrix 1234, row 1, column 2"):
        ahp.priorities(stack)


def test_the_modes_follow_their_formulas():
    criteria, stack = judgments(0, 3), judgments(1, 5, shape=(3,))
    d, rows = ahp.priorities(criteria).weights, ahp.priorities(stack).weights
    ideal, product = d @ (rows / rows.max(1, keepdims=True)), np.exp(d @ np.log(rows))
    for mode, expected in {"distributive": d @ rows, "ideal": ideal, "product": product}.items():
        found = ahp.synthesize(criteria, stack, mode).weights
        np.testing.assert_allclose(found, expected / expected.sum())
    with pytest.raises(InputError, match="expected 3 matrices"):
        ahp.synthesize(criteria, stack[:2])
    with pytest.raises(InputError, match="choose from distributive"):
        ahp.synthesize(criteria, stack, "best")


def test_labelled_matrices_are_matched_by_name():
    def frame(ratio, names):
        return pd.DataFrame([[1, ratio], [1 / ratio, 1]], list(names), list(names))

    stack = ahp.priorities([frame(4, "ab"), frame(4, "ba")])
    np.testing.assert_allclose(stack.weights, [[0.8, 0.2], [0.2, 0.8]])
    found = ahp.synthesize(frame(3, "xy"), {"y": frame(4, "ba"), "x": frame(1, "ab")})
    assert found.to_series().to_dict() == pytest.approx({"a": 0.425, "b": 0.575})


def test_the_random_index_tables_are_the_published_ones(real_data):
    for table, indices in json.loads((real_data / "random_index.json").read_text()).items():
        for n in (int(n) for n in indices if int(n) <= 20):
            found = ahp.priorities(judgments(n, n), random_index=table)
            index = (found.lambda_max - n) / (n - 1) / found.consistency_ratio
            assert (index, found.random_index) == (pytest.approx(indices[str(n)]), table)
