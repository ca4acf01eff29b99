import json

import numpy as np
import pytest

from etalonic.model import Model


@pytest.fixture
def document():
    """Makes the file of a network that hands its features on as its scores."""

    def make(width, answer="quantities", **sections):
        unscaled = {"offsets": [0] * width, "scales": [1] * width}
        weights = np.eye(width + 1, width).ravel().tolist()
        network = {"sizes": [width, width], "activation": "identity", "shares": [1] * width}
        return {
            "format": "etalonic-model",
            "version": 1,
            "inputs": [{"low": 0, "high": 10} for _ in range(width)],
            "output": {
                "answer": answer,
                "names": list(map(str, range(width))),
                "label_type": "text",
            },
            "predictor": {
                "kind": "networks",
                "precision": "float64",
                "output": "identity",
                "input_scaling": unscaled,
                "output_scaling": unscaled,
                "networks": [network | {"weights": weights}],
            },
        } | sections

    return make


@pytest.fixture
def mirror(document):
    """Makes that model."""

    def make(*arguments, **sections):
        return Model.from_json(json.dumps(document(*arguments, **sections)))

    return make
