from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from skimage import data

import etalonic


def labels(outcome):
    return [image["label"] for image in outcome.json["images"]]


def test_a_model_of_tiles(cli):
    for name, photo in ("brick", data.brick()), ("grass", data.grass()):
        Image.fromarray(photo[:200]).save(f"{name}.png")
        Image.fromarray(photo[300:]).convert("RGB").save(f"new {name}.png")
    np.save("flat.npy", np.full((2, 64, 64), 120, np.uint8))
    np.save("deep.npy", data.brick().astype(np.uint16))
    assert cli("segment", "brick.png", "brick.png", "grass.png", "-o", "m").status == 0

    images = ["new grass.png", "new brick.png", "flat.npy"]
    assert labels(cli("predict", "m", *images, "--json")) == ["grass", "brick", None, None]
    assert "unknown: 2" in cli("predict", "m", *images, "-o", "t.csv", "--report", "r.html").out
    assert pd.read_csv("t.csv")["class"].tolist() == ["grass", "brick", "unknown", "unknown"]
    assert "data:image/png" in Path("r.html").read_text()
    assert (
        "deep.npy is 16-bit but the model learned from 8-bit" in cli("predict", "m", "deep.npy").err
    )


def test_a_model_of_scan_lines(cli):
    random = np.random.default_rng(0)

    def grating(name, period):
        pixels = random.normal(128 + 50 * np.sin(np.arange(150) / period), 8, (80, 150))
        Image.fromarray(pixels.astype(np.uint8)).save(f"{name}.png")

    for name, period in ("fine", 2), ("coarse", 5), ("a", 5), ("b", 2):
        grating(name, period)
    Image.open("a.png").crop((20, 10, 140, 70)).save("cropped.png")
    Image.new("L", (150, 80)).save("black.png")
    assert cli("sweep", "fine.png", "coarse.png", "--region", "20,10,120,60", "-o", "m").status == 0

    outcome = cli("predict", "m", "a.png", "b.png", "cropped.png", "--json")
    assert labels(outcome) == ["coarse", "fine", "coarse"]
    means = etalonic.load("m").scores(np.asarray(Image.open("cropped.png"))).mean(axis=0)
    assert list(outcome.json["images"][0]["scores"].values()) == pytest.approx(means, abs=1e-5)
    assert labels(cli("predict", "m", "black.png", "--json")) == [None]

    assert "is 50 pixels wide" in cli("predict", "m", "a.png", "--region", "0,0,50,50").err
    np.save("deep.npy", np.zeros((80, 150), np.uint16))
    assert "deep.npy is 16-bit" in cli("predict", "m", "deep.npy").err
