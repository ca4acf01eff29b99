import numpy as np
import pytest
from skimage import data

from etalonic import iei
from etalonic.workflows.demo import grating
from reference import sweep as twin
from reference import sweep_numpy

DELTAS, FINE, COARSE = np.arange(1.0, 129), np.arange(1, 100) / 100, np.arange(1, 20) / 20


def textures():
    return [data.brick(), data.grass(), data.gravel()]


WORKLOADS = {
    "2×100×310, 99 levels": lambda: ([grating(2.2, 1), grating(1, 2)], DELTAS, FINE),
    "3×512×512": lambda: (textures(), DELTAS, COARSE),
    "3×512×512, float32": lambda: ([t / np.float32(256) for t in textures()], DELTAS / 257, COARSE),
    "4×4096×4096": lambda: (
        [np.tile(t, (8, 8)) for t in [*textures(), data.camera()]],
        DELTAS,
        COARSE,
    ),
}
DISTANCES = {"NumPy": sweep_numpy.numpy_distances, "NumPy+faiss": sweep_numpy.faiss_distances}


@pytest.mark.parametrize("contender", ["etalonic", *DISTANCES, "plain Python"])
@pytest.mark.parametrize("workload", WORKLOADS)
def test_sweep(measure, workload, contender):
    classes, deltas, levels = WORKLOADS[workload]()
    name, small = f"Sweep {workload}", classes[0].size < 10**6
    if contender == "etalonic":
        measure(name, contender, lambda: iei.sweep(classes, deltas, levels, n_jobs=1))
        return
    if contender == "plain Python":
        if not small:
            pytest.skip("it would take hours")
        # Its time is the same at every delta, so one stands for all.
        rows, ours = [c.tolist() for c in classes], iei.sweep(classes, deltas[20:21], levels)
        grid = measure(
            name,
            contender,
            lambda: twin.sweep(rows, [float(deltas[20])], levels.tolist()),
            1 / len(deltas),
        )
        surface = [[twin.mean(found, "criterion") for found in grid.values()]]
    else:
        if contender == "NumPy+faiss":
            pytest.importorskip("faiss")
        ours = iei.sweep(classes, deltas, levels)
        surface = measure(
            name,
            contender,
            lambda: sweep_numpy.surface(classes, deltas, levels, DISTANCES[contender]),
        )
    np.testing.assert_allclose(ours.surface, surface, atol=1e-9)


@pytest.mark.parametrize("contender", ["etalonic", "NumPy", "faiss"])
@pytest.mark.parametrize("bits", [512, 4096])
def test_hamming(measure, bits, contender):
    if contender == "faiss":
        pytest.importorskip("faiss")
    a, b = np.split(np.random.default_rng(0).integers(0, 256, (2200, bits // 8), np.uint8), [200])
    calls = {
        "etalonic": lambda: iei.hamming(a, b, n_jobs=1),
        "NumPy": lambda: sweep_numpy.numpy_distances(a, b),
        "faiss": lambda: sweep_numpy.faiss_distances(a, b),
    }
    found = measure(f"Hamming distances 200×2000, {bits} bits", contender, calls[contender])
    np.testing.assert_array_equal(found[7], np.bitwise_count(a[7] ^ b).sum(1))
