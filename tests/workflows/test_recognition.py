import numpy as np
import pytest

from etalonic import iei
from etalonic.errors import InputError
from etalonic.io.images import open_images
from etalonic.workflows.recognition import recognise
from etalonic.workflows.scan_lines import image_metadata


def test_a_blank_frame_is_unknown_though_a_container_holds_its_lines(tmp_path):
    random = np.random.default_rng(0)
    exposures = {
        "dim": (100, 8),
        "bright": (160, 8),
        "new": (165, 10),
        "black": (0, 0),
        "flat": (160, 0),
    }
    paths = [tmp_path / f"{name}.npy" for name in exposures]
    for path, exposure in zip(paths, exposures.values(), strict=True):
        np.save(path, random.normal(*exposure, (60, 100)).astype(np.uint8))
    classes = [open_images(path) for path in paths[:2]]
    model = iei.containers_model(iei.sweep([f[0][:] for f in classes]), ["dim", "bright"])
    assert model.predict(np.load(paths[3])[:1])[0] == "bright"

    found = recognise(model.with_metadata(image_metadata(classes, None)), paths)
    assert [image.label for image in found.images] == ["dim", "bright", "bright", None, None]
    with pytest.raises(InputError, match="does not classify images"):
        recognise(model, paths)
    with pytest.raises(InputError, match="limits are damaged"):
        recognise(model.with_metadata({"depth": "8-bit", "exposure": "[1]"}), paths)
