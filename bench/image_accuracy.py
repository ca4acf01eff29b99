"""Prints the accuracy figures of docs/images.md: python bench/image_accuracy.py [DATA_FOLDER]

The folder's images/focus_stack and images/sem hold the real focus series.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import data
from skimage.feature import local_binary_pattern
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from etalonic import iei
from etalonic.io.images import open_images
from etalonic.workflows.patches import learn_tiles


def cut(photo, side):
    rows, columns = (size // side for size in photo.shape)
    grid = photo[: rows * side, : columns * side].reshape(rows, side, columns, side)
    return grid.swapaxes(1, 2).reshape(-1, side, side)


def binary_patterns(tiles):
    def count(tile, points):
        codes = local_binary_pattern(tile, points, points // 8, "uniform")
        return np.bincount(codes.astype(int).ravel(), minlength=points + 2)

    return np.array([np.r_[count(tile, 8), count(tile, 16)] for tile in tiles])


def labelled(photos, side):
    tiles = [cut(np.clip(np.rint(photo), 0, 255).astype(np.uint8), side) for photo in photos]
    return np.concatenate(tiles), np.repeat(range(len(tiles)), list(map(len, tiles)))


def textures(photos):
    random = np.random.default_rng(0)
    photos = [photo.astype(float) for photo in photos]
    even = [128 + 35 * (photo - photo.mean()) / photo.std() for photo in photos]
    nine = even + [255 - p for p in even] + [ndimage.zoom(p, 1.4)[:512, :512] for p in even]
    cases = {
        "32x32 tiles": (photos, 32, np.asarray),
        "16x16 tiles": (photos, 16, np.asarray),
        "Equal contrast, noise of 20": ([random.normal(p, 20) for p in even], 32, np.asarray),
        "Nine classes": (nine, 32, np.asarray),
        "Tested 25% dimmer": (photos, 32, lambda p: 0.75 * p),
        "Tested with hot pixels": (
            photos,
            32,
            lambda p: p + 255 * (random.random(p.shape) < 0.002),
        ),
        "Tested turned by 45°": (
            photos,
            32,
            lambda p: ndimage.rotate(p, 45, reshape=False, mode="reflect"),
        ),
    }
    print("| Case | Encoder and forest | Ignoring rotation | LBP and RandomForest |")
    for name, (classes, side, spoil) in cases.items():
        train = labelled([photo[:256] for photo in classes], side)
        test = labelled([spoil(photo[256:]) for photo in classes], side)
        learners = [
            *(
                (iei.TileEncoder(any_way), iei.ContainerForestClassifier(random_state=0))
                for any_way in (False, True)
            ),
            (FunctionTransformer(binary_patterns), RandomForestClassifier(random_state=0)),
        ]
        scores = [make_pipeline(*steps).fit(*train).score(*test) for steps in learners]
        print(f"| {name} |", *(f"{100 * score:.1f} |" for score in scores))


def unfamiliar(photos, folder):
    """Learn two textures from patches of their top halves; the third should be unknown."""
    others = labelled([data.moon(), data.coins(), data.text()], 32)[0]
    print("| Patches per class | Right | Wrong | Third texture unknown | Other photos unknown |")
    for count, side in (1, 64), (3, 64), (2, 128):
        random, shares = np.random.default_rng(0), []
        for left_out in [0, 1, 2] * 5:
            known, patches = photos[:left_out] + photos[left_out + 1 :], {}
            for label, photo in enumerate(known):
                corners = random.integers(0, [257 - side, 513 - side], (count, 2))
                np.save(folder / f"{label}.npy", [photo[y:, x:][:side, :side] for y, x in corners])
                patches[str(label)] = open_images(folder / f"{label}.npy")
            classes = learn_tiles(patches, 32).class_indices
            tiles, truth = labelled([photo[256:] for photo in known], 32)
            answers = [classes(tiles) == truth, classes(tiles) == 1 - truth]
            answers += [classes(cut(photos[left_out], 32)) < 0, classes(others) < 0]
            shares.append([answer.mean() for answer in answers])
        print(f"| {count} of {side}x{side} |", *(f"{100 * s:.1f} |" for s in np.mean(shares, 0)))


def focus(folder):
    def choices(frames):
        found = iei.focus(frames, criterion=True)
        laplacian = [ndimage.laplace(np.asarray(frame, float)).var() for frame in frames]
        return np.array([found.best, np.argmax(laplacian), found.criterion.argmax()])

    print("By sharpness, Laplacian variance and the IEI criterion:")
    print("light-sheet frame (51 is in focus):", 32 + choices(open_images(folder / "focus_stack")))
    sem = np.array(open_images(folder / "sem")[::-1])
    windows = [sem[:, y : y + 100, x : x + 310] for y in range(0, 700, 100) for x in (0, 350, 700)]
    print(f"SEM windows right of {len(windows)}:", sum(choices(w) == 2 for w in windows))


if __name__ == "__main__":
    three = [data.brick(), data.grass(), data.gravel()]
    textures(three)
    with tempfile.TemporaryDirectory() as scratch:
        unfamiliar(three, Path(scratch))
    if sys.argv[1:]:
        focus(Path(sys.argv[1]) / "images")
