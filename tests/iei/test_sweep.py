import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from etalonic import InputError, iei
from reference import sweep as twin
from reference import sweep_numpy

LEVELS = [0, 0.2, 0.35, 0.5, 0.8, 1]


def scenes(sizes=(30, 21, 26), width=70, seed=0):
    """Grey levels from 0 to 127, with a pattern of its own in each class."""
    rng = np.random.default_rng(seed)
    patterns = rng.normal(64, 16, (len(sizes), width))
    return [
        rng.normal(pattern, 13, (size, width)).clip(0, 127).astype(np.uint8)
        for pattern, size in zip(patterns, sizes, strict=True)
    ]


def assert_matches_twin(classes, deltas, levels, **options):
    ours = iei.sweep(classes, deltas, levels, **options)
    options.pop("memory_budget", None)
    rows = [np.asarray(matrix, float).tolist() for matrix in classes]
    grid = twin.sweep(rows, deltas, levels, **options)
    surface = [[twin.mean(grid[delta, level], "criterion") for level in levels] for delta in deltas]
    np.testing.assert_allclose(ours.surface, surface, rtol=0, atol=1e-12)
    point = twin.best_point(grid)
    assert point == (ours.best and (ours.best.delta, ours.best.level))
    for container, expected in zip(ours.containers, grid.get(point, []), strict=True):
        for name in (*expected._fields, "compactness"):
            np.testing.assert_allclose(
                getattr(container, name), getattr(expected, name), atol=1e-12
            )
    return ours


def test_the_twin_gives_the_published_criteria():
    points = [(0.9, 0.1), (0.9, 0.2), (1, 0.4)]
    assert [round(twin.shannon(*p), 6) for p in points] == [0.531004, 0.406352, 0.568440]
    assert [round(twin.kullback(*p), 6) for p in points] == [0.324926, 0.225402, 0.154752]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    sizes=st.lists(st.integers(1, 20), min_size=2, max_size=4),
    width=st.sampled_from([1, 2, 5, 16, 31, 33, 64, 65, 130]),
    seed=st.integers(0, 1000),
    deltas=st.lists(st.sampled_from([0, 1, 4, 7.5, 8, 12, 16, 20, 300]), min_size=1, max_size=4),
    levels=st.lists(st.sampled_from(LEVELS), min_size=1, max_size=3),
    criterion=st.sampled_from(["shannon", "kullback"]),
    dtype=st.sampled_from(["u1", "u2", "f4", "f8"]),
    budget=st.sampled_from([1, 10**8]),
)
def test_any_shape_matches_the_twin(
    tier, sizes, width, seed, deltas, levels, criterion, dtype, budget
):
    classes = [rows.astype(dtype) for rows in scenes(sizes, width, seed)]
    base = seed % len(sizes)
    assert_matches_twin(
        classes, deltas, levels, base=base, criterion=criterion, memory_budget=budget
    )


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u4", "u8", "f2", ">u2", ">f8"])
def test_every_number_type_gives_the_same_surface(dtype):
    expected = iei.sweep(scenes(), range(1, 40))
    assert expected.best
    actual = iei.sweep([rows.astype(dtype) for rows in scenes()], range(1, 40))
    np.testing.assert_array_equal(actual.surface, expected.surface)


def unaligned(rows):
    return np.frombuffer(b"-" + rows.tobytes(), rows.dtype, offset=1).reshape(rows.shape)


@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        lambda x: x[::-1, ::-1],
        lambda x: x.repeat(3, 1)[:, ::3],
        unaligned,
        pd.DataFrame,
    ],
)
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4", "f8"])
def test_layout_does_not_matter(tier, arrange, dtype):
    classes = [rows.astype(dtype) for rows in scenes((150, 90), 300)]
    expected = iei.sweep(classes).surface
    np.testing.assert_array_equal(iei.sweep([arrange(rows) for rows in classes]).surface, expected)


@pytest.mark.parametrize(
    "deltas",
    [np.arange(1.0, 65), np.linspace(0, 50, 600), np.geomspace(0.1, 90, 70), [3, 4, 9, 20]],
)
def test_large_inputs_match_numpy_on_any_number_of_threads(tier, deltas):
    classes, levels = scenes((700, 1100, 530), 200), np.array(LEVELS[1:4])
    sample = slice(None, None, len(deltas) // 9 + 1)
    expected = sweep_numpy.surface(classes, np.array(deltas)[sample], levels)
    assert expected.any()
    one, three = (iei.sweep(classes, deltas, levels, n_jobs=n).surface for n in (1, 3))
    np.testing.assert_allclose(one[sample], expected, rtol=0, atol=1e-12)
    np.testing.assert_array_equal(one, three)


def test_rows_wider_than_sixteen_bits_of_distance():
    classes = [np.zeros((3, 70_000), np.uint8), np.full((2, 70_000), 9, np.uint8)]
    classes[1][0, :66_000] = 0
    best = iei.sweep(classes, [1], [0.5]).containers[1]
    assert (best.centre_distance, best.radius, best.d1) == (70_000, 66_000, 1)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("offset", [0, 1e4, 1e7, 1e31])
@pytest.mark.parametrize("deltas", [[0.1 * k for k in range(1, 9)], [0.1, 0.2, 0.7]])
def test_values_on_the_end_of_a_field_are_decided_as_in_float64(tier, dtype, offset, deltas):
    unit = max(1, offset / 1e4) if offset > 1e7 else 1
    rng = np.random.default_rng(1)
    base = np.tile(np.array([[-1], [1]]), (4, 20)) * np.tile(
        rng.integers(0, 4, (4, 20)), 2
    ).reshape(8, 20)
    classes = [
        (x * 0.07 * unit + offset).astype(dtype) for x in (base, rng.integers(-8, 9, (9, 20)))
    ]
    found = assert_matches_twin(classes, [d * unit for d in deltas], [0.3, 0.6], scale=[0.7] * 20)
    assert found.best or offset == 1e7


def test_a_zero_scale_asks_for_equality():
    assert assert_matches_twin(scenes(), [8, 16, 24], LEVELS, scale=[0, 1] * 35).best


def test_column_means_are_exact_in_any_order(tier):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, 21)) * 10.0 ** rng.integers(-200, 200, (300, 21))
    rows = np.concatenate([rows, -rows[:290], np.zeros((3, 21))])
    rows[:, 0], rows[-3:, 0] = 0, [1, 2.0**-53, 2.0**-200]  # just past a tie in rounding
    expected = [math.fsum(column) / len(rows) for column in rows.T]
    for order in (rows, rng.permutation(rows), iei.Stack(np.array_split(rows[::-1], 7))):
        assert iei.sweep([order, rows], [1]).centre.tolist() == expected


def test_the_result_explains_its_best_point():
    classes, deltas = scenes(), list(range(2, 40, 2))
    found = assert_matches_twin(classes, deltas, [0.2, 0.35, 0.8])
    assert found.customary == iei.sweep(classes, deltas, [0.5]).best
    assert found.gain == found.best.criterion - found.customary.criterion
    table = found.by_level.to_frame()
    np.testing.assert_allclose(table["criterion"], found.surface.max(0))
    best_row = table[table["level"] == found.best.level].iloc[0]
    assert tuple(best_row.filter(like="radius")) == found.best.radii
    for rows, container in zip(classes, found.containers, strict=True):
        bits = np.abs(rows - found.centre) <= found.best.delta
        np.testing.assert_array_equal(container.frequencies, bits.mean(0))
        switched = container.reference != (bits.mean(0) > 0.5)
        np.testing.assert_array_equal(container.switched, np.flatnonzero(switched))
        curve, distances = container.by_radius, (bits != container.reference).sum(1)
        np.testing.assert_array_equal(curve.d1, (distances <= curve.radii[:, None]).mean(1))
        assert len(curve.radii) == container.centre_distance - 1
        assert curve.criterion[curve.working].max() == container.criterion


def test_it_says_when_no_container_exists():
    rows = scenes()[0]
    found = iei.sweep([rows, rows])
    assert (found.best, found.containers, found.without_container) == (None, (), [0, 1])
    assert "no container exists" in repr(found)
    assert np.isnan(found.by_level.delta).all()


def test_a_class_without_a_container_is_named():
    first, second, _ = scenes()
    assert iei.sweep([first, second, second]).without_container == [1, 2]


@pytest.mark.parametrize("gain", [np.uint16(400), np.float32(1e-3), -1e12])
def test_default_grids_follow_the_range_and_shrug_off_hot_pixels(gain):
    classes = scenes((200, 200))
    expected = iei.sweep(classes).best
    scaled = [rows * gain for rows in classes]
    for hot in (False, True):
        if hot and scaled[1].dtype.kind == "f":
            scaled[1][5, 5] *= 1e4
        found = iei.sweep(scaled).best
        assert found.criterion == pytest.approx(expected.criterion, abs=0.03)
        assert found.delta / abs(gain) == pytest.approx(expected.delta, rel=0.35)


def spoiled(value):
    classes = [rows.astype(float) for rows in scenes((30, 200), 1100)]
    classes[1][130, 1050] = value
    return classes


@pytest.mark.parametrize(
    ("classes", "options", "message"),
    [
        (spoiled(np.nan), {}, "class 1, row 130, column 1050: the value is NaN"),
        (spoiled(-np.inf), {}, "class 1, row 130, column 1050: the value is infinite"),
        (spoiled(1e300), {}, "above 1e290"),
        (scenes()[:1], {}, "at least two classes"),
        ([np.ones((3, 4)), np.ones((0, 4))], {}, "class 1: the class is empty"),
        ([np.ones((3, 4)), np.ones((3, 5))], {}, "class 1: its width is 5 columns"),
        (np.ones((3, 4)), {}, r"class 0: expected a matrix of rows, not an array of shape \(4,\)"),
        ([[[1]], [["a"]]], {}, "class 1: values must be integers or floats"),
        ([[[1]], [[1], [1, 2]]], {}, "class 1: "),
        ([np.ma.masked_equal([[1, 2]], 2)] * 2, {}, "class 0: it has masked values"),
        ([pd.DataFrame([[1, 2]], columns=list(c)) for c in ("ab", "ba")], {}, "column names"),
        (scenes(), {"levels": [0.5, 1.5]}, r"levels\[1\] is 1.5"),
        (scenes(), {"deltas": [np.nan]}, "deltas must be finite"),
        (scenes(), {"deltas": []}, "deltas must be a list of one or more"),
        (scenes(), {"deltas": range(10**12)}, "too large"),
        (scenes(), {"deltas": range(10**5), "levels": np.linspace(0, 1, 999)}, "too large"),
        (scenes(), {"scale": [1, 2]}, "scale has 2 values for 70 columns"),
        (scenes(), {"base": 3}, "base must be a class index from 0 to 2"),
        (scenes(), {"base": -1}, "base must be"),
        (scenes(), {"criterion": "gini"}, "choose from shannon"),
    ],
)
def test_bad_input_is_named(tier, classes, options, message):
    with pytest.raises(InputError, match=message):
        iei.sweep(classes, **options)
