"""A tanh network under an extended Kalman filter, in NumPy and in pure Python."""

import math
import random

import numpy as np


def first_weights(inputs, units):
    generator = random.Random(0)
    return [generator.gauss(0, 0.3) for _ in range((inputs + 2) * units + 1)]


def track_numpy(X, y, prior, drift, units=5):
    """Each prediction before its own target is learned. `X` and `y` must be scaled."""
    weights = np.array(first_weights(X.shape[1], units))
    hidden, outer = weights[: -units - 1].reshape(units, -1), weights[-units - 1 : -1]
    covariance, predictions = prior * np.eye(len(weights)), []
    variances = np.einsum("ii->i", covariance)
    for row, target in zip(np.c_[X, np.ones(len(X))], y, strict=True):
        signals = np.tanh(hidden @ row)
        predictions.append(outer @ signals + weights[-1])
        slopes = (outer * (1 - signals**2))[:, None] * row
        jacobian = np.concatenate([slopes.ravel(), signals, [1]])
        direction = covariance @ jacobian
        gain = direction / (1 + jacobian @ direction)
        weights += gain * (target - predictions[-1])
        covariance -= gain[:, None] * direction
        variances += drift
    return np.array(predictions)


def track(X, y, prior, drift, units=5):
    """The same on lists."""
    width, weights = len(X[0]) + 1, first_weights(len(X[0]), units)
    covariance = [[prior * (i == j) for j in range(len(weights))] for i in range(len(weights))]
    predictions = []
    for readings, target in zip(X, y, strict=True):
        row, outer = [*readings, 1], weights[-units - 1 : -1]
        signals = [math.tanh(dot(weights[k * width : (k + 1) * width], row)) for k in range(units)]
        predictions.append(dot(outer, signals) + weights[-1])
        slopes = [w * (1 - s * s) * x for w, s in zip(outer, signals, strict=True) for x in row]
        jacobian = [*slopes, *signals, 1]
        direction = [dot(line, jacobian) for line in covariance]
        variance = 1 + dot(jacobian, direction)
        for i, line in enumerate(covariance):
            gain = direction[i] / variance
            weights[i] += gain * (target - predictions[-1])
            line[:] = [value - gain * part for value, part in zip(line, direction, strict=True)]
            line[i] += drift
    return predictions


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))
