import re
import subprocess
import sys

import pytest

# pybind11's classes differ from plain ones in these ways, which the stubs leave unsaid.
UNSAID = r"metaclass differs|is read-only at runtime|__init__ .* \*args|__pybind11_native_enum__"


def test_the_stubs_match_the_extension(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "mypy.ini").write_text("[mypy]\nignore_errors = True\n")
    options = ["--concise", "--mypy-config-file", "mypy.ini"]
    command = [sys.executable, "-m", "mypy.stubtest", "etalonic._core", *options]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert "etalonic._core.model.Model" in done.stdout, done.stderr
    assert [line for line in done.stdout.splitlines() if not re.search(UNSAID, line)] == []
