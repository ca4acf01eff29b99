import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import data

from etalonic import iei
from etalonic.errors import InputError
from etalonic.io.images import open_images
from reference.images import gradient_energy


@pytest.fixture
def random():
    return np.random.default_rng(0)


def series(scene=None, best=5):
    scene = data.gravel()[:128, :160] if scene is None else scene
    return np.array([ndimage.gaussian_filter(1.0 * scene, 0.6 * abs(i - best)) for i in range(9)])


def scipy_energy(frame):
    smooth = ndimage.median_filter(1.0 * frame, 3)
    for axis in 0, 1:
        smooth = ndimage.convolve1d(smooth, np.array([1, 4, 6, 4, 1]) / 16, axis)
    return np.square(np.gradient(smooth)).sum(axis=0)[4:-4, 4:-4].mean()


@pytest.mark.parametrize("shape", [(9, 9), (10, 33), (128, 240), (129, 241), (260, 500)])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.int32, np.float32])
def test_sharpness_matches_scipy(tier, random, shape, dtype):
    frame = random.integers(0, 256, shape).astype(dtype)
    assert_allclose(iei.focus([frame, frame]).sharpness, scipy_energy(frame), rtol=1e-5)


def test_the_plain_twin_and_colour(tier, random):
    frame = random.integers(0, 256, (14, 45, 3), np.uint8)
    expected = gradient_energy(frame.mean(axis=2).tolist())
    assert_allclose(iei.focus([frame, frame]).sharpness, expected, rtol=1e-5)


def test_noise_hot_pixels_and_flicker_do_not_move_the_peak(random):
    frames = series() * random.uniform(0.6, 1.4, (9, 1, 1))
    frames = random.normal(frames + 200, 30)
    frames[random.random(frames.shape) < random.uniform(0, 0.01, (9, 1, 1))] = 65535
    frames[0] = random.poisson(3, frames[0].shape)  # the shutter was closed
    found = iei.focus(frames.astype(np.uint16))
    assert (found.best, found.at_end, found.distinct, found.criterion) == (5, False, True, None)


def test_a_brighter_frame_is_not_a_sharper_one():
    frames = series()
    frames[4] *= 1.5
    assert iei.focus(frames).best == 5


def test_a_stack_that_is_mostly_dark(random):
    dark = random.poisson(1, (12, 128, 160))  # as when a thin sample leaves a confocal plane
    assert iei.focus(np.r_[dark, series()]).best == 12 + 5


def test_a_scene_as_fine_as_noise_and_one_centred_on_zero(random):
    scene = random.normal(size=(100, 100))
    assert iei.focus(series(scene)).best == iei.focus(series(scene + 1e9)).best == 5


def test_peaks_at_an_end_and_no_peak_at_all(random):
    assert iei.focus(series(best=0)).at_end
    assert iei.focus(series(best=11)).at_end
    for shape in (30, 40, 40), (30, 100, 310), (5, 600, 600):
        assert not iei.focus(random.normal(100, 10, shape)).distinct
    assert not iei.focus(np.zeros((3, 20, 20))).distinct


def test_each_region_has_its_own_focus():
    frames = np.concatenate([series(best=2), series(best=7)], axis=2)
    assert iei.focus(frames, (0, 0, 160, 128)).best == 2
    assert iei.focus(frames, (160, 0, 160, 128)).best == 7


def test_threads_and_a_refilled_buffer_give_the_same_result():
    frames = np.tile(series(), (1, 4, 4))

    def camera():
        buffer = np.empty_like(frames[0])
        for frame in frames:
            buffer[:] = frame
            yield buffer

    expected, found = iei.focus(frames, None, True, 1), iei.focus(camera(), None, True, 3)
    assert_array_equal(found.sharpness, expected.sharpness)
    assert_array_equal(found.criterion, expected.criterion)


def test_the_criterion_is_the_sweep_against_the_first_frame():
    frames = series(data.gravel()[:120, :330]).astype(np.uint8)
    field = frames[:, 10:110, 10:320]
    criterion = iei.focus(frames, criterion=True).criterion
    assert criterion[0] == 0
    assert criterion[5] == iei.sweep([field[0], field[5]]).best.criterion


def test_bad_series_are_refused(tier):
    frame = np.zeros((20, 33))
    for frames, reason in [
        ([], "at least two frames"),
        ([frame], "at least two frames"),
        (frame, "two or three axes"),
        ([frame, frame[1:]], "frame 1: .*33x19"),
        ([frame, frame.astype(np.uint8)], "frame 1: .*uint8"),
        ([frame[:8]] * 2, "at least 9x9"),
    ]:
        with pytest.raises(InputError, match=reason):
            iei.focus(frames)
    for place in (0, 0), (10, 10), (19, 32):
        spoiled = frame.copy()
        spoiled[place] = np.nan
        with pytest.raises(InputError, match="frame 2: a pixel is NaN"):
            iei.focus(iter([frame, frame, spoiled]))


def test_a_real_stack(real_data):
    assert abs(32 + iei.focus(open_images(real_data / "images/focus_stack")).best - 51) <= 1
