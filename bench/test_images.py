"""Tile encoding and focus beside scikit-image, SciPy and plain Python."""

import numpy as np
import pytest
from scipy import ndimage

from etalonic import iei
from reference.images import gradient_energy, tile_features

data = pytest.importorskip("skimage.data")


@pytest.mark.parametrize("contender", ["etalonic", "scikit-image LBP", "plain Python"])
def test_tiles(measure, contender):
    from image_accuracy import binary_patterns, cut

    tiles = cut(np.vstack([data.brick(), data.grass(), data.gravel()]), 32)
    encoder, first = iei.TileEncoder().fit(tiles), tiles[0, ..., None].tolist()
    call, share = {
        "etalonic": (lambda: encoder.transform(tiles), 1),
        "scikit-image LBP": (lambda: binary_patterns(tiles), 1),
        "plain Python": (lambda: [tile_features(first)], 1 / len(tiles)),
    }[contender]
    rows = measure("Encode 768 tiles of 32x32", contender, call, share)
    assert len(rows) == round(share * len(tiles))


def scipy_energies(frames):
    medians = ndimage.median_filter(frames, (1, 3, 3)).astype(np.float32)
    slopes = ndimage.gaussian_gradient_magnitude(medians, 1, axes=(1, 2), truncate=3)
    return np.square(slopes).mean(axis=(1, 2))


@pytest.mark.parametrize("contender", ["etalonic", "SciPy", "plain Python"])
def test_focus(measure, contender):
    frames = np.array([ndimage.gaussian_filter(data.gravel(), abs(i - 4) / 2) for i in range(10)])
    corners = frames[:, :72, :72].tolist()
    call, share = {
        "etalonic": (lambda: iei.focus(frames, n_jobs=1).sharpness, 1),
        "SciPy": (lambda: scipy_energies(frames), 1),
        "plain Python": (lambda: list(map(gradient_energy, corners)), (72 / 512) ** 2),
    }[contender]
    assert np.argmax(measure("Focus over 10 frames of 512x512", contender, call, share)) == 4
