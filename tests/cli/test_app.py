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


def test_an_input_folder_protects_its_images_and_not_an_earlier_report(tmp_path):
    for name in ("1.png", "page.html"):
        (tmp_path / name).touch()
    ran = []
    command = guarding_files(lambda **arguments: ran.append(arguments["report"].name))
    with pytest.raises(ValueError, match="this command reads it"):
        command(classes=[tmp_path], report=tmp_path / "1.png")
    command(classes=[tmp_path], report=tmp_path / "page.html")
    assert ran == ["page.html"]
