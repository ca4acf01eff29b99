from dataclasses import dataclass
from json import loads
from pathlib import Path

import pytest
from hypothesis import settings

from etalonic import _core
from etalonic.cli.app import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(params=_core.supported_tiers())
def tier(request):
    """Runs the test once for each instruction set that this processor has."""
    usual = _core.active_tier()
    _core.use_tier(request.param)
    yield request.param
    _core.use_tier(usual)


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data, which is kept outside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data is not here")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `etalonic ARGUMENTS` in this process, with tmp_path as the working folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def cluster():
    """A client of two Dask workers on loopback. One that dies is replaced."""
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, **options) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        yield client
