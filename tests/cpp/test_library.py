"""The library as a C or C++ user gets it: built with plain CMake, installed, and linked.

ETALONIC_BUILD_DIR may name a configured build to reuse: ETALONIC_TESTS on, ETALONIC_PYTHON off.
"""

import ctypes
import os
import shutil
import subprocess
import sysconfig
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from etalonic import __version__, nn
from etalonic.model import Status
from fitted_models import KINDS, fitted, small_network, stream

ROOT = Path(__file__).resolve().parents[2]
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
OK, INPUT_ERROR, FILE_ERROR = range(3)


def run(*command, text=None):
    environment = os.environ | {"PATH": PATH}
    done = subprocess.run(command, input=text, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def configure(source, build, *options):
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", *options)


def compile_all(build):
    run("cmake", "--build", build, "--parallel", str(os.cpu_count()))
    return build


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    if folder := os.environ.get("ETALONIC_BUILD_DIR"):
        return compile_all(Path(folder).resolve())
    folder, packages = tmp_path_factory.mktemp("build"), sysconfig.get_path("purelib")
    configure(ROOT, folder, "-DETALONIC_TESTS=ON", f"-DCMAKE_PREFIX_PATH={packages}")
    return compile_all(folder)


@pytest.fixture(scope="session")
def prefix(build, tmp_path_factory):
    """The installed tree, moved afterwards, as a packager would move it."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", build, "--prefix", folder / "staged")
    return (folder / "staged").rename(folder / "moved")


@pytest.fixture(scope="session")
def programs(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("embed")
    shutil.copytree(ROOT / "examples" / "embed", folder / "source")
    strict = "-Wall -Wextra -Wpedantic -Werror"
    flags = f"-DCMAKE_C_FLAGS=-std=c99 {strict}", f"-DCMAKE_CXX_FLAGS={strict}"
    configure(folder / "source", folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}", *flags)
    return compile_all(folder / "build")


@pytest.fixture(scope="session")
def c(prefix):
    """Calls etalonic_NAME as another language would. Integers are size_t, and arrays pointers."""
    library = ctypes.CDLL(next(prefix.glob("lib*/libetalonic_c.*")))

    def convert(argument):
        if isinstance(argument, np.ndarray):
            return c_void_p(argument.ctypes.data)
        return c_size_t(argument) if isinstance(argument, int) else argument

    def call(name, *arguments, gives=c_int):
        function = library[f"etalonic_{name}"]
        function.restype = gives
        return function(*map(convert, arguments))

    return call


@pytest.fixture
def handle_of(c):
    handles = []

    def load(model):
        text = model.to_json()
        handles.append(c_void_p())
        assert c("load_text", text, len(text), byref(handles[-1])) == OK
        return handles[-1]

    yield load
    for handle in handles:
        c("free", handle, gives=None)


def as_lines(X):
    return "\n".join(" ".join(map(repr, row.ravel().tolist())) for row in X)


def test_the_cpp_tests_pass(build):
    assert "100% tests passed" in run("ctest", "--test-dir", build, "--output-on-failure")


def test_the_installed_package_needs_nothing_else(prefix):
    for file in [*prefix.rglob("*.h*"), *prefix.rglob("*.cmake")]:
        text = file.read_text()
        assert not [word for word in ("Eigen", "nlohmann", "pybind", str(ROOT)) if word in text]


@pytest.mark.parametrize("program", ["predict_cpp", "predict_c"])
@pytest.mark.parametrize("kind", KINDS)
def test_programs_predict_what_python_predicts(programs, program, kind, tmp_path):
    model, X = fitted(kind)
    model.save(tmp_path / "model.json")
    printed = run(programs / program, tmp_path / "model.json", text=as_lines(X))
    for line, sample in zip(printed.splitlines(), X, strict=True):
        status, *cells = line.split("\t")
        expected = model.assess(sample[None])
        assert status == Status(expected.status[0]).name.lower()
        if model.answer in ("probabilities", "memberships"):
            assert cells.pop() == str(expected.answers[0]).replace("None", "unknown")
        assert_array_equal(list(map(float, cells)), expected.scores[0])


def test_c_describes_a_model(c, handle_of):
    model, _ = fitted("forest_with_steps")
    handle = handle_of(model)

    def text(name, *arguments):
        found = c(name, handle, *arguments, gives=c_char_p)
        return found and found.decode()

    assert c("version", gives=c_char_p).decode() == __version__
    assert (text("kind"), text("answer")) == ("trees", "probabilities")
    assert [text("input_name", i) for i in range(6)] == [*"abcd", "mill", None]
    assert [text("category_name", 4, code) for code in range(3)] == ["east", "west", None]
    assert [text("output_name", i) for i in range(4)] == [*model.outputs, None]
    assert (text("metadata", b"plant"), text("metadata", b"other")) == ("1", None)
    low, high = c_double(), c_double()
    assert c("input_range", handle, 1, byref(low), byref(high)) == OK
    assert (low.value, high.value) == model.inputs[1][2:]


def test_c_predicts_batches_of_floats_and_images_of_bytes(c, handle_of):
    model, X = fitted("network_classes")
    X, scores, classes = X[3:].astype("f"), np.empty((9, 3), "f"), np.empty(9, np.int32)
    assert c("predict_float", handle_of(model), X, 9, 4, scores, classes, None) == OK
    assert_array_equal(scores, model.scores(X))
    assert_array_equal(classes, model.class_indices(X))
    assert c("choose", handle_of(model), np.array([0.1, 0.2, 0.7]), classes) == OK
    assert classes[0] == 2

    model, tiles = fitted("tiles")
    tiles = tiles[3:].astype(np.uint8)
    image = np.pad(np.block([list(row) for row in tiles.reshape(3, 3, 4, 4)]), (0, 3))
    size = c_int(0), 15, 13, 1, 15
    assert c("predict_tiles", handle_of(model), image, *size, None, classes, None) == OK
    assert_array_equal(classes, model.class_indices(tiles))


def test_c_reports_errors_and_carries_on(c, handle_of, tmp_path):
    model, X = fitted("network_quantities")
    handle, spare, scores = handle_of(model), c_void_p(1), np.empty((12, 2))
    for call, code, reason in [
        (("load", bytes(tmp_path / "absent"), byref(spare)), FILE_ERROR, "absent"),
        (("load", None, byref(spare)), INPUT_ERROR, "path is NULL"),
        (("load_text", b"{}", 2, byref(spare)), INPUT_ERROR, "not an etalonic model"),
        (("predict", None, X, 12, 4, scores, None, None), INPUT_ERROR, "model is NULL"),
        (("predict", handle, X, 12, 3, scores, None, None), INPUT_ERROR, "takes 4 columns"),
        (("predict", handle, X, 12, 4, scores, None, None), INPUT_ERROR, "row 2, column 0"),
        (("choose", handle, scores, byref(c_int())), INPUT_ERROR, "does not choose"),
    ]:
        assert c(*call) == code
        assert reason in c("last_error", gives=c_char_p).decode()
    assert spare.value is None
    assert c("predict", handle, X, 2, 4, scores, None, None) == OK


def test_every_engine_runs_from_cpp(programs):
    assert run(programs / "tour").splitlines() == [
        "sweep: criterion 1.00",
        "tiles: 16 encoded",
        "focus: frame 1",
        "perceptron: 3 squared is 9.0",
        "priorities: 0.75 and 0.25",
        "online: last error 0.0",
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", ""),
        ("--lags 1 --past-results 0 --delay 3 --held", "lags=1 past_results=0 delay=3 held=1"),
        ("--law pid --smoothing 4 --seed 5", "law=pid smoothing=4 seed=5"),
    ],
)
def test_c_reproduces_track_across_a_restart(programs, cli, tmp_path, options, words):
    samples = stream()
    pd.DataFrame(samples, columns=list("aby")).to_csv("plant.csv", index=False)
    outcome = cli("track", "plant.csv", "--target", "y", "--table", "p.csv", *options.split())
    assert outcome.status == 0, outcome.err
    expected = pd.read_csv("p.csv", dtype=str)["prediction"].map(float)
    command = programs / "track_c", tmp_path / "learner.json", "2", words
    printed = "".join(run(*command, text=as_lines(part)) for part in np.split(samples, [77]))
    assert expected.notna().sum() > 150
    assert_array_equal(list(map(float, printed.split())), expected)


def test_c_starts_a_learner_from_a_trained_network(c, handle_of):
    X, y = np.hsplit(np.nan_to_num(stream()), [2])
    network = small_network(nn.MLPRegressor).fit(X, y.ravel())
    handle, learner, prediction = handle_of(network.model_), c_void_p(), np.empty(1)
    for words, reason in (b"lags=1", b"no option 'lags'"), (b"delay=-1", b"cannot be '-1'"):
        assert c("learner_start_from", handle, words, byref(learner)) == INPUT_ERROR
        assert reason in c("last_error", gives=c_char_p)
    assert c("learner_resume", handle, byref(learner)) == INPUT_ERROR
    assert c("learner_start_from", handle, None, byref(learner)) == OK
    assert c("learner_input_count", learner, gives=c_size_t) == 2
    sample, status = X[0].copy(), np.empty(1, np.uint8)
    assert c("learner_update", learner, sample, 2, c_double(1), prediction, status) == OK
    assert prediction == pytest.approx(network.predict(X[:1])) and status == Status.OK
    assert c("learner_update", learner, sample, 1, c_double(1), None, None) == INPUT_ERROR
    c("learner_free", learner, gives=None)
