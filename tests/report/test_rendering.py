import json
from dataclasses import dataclass, field

import numpy as np
from matplotlib.figure import Figure

from etalonic.report.document import Document, Notice, Plot, Table
from etalonic.report.json import to_json
from etalonic.report.page import write_page
from etalonic.report.style import styled
from etalonic.report.terminal import print_summary

HOSTILE = "<script>[bold]$\\frac$\x1b[2J"


@styled
def bars():
    figure = Figure()
    figure.subplots().bar([HOSTILE, "b"], [1, 2])
    return figure


def document():
    table = Table([HOSTILE, "value"], [[HOSTILE, 0.123456], ["b", np.nan], ["c", 123456.7]])
    return Document(HOSTILE, [Notice(HOSTILE), table], lambda: [Plot(bars(), HOSTILE)])


def test_labels_stay_text_on_the_page(tmp_path, recwarn):
    write_page(document(), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "<script>" not in page
    assert page.count("&lt;script&gt;") == 7
    assert "data:image/png;base64," in page


def test_labels_stay_text_in_the_terminal(capsys):
    print_summary(document())
    text = capsys.readouterr().out
    assert text.count("[bold]") == 4
    assert "\x1b" not in text
    assert "0.1235" in text and "123457" in text


def test_json_is_strict_and_leaves_out_bulky_fields():
    @dataclass
    class Result:
        scores: np.ndarray
        pixels: np.ndarray = field(repr=False)

    assert json.loads(to_json(Result(np.array([1, np.nan]), np.ones(9)))) == {"scores": [1, None]}
