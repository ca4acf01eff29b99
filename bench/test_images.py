"""Tile encoding and focus beside scikit-image, SciPy and plain Python."""

import numpy as np
import pytest
from scipy import ndimage

from etalonic import iei
from reference.images import gradient_energy, tile_features

data = pytest.importorskip("skimage.data")


def test_tiles(measure):
    from image_accuracy import binary_patterns, cut

    tiles = np.concatenate(
        [cut(photo, 32) for photo in (data.brick(), data.grass(), data.gravel())]
    )
    encoder, workload = iei.TileEncoder().fit(tiles), "Encode 768 tiles of 32x32"
    features = measure(workload, "etalonic", lambda: encoder.transform(tiles))
    measure(workload, "scikit-image LBP", lambda: binary_patterns(tiles))
    first = tiles[0, ..., None].tolist()
    plain = measure(workload, "plain Python", lambda: tile_features(first), 1 / len(tiles))
    assert features[0, 0] == pytest.approx(plain["brightness"])


def test_focus(measure):
    frames = np.array([ndimage.gaussian_filter(data.gravel(), abs(i - 4) / 2) for i in range(10)])
    workload = "Focus over 10 frames of 512x512"

    def with_scipy():
        medians = ndimage.median_filter(frames, (1, 3, 3)).astype(np.float32)
        slopes = ndimage.gaussian_gradient_magnitude(medians, 1, axes=(1, 2), truncate=3)
        return np.square(slopes).mean(axis=(1, 2)).argmax()

    found = measure(workload, "etalonic", lambda: iei.focus(frames, n_jobs=1))
    assert found.best == measure(workload, "SciPy", with_scipy) == 4
    corner = frames[0, :128, :128].tolist()
    measure(workload, "plain Python", lambda: gradient_energy(corner), 120**2 / (10 * 504**2))
