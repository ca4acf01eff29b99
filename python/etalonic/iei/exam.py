"""A model that recognises rows by the containers that a sweep found."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from etalonic import _core
from etalonic.errors import InputError
from etalonic.iei.sweeps.results import Sweep
from etalonic.model import Model
from etalonic.model.schema import make_output


def containers_model(sweep: Sweep, class_names: Iterable[Any] | None = None) -> Model:
    """The containers at the best point of `sweep`, as a model to predict with or to save.

    Its scores are memberships, and it answers None for a row outside every container. The classes
    are numbered from 0 unless `class_names` are given.
    """
    if sweep.best is None:
        raise InputError("the sweep found no container anywhere on its grid")
    names = range(len(sweep.containers)) if class_names is None else class_names
    return Model(
        _core.containers.assemble(
            sweep.centre,
            sweep.best.delta * sweep.scale,
            np.array([container.reference for container in sweep.containers], np.uint8),
            sweep.best.radii,
            make_output("memberships", names, unknown_below=0),
        )
    )
