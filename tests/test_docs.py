"""Runs the manual: each page's `python` blocks, and the `etalonic` lines of its `sh` blocks."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def expanded(word):
    return sorted(Path().glob(word)) if "*" in word else [word]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.stem
)
def test_examples_run(page, cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {"__name__": "__main__"}
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in re.findall(r"^etalonic (.*)", code.replace("\\\n", " "), re.MULTILINE):
            words = shlex.split(line, comments=True)
            outcome = cli(*(part for word in words for part in expanded(word)))
            assert outcome.status == 0, f"etalonic {line}: {outcome.err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", BLOCK.sub("", page.read_text()))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_api_reference_is_up_to_date():
    reference = runpy.run_path(ROOT / "docs" / "make_api.py")["reference"]
    assert (ROOT / "docs" / "api.md").read_text() == reference(), "run python docs/make_api.py"
