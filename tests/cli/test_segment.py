from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from skimage import data

import etalonic
from etalonic.workflows import tiling

PATCHES = ["brick=0,0,128,128", "grass=192,0,128,128"]


@pytest.fixture
def scene(cli):
    """Brick, grass, and stripes that no patch shows, with ragged edges to the right and below."""
    stripes = np.tile((120 + 60 * np.sin(np.arange(74) / 2)).astype(np.uint8), (270, 1))
    pixels = np.hstack([data.brick()[:270, :192], data.grass()[:270, :192], stripes])
    Image.fromarray(pixels).save("scene.png")
    return pixels


def test_tiles_get_their_class_and_unfamiliar_ones_none(cli, scene):
    found = cli("segment", "scene.png", *PATCHES, "--json").json
    labels = np.array(found["labels"])
    assert labels.shape == (9, 15)
    assert (labels[:, :6] == 0).mean() > 0.85
    assert (labels[:, 6:12] == 1).mean() > 0.85
    assert (labels[:, 12:] == -1).all()
    assert found["shares"]["unknown"] == (labels < 0).mean()
    lenient = cli("segment", "scene.png", *PATCHES, "--tolerance", 1000, "--json").json
    assert lenient["shares"]["unknown"] == 0


def test_a_saved_model_labels_alike_in_any_bands(cli, scene, monkeypatch):
    first = cli("segment", "scene.png", *PATCHES, "-o", "model.json", "--json").json
    monkeypatch.setattr(tiling, "_BAND_PIXELS", 1)
    assert cli("segment", "scene.png", "--from", "model.json", "--json").json == first
    tiles = [scene[:32, :32], scene[:32, 200:232], scene[-32:, -32:]]
    assert etalonic.load("model.json").predict(tiles).tolist() == ["brick", "grass", None]


def test_patches_from_files_and_folders(cli, scene):
    Path("grass").mkdir()
    Image.fromarray(scene[:128, :128]).save("brick.png")
    Image.fromarray(scene[:128, 192:320]).convert("RGB").save("grass/1.png")
    expected = cli("segment", "scene.png", *PATCHES, "--json").json
    assert cli("segment", "scene.png", "brick.png", "grass/", "--json").json == expected
    assert cli("segment", "scene.png", "brick=brick.png", PATCHES[1], "--json").json == expected
    for patch in "brick.png", "grass/1.png":
        outcome = cli("segment", "scene.png", "b=brick.png", "grass", "--overlay", patch)
        assert "will not write over" in outcome.err


def test_overlay_table_and_page(cli, scene):
    outputs = ["--overlay", "o.png", "--table", "t.csv", "--report", "r.html"]
    examples = ["<b>=0,0,128,128", "@grass=192,0,128,128"]
    outcome = cli("segment", "scene.png", *examples, "--region", "32,10,426,260", *outputs)
    assert "14 by 9 tiles of 32x32" in outcome.out
    table = pd.read_csv("t.csv")
    assert (table.width * table.height).sum() == 426 * 260
    assert table.iloc[0, :5].tolist() == [32, 10, 32, 32, "<b>"]
    assert table.iloc[-1, :5].tolist() == [448, 266, 10, 4, "unknown"]
    picture = np.asarray(Image.open("o.png"))
    assert picture.shape == (260, 426, 3)
    assert (picture[5, 5].argmax(), picture[5, 200].argmax()) == (2, 0)  # blue and orange
    assert "<b>" not in Path("r.html").read_text()


def test_colour_tells_apart_what_grey_cannot(cli):
    tints = np.repeat([[1, 0.5, 0.5], [0.5, 1, 0.5], [0.5, 0.5, 1]], 96, axis=0)
    np.save(
        "tints.npy", (np.tile(data.gravel()[:96, :96], 3)[..., None] * tints * 200).astype("u2")
    )
    found = cli("segment", "tints.npy", "r=0,0,96,96", "g=96,0,96,96", "-o", "m", "--json").json
    assert_array_equal(found["labels"], [[0] * 3 + [1] * 3 + [-1] * 3] * 3)
    np.save("grey.npy", data.gravel().astype("u2"))
    assert "grey.npy lacks the colour" in cli("segment", "grey.npy", "--from", "m").err


def test_the_tile_shrinks_to_fit_small_patches(cli, scene):
    found = cli("segment", "scene.png", "a=0,0,20,200", "b=200,0,99,99", "--json").json
    assert found["tile_width"] == 16


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ([], "either example patches or --from"),
        (PATCHES[:1], "at least two classes"),
        ([*PATCHES, "Unknown=0,0,64,64"], "cannot be named"),
        ([*PATCHES, "c=0,0,64"], "X,Y,WIDTH,HEIGHT"),
        ([*PATCHES, "c=400,0,64,64"], "does not fit"),
        ([*PATCHES, "c=0,0,5,64"], "c=0,0,5,64: this patch of c is 5x64"),
        ([*PATCHES, "c=0,0,32,32", "--tile", "32"], "less than two tiles"),
        ([*PATCHES, "deep.npy"], "deep.npy is 16-bit"),
        ([*PATCHES, "--region", "0,0,20,20"], "smaller than one tile"),
        ([*PATCHES, "--tolerance", "0"], "above 0"),
        ([*PATCHES, "--overlay", "o.jpg"], "must end in .png"),
        ([*PATCHES, "--table", "t.xls"], "choose .xlsx"),
        (["--from", "m", "--tile", "8"], "fixed in a saved model"),
    ],
)
def test_bad_requests(cli, scene, arguments, reason):
    np.save("deep.npy", scene.astype(np.uint16))
    outcome = cli("segment", "scene.png", *arguments, "-o", "out")
    assert reason in outcome.err
    assert not Path("out").exists()


def test_a_pixel_that_is_not_a_number(cli, scene):
    pixels = scene.astype(np.float32)
    pixels[-1, -1] = np.nan
    np.save("holed.npy", pixels)
    assert "holed.npy: a pixel is NaN" in cli("segment", "holed.npy", *PATCHES).err
