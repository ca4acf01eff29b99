"""How the package behaves in its user's process."""

import multiprocessing
import os
import subprocess
import sys

import numpy as np
import pytest

from etalonic import ahp, iei, nn
from fitted_models import fitted

HEAVY = {"dask", "matplotlib", "pandas", "scipy", "sklearn"}


def python(program, *arguments, **environment):
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.parametrize(
    "use",
    [
        "etalonic.load(sys.argv[1]).predict([[1.0, 2, 3, 4]])",
        "etalonic.iei.sweep([[[1, 2]], [[5, 9]]])",
        "import etalonic.cli.app",
    ],
)
def test_quick_paths_leave_heavy_libraries_unimported(use, tmp_path):
    fitted("network_quantities")[0].save(tmp_path / "model")
    done = python(f"import sys, etalonic; {use}; print(*sys.modules)", tmp_path / "model")
    assert done.returncode == 0, done.stderr
    assert not HEAVY & set(done.stdout.split())


def test_the_environment_can_force_a_tier():
    program = "from etalonic.cli.app import main; main(['--version'])"
    slowest = python("from etalonic import _core; print(_core.supported_tiers()[0], end='')").stdout
    assert f"({slowest})" in python(program, ETALONIC_SIMD=slowest).stdout
    assert python(program, ETALONIC_SIMD="mmx").stderr.startswith("error: ETALONIC_SIMD is 'mmx'")


def threaded_work():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 4))
    forest = iei.ContainerForestClassifier(8, random_state=0, n_jobs=2).fit(X, X[:, 0] > X[:, 1])
    network = nn.MLPRegressor(solver="adam", max_iter=3, random_state=0, n_jobs=2).fit(X, X[:, 0])
    weights = rng.uniform(1, 3, (9000, 5))
    return [
        iei.sweep(rng.normal(size=(2, 900, 900)), n_jobs=2).surface.tolist(),
        forest.predict_proba(X).tolist(),
        network.predict(X).tolist(),
        ahp.priorities(weights[:, :, None] / weights[:, None], n_jobs=2).weights.tolist(),
    ]


@pytest.mark.filterwarnings("ignore")
def test_threads_still_work_after_fork():
    expected = threaded_work()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(threaded_work).get(timeout=120) == expected


@pytest.mark.parametrize(
    "command",
    [
        "demo --report out",
        "sweep 0.npy 1.npy -o out",
        "sweep 0.npy --windows 20x20 --table out",
        "train table.csv --target y --model tree -o out",
    ],
)
def test_a_full_disk_leaves_the_old_output_whole(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    for k in range(2):
        np.save(f"{k}.npy", rng.normal(rng.normal(size=200), 0.3, (40, 200)))
    table = rng.normal(size=(60, 2))
    np.savetxt("table.csv", np.c_[table, table[:, 0] > 0], "%g", ",", header="a,b,y", comments="")
    (tmp_path / "out").write_text("old")
    program = """
import resource, sys, matplotlib.font_manager
from etalonic.cli.app import main
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))
main()"""
    done = python(program, *command.split())
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert (tmp_path / "out").read_text() == "old"
    assert not list(tmp_path.glob("*.tmp"))
