from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage import data


@pytest.fixture
def frames(cli):
    scene = data.gravel()[:60, :80]
    stack = np.array([ndimage.gaussian_filter(scene, 0.5 * abs(i - 9)) for i in range(12)])
    Path("series").mkdir()
    for number, frame in enumerate(stack, 1):
        Image.fromarray(frame).save(f"series/z{number}.png")
    return stack


def test_a_folder_a_stack_and_a_shell_pattern_agree(cli, frames):
    tifffile.imwrite("stack.tif", frames)
    folder = cli("focus", "series", "--json").json
    assert (folder["sharpest"], folder["focus"]["best"]) == ("series/z10.png", 9)
    assert cli("focus", *sorted(Path("series").iterdir()), "--json").json == folder
    stack = cli("focus", "stack.tif", "--json").json
    assert (stack["sharpest"], stack["focus"]) == ("stack.tif page 10", folder["focus"])


def test_a_chosen_order_is_kept_and_a_peak_at_its_end_is_noticed(cli, frames):
    out = cli("focus", "series/z3.png", "series/z1.png", "series/z9.png").out
    assert "Sharpest: series/z9.png, frame 3 of 3" in out
    assert "at the end of the series" in out
    assert "No clear peak" in cli("focus", "series/z3.png", "series/z3.png").out


def test_the_page(cli, frames):
    outcome = cli("focus", "series", "--region", "10,10,50,40", "--report", "focus.html")
    assert "z10.png, frame 10 of 12" in outcome.out
    assert Path("focus.html").read_text().count("data:image/png") == 2


def test_faults_name_the_file(cli, frames):
    Image.fromarray(frames[0, 1:]).save("short.png")
    np.save("deep.npy", frames[0].astype(np.uint16))
    assert "short.png: it has 80x59" in cli("focus", "series", "short.png").err
    assert "deep.npy is 16-bit" in cli("focus", "series", "deep.npy").err
    assert "z1.png: the region" in cli("focus", "series", "--region", "0,0,81,9").err
    assert "X,Y,WIDTH,HEIGHT in pixels" in cli("focus", "series", "--region", "3").err
    assert "absent.png: No such file" in cli("focus", "absent.png").err
    assert "at least two frames" in cli("focus", "short.png").err
