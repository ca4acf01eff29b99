import pytest

import etalonic
from etalonic.cli.paths import guarding_files


def test_version_names_the_tier(cli, tier):
    assert cli("--version").out == f"etalonic {etalonic.__version__} ({tier})\n"


def test_outputs_are_checked_before_the_work(tmp_path):
    table = tmp_path / "table.csv"
    table.touch()
    command = guarding_files(lambda **_: pytest.fail("the command ran"))
    with pytest.raises(ValueError, match="this command reads it"):
        command(tables=[table], output=table)
    with pytest.raises(ValueError, match="there is no folder"):
        command(report=tmp_path / "absent" / "page.html")
    with pytest.raises(ValueError, match="two outputs"):
        command(report=tmp_path / "same", output=tmp_path / "same")
