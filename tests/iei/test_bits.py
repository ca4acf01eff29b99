import numpy as np
import pytest

from etalonic import InputError, iei


@pytest.mark.parametrize("width", [1, 7, 32, 33, 310, 1000, 9000])
def test_hamming_counts_differing_bits(tier, width):
    rng = np.random.default_rng(width)
    a, b = rng.random((7, width)) < 0.9, rng.random((83, width)) < 0.1
    a[0], b[0] = True, False
    np.testing.assert_array_equal(iei.hamming(iei.pack(a), iei.pack(b)), (a[:, None] != b).sum(2))


def test_threads_and_strides_do_not_change_distances():
    rows = np.random.default_rng(0).integers(0, 256, (3000, 46), np.uint8)
    a, b = rows[::-2, ::2], rows[:900, 1::2]
    expected = np.bitwise_count(a[:, None] ^ b).sum(2)
    np.testing.assert_array_equal(iei.hamming(a, b, n_jobs=3), expected)


def test_no_rows_give_no_distances():
    assert iei.hamming(np.zeros((0, 4), np.uint8), np.zeros((3, 4), np.uint8)).shape == (0, 3)


def test_bad_rows_are_refused():
    packed = np.zeros((2, 4), np.uint8)
    with pytest.raises(InputError, match="same length"):
        iei.hamming(packed, packed[:, :3])
    with pytest.raises(InputError, match="b must be a uint8 matrix"):
        iei.hamming(packed, packed.astype(int))
    with pytest.raises(InputError, match="n_jobs"):
        iei.hamming(packed, packed, n_jobs=0)
    with pytest.raises(InputError, match="row 1, column 0: 2 is neither"):
        iei.pack([[0, 1], [2, 0]])
