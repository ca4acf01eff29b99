import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from etalonic import InputError, iei

GRID = {"deltas": np.arange(1, 17) / 8, "levels": [0.3, 0.5, 0.7]}


@pytest.mark.parametrize(
    ("shape", "blur"),
    [
        ((2, 20, 310), 0),
        ((2, 100, 310), 0),
        ((3, 200, 60), 0),
        ((2, 100, 310), 3),
        ((2, 100, 200), 8),
    ],
)
def test_noise_is_not_separable(shape, blur):
    verdicts = []
    for seed in range(30):
        noise = gaussian_filter(np.random.default_rng(seed).normal(size=shape), (0, blur, blur))
        verdicts.append(iei.separability(noise / noise.std(), **GRID).separable)
    assert sum(verdicts) <= 1


def test_the_criterion_flatters_noise_and_held_out_rows_do_not():
    noise = np.random.default_rng(0).normal(size=(2, 20, 310))
    assert iei.sweep(noise).best.criterion > 0.95
    assert not iei.separability(noise).separable


def test_real_differences_are_separable():
    rng = np.random.default_rng(0)
    classes = [rng.normal(rng.normal(0, 1, 200), 1, (rows, 200)) for rows in (60, 200, 90)]
    check = iei.separability(classes)
    assert check.separable
    assert min(check.by_class) > 0.8
    assert (check.chance, check.rows) == (1 / 3, 350)
    assert check == iei.separability(classes, n_jobs=1)


def test_large_classes_are_sampled():
    rng = np.random.default_rng(0)
    classes = [np.tile(rng.integers(0, 200, 5000, np.uint8), (2000, 1)) for _ in range(2)]
    check = iei.separability(classes, [20], [0.5])
    assert (check.accuracy, check.rows) == (1, 2 * 20 * 41)


def test_too_few_rows_are_refused():
    with pytest.raises(InputError, match=r"class 1: .* at least 10 rows"):
        iei.separability([np.eye(12), np.eye(12)[:9]])
