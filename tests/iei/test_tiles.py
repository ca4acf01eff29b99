import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import data
from sklearn.base import clone
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from etalonic.errors import InputError
from etalonic.iei import TileEncoder
from reference.images import tile_features


def noise(*shape, top=256, dtype=np.uint8):
    return np.random.default_rng(0).integers(0, top, shape).astype(dtype)


def encode(tiles, **options):
    return TileEncoder(**options).fit_transform(tiles)


@pytest.mark.parametrize(
    "shape", [(3, 3, 1), (8, 5, 1), (16, 16, 1), (11, 35, 1), (10, 19, 3), (9, 9, 2), (9, 17, 4)]
)
def test_features_match_the_plain_twin(tier, shape):
    tile = noise(*shape, top=3000, dtype=np.uint16)
    tile[1, 1, 0] = 65535
    encoder = TileEncoder().fit([tile])
    found = dict(zip(encoder.get_feature_names_out(), encoder.transform([tile])[0], strict=True))
    assert found == pytest.approx(tile_features(tile.tolist()), rel=2e-4, abs=2e-5)


@pytest.mark.parametrize("channels", [(), (3,)])
def test_only_the_values_matter(tier, channels):
    tiles = noise(5, 20, 37, *channels)
    expected = encode(tiles)
    for dtype in np.uint16, ">u2", np.int64, np.float32, np.float64:
        assert_allclose(encode(tiles.astype(dtype)), expected, rtol=1e-5, atol=1e-4)
    assert_array_equal(encode(np.asfortranarray(tiles)), expected)
    assert_array_equal(encode(tiles[::-1])[::-1], expected)
    assert_array_equal(encode(np.repeat(tiles, 2, axis=2)[:, :, ::2]), expected)


def test_doubles_far_from_zero_keep_their_texture():
    tiles = noise(3, 16, 16)
    assert_allclose(encode(tiles + 1e12)[:, 1:], encode(tiles)[:, 1:], atol=1e-4)


def test_threads_do_not_change_the_result():
    tiles = noise(1500, 32, 32)
    assert_array_equal(encode(tiles, n_jobs=3), encode(tiles))


def test_ignoring_rotation():
    tiles = data.brick()[:128, :32].reshape(4, 32, 32)
    expected = encode(tiles, ignore_rotation=True)
    for turned in np.rot90(tiles, axes=(1, 2)), tiles[:, ::-1], tiles.swapaxes(1, 2):
        assert_allclose(encode(turned, ignore_rotation=True), expected, rtol=1e-4, atol=1e-5)
    assert not np.allclose(encode(tiles.swapaxes(1, 2)), encode(tiles), atol=0.1)


def test_a_flat_tile_has_only_brightness():
    encoder = TileEncoder()
    (row,) = encoder.fit_transform(np.full((1, 16, 16, 3), 9, np.uint8))
    named = dict(zip(encoder.get_feature_names_out(), row, strict=True))
    assert {k: v for k, v in named.items() if v and "peaks" not in k} == {"brightness": 9}


def hot(photo):
    return np.where(noise(*photo.shape, top=500, dtype=int) == 0, 65535, photo).astype(np.uint16)


@pytest.mark.parametrize("spoil", [np.asarray, hot, lambda photo: ndimage.rotate(photo, 90)])
def test_textures_are_told_apart_on_unseen_tiles(spoil):
    def cut(photos):
        return np.concatenate([p.reshape(8, 32, 8, 32).swapaxes(1, 2) for p in photos]).reshape(
            -1, 32, 32
        )

    photos = [photo.astype(np.uint16) for photo in (data.brick(), data.grass(), data.gravel())]
    if spoil is hot:
        photos = [photo * 40 for photo in photos]
    labels = np.repeat(range(3), 64)
    learner = make_pipeline(TileEncoder(ignore_rotation=True), StandardScaler(), NearestCentroid())
    learner.fit(cut(photo[:256, :256] for photo in photos), labels)
    assert learner.score(cut(spoil(photo[256:, 256:]) for photo in photos), labels) > 0.9


def test_bad_tiles_are_refused(tier):
    encoder = pickle.loads(pickle.dumps(clone(TileEncoder()).fit(noise(2, 8, 8))))
    with pytest.raises(InputError, match="depth uint16, but the encoder was fitted with uint8"):
        encoder.transform(noise(2, 8, 8, dtype=np.uint16))
    with pytest.raises(InputError, match="width 9"):
        encoder.transform(noise(2, 8, 9))
    with pytest.raises(InputError, match="must have shape"):
        encoder.transform(noise(8, 8))
    with pytest.raises(InputError, match="3 to 4096"):
        encode(noise(2, 2, 8))
    with pytest.raises(InputError, match="real numbers"):
        encode(np.zeros((1, 8, 8), complex))
    for value in np.nan, np.inf, 1e30:
        tiles = np.zeros((3, 8, 8))
        tiles[2, 7, 7] = value
        with pytest.raises(InputError, match=r"tile 2.*NaN, infinite or too large"):
            encode(tiles)
    assert encoder.transform(noise(0, 8, 8)).shape == (0, 50)


# scikit-learn's other checks feed tables, and skip estimators that take images.
@pytest.mark.parametrize(
    "check",
    [
        "no_attributes_set_in_init",
        "parameters_default_constructible",
        "get_params_invariance",
        "set_params",
    ],
)
def test_scikit_learn_conventions(check):
    getattr(estimator_checks, f"check_{check}")("TileEncoder", TileEncoder())
