"""One perceptron with its weights in the open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from etalonic import _core
from etalonic._typing import Floats
from etalonic.errors import InputError
from etalonic.model.fitted import Model


@dataclass(frozen=True, eq=False)
class Network:
    """A perceptron with given weights, its forward pass and its derivatives. Nothing is scaled.

    Parameters
    ----------
    coefs : for each layer, an array of (inputs, units)
    intercepts : for each layer, an array of (units,)
    activation : "identity", "logistic", "tanh", "relu" or "threshold"
        Of the hidden units. The threshold unit gives 1 from zero up, and otherwise 0.
    output : "identity", "exponential", "softmax" or "logistic"
        The function after the last layer. The losses that go with them are half the squared error,
        half the Poisson deviance, the cross-entropy of classes and that of independent labels.
    """

    coefs: Sequence[Floats]
    intercepts: Sequence[Floats]
    activation: str = "tanh"
    output: str = "identity"

    def __post_init__(self) -> None:
        for name in ("coefs", "intercepts"):
            copies = [np.array(values, np.float64) for values in getattr(self, name)]
            for values in copies:
                values.flags.writeable = False
            object.__setattr__(self, name, copies)
        if not self.coefs or any(layer.ndim != 2 for layer in self.coefs):
            raise InputError("coefs must hold a matrix for each layer")
        if [layer.shape for layer in self.coefs] != list(pairwise(self.sizes)):
            raise InputError("each matrix in coefs needs a row for each column of the one before")
        if [biases.shape for biases in self.intercepts] != [(n,) for n in self.sizes[1:]]:
            raise InputError("intercepts must hold a value for each unit of each layer")

    @property
    def sizes(self) -> list[int]:
        """The numbers of inputs, of units in each hidden layer, and of outputs."""
        return [len(self.coefs[0]), *(layer.shape[1] for layer in self.coefs)]

    @property
    def weights(self) -> Floats:
        """All weights in one vector: each layer's coefs, row by row, and then its intercepts."""
        layers = zip(self.coefs, self.intercepts, strict=True)
        return np.concatenate([part.ravel() for layer in layers for part in layer])

    def with_weights(self, weights: ArrayLike) -> "Network":
        """The same architecture with another vector of `weights`."""
        return _unflattened(self.sizes, self.activation, self.output, np.asarray(weights))

    @cached_property
    def model(self) -> Model:
        """The network as a float64 `Model`, to predict with or to save."""
        return self._model(single=False)

    def forward(self, X: ArrayLike) -> NDArray[Any]:
        """The outputs for each row of `X`, computed in float32 if that is its type."""
        rows = _floats(X)
        return (self._model(single=True) if rows.dtype == np.float32 else self.model).scores(rows)

    def gradient(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> tuple[float, Floats]:
        """The loss summed over the rows of `X` and `y`, and its derivative by each of `weights`."""
        targets = np.ascontiguousarray(y, np.float64)
        weights = None if sample_weight is None else np.asarray(sample_weight, np.float64)
        return self._core().gradient(_floats(X), targets.reshape(len(targets), -1), weights)

    def jacobian(self, row: ArrayLike) -> Floats:
        """The derivatives of each output (before the output function) by each of `weights`."""
        return self._core().jacobian(np.asarray(row, np.float64))

    def _core(self) -> _core.nn.Network:
        return _core.nn.Network(self.sizes, self.activation, self.output, self.weights, [])

    def _model(self, single: bool) -> Model:
        ends = self.sizes[0], self.sizes[-1]
        unscaled = [[value] * count for count in ends for value in (0.0, 1.0)]
        return Model(_core.nn.make_model(_core.nn.Ensemble([self._core()], unscaled, single), None))


def networks_of(ensemble: _core.nn.Ensemble) -> list[Network]:
    """The members, with the scaling folded into their weights so that they work in users' units."""
    members, scalings, _ = ensemble.fields()
    offsets, scales, target_offsets, target_scales = map(np.array, scalings)
    networks = []
    for member in members:
        scaled = _unflattened(*member.fields()[:4])
        coefs, intercepts = list(scaled.coefs), list(scaled.intercepts)
        coefs[0] = coefs[0] / scales[:, None]
        intercepts[0] = intercepts[0] - offsets @ coefs[0]
        if scaled.output == "exponential":
            intercepts[-1] = intercepts[-1] + np.log(target_scales)
        else:
            coefs[-1] = coefs[-1] * target_scales
            intercepts[-1] = intercepts[-1] * target_scales + target_offsets
        networks.append(Network(coefs, intercepts, scaled.activation, scaled.output))
    return networks


def _unflattened(sizes: list[int], activation: str, output: str, weights: Floats) -> Network:
    ends = np.cumsum([(inputs + 1) * units for inputs, units in pairwise(sizes)])
    if weights.shape != (ends[-1],):
        raise InputError(f"weights has the shape {weights.shape}; the network has {ends[-1]}")
    parts = zip(np.split(weights, ends[:-1]), sizes[1:], strict=True)
    layers = [part.reshape(-1, units) for part, units in parts]
    return Network([m[:-1] for m in layers], [m[-1] for m in layers], activation, output)


def _floats(X: ArrayLike) -> NDArray[Any]:
    rows = np.asarray(X)
    return np.ascontiguousarray(rows, np.float32 if rows.dtype == np.float32 else np.float64)
