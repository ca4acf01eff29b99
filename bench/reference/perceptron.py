"""A perceptron and Adam in plain Python. A layer is a list of rows: one per input, then biases."""

from math import exp, log, sqrt, tanh

# Each activation, and its slope in terms of its output.
ACTIVATIONS = {
    "identity": (lambda x: x, lambda y: 1.0),
    "logistic": (lambda x: 1 / (1 + exp(-x)), lambda y: y * (1 - y)),
    "tanh": (tanh, lambda y: 1 - y * y),
    "relu": (lambda x: max(x, 0.0), lambda y: float(y > 0)),
    "threshold": (lambda x: float(x >= 0), lambda y: 0.0),
}


def forward(layers, row, activation, output="identity"):
    """The row, the outputs of each hidden layer, and the network's outputs."""
    values = [list(row)]
    for layer in layers:
        inputs = [*values[-1], 1.0]
        sums = [
            sum(x * w for x, w in zip(inputs, unit, strict=True))
            for unit in zip(*layer, strict=True)
        ]
        if layer is not layers[-1]:
            values.append([ACTIVATIONS[activation][0](s) for s in sums])
    if output in ("softmax", "exponential"):
        powers = [exp(s) for s in sums]
        total = sum(powers) if output == "softmax" else 1.0
        return [*values, [power / total for power in powers]]
    return [*values, [ACTIVATIONS[output][0](s) for s in sums]]


def loss(predicted, target, output):
    if output == "identity":
        return (predicted - target) ** 2 / 2
    if output == "exponential":
        return (target * log(target / predicted) if target else 0.0) + predicted - target
    absent = (1 - target) * log(1 - predicted) if output == "logistic" else 0.0
    return -target * log(predicted) - absent


def gradient(layers, rows, targets, weights, activation, output="identity"):
    """The summed loss, and its derivatives in the shape of the layers."""
    total, slopes = 0.0, [[[0.0] * len(line) for line in layer] for layer in layers]
    for row, wanted, weight in zip(rows, targets, weights, strict=True):
        *values, predicted = forward(layers, row, activation, output)
        pairs = list(zip(predicted, wanted, strict=True))
        total += weight * sum(loss(p, t, output) for p, t in pairs)
        errors = [weight * (p - t) for p, t in pairs]
        for index in reversed(range(len(layers))):
            for x, line in zip([*values[index], 1.0], slopes[index], strict=True):
                for unit, error in enumerate(errors):
                    line[unit] += x * error
            if index > 0:
                slope = ACTIVATIONS[activation][1]
                errors = [
                    slope(y) * sum(w * e for w, e in zip(line, errors, strict=True))
                    for y, line in zip(values[index], layers[index][:-1], strict=True)
                ]
    return total, slopes


def adam(layers, rows, targets, activation, batch_size, rate=1e-3):
    """One epoch, in place and in the order of the rows, with no penalty."""
    moments = {}
    for step, first in enumerate(range(0, len(rows), batch_size), 1):
        batch = slice(first, first + batch_size)
        share = [1 / len(rows[batch])] * len(rows[batch])
        _, slopes = gradient(layers, rows[batch], targets[batch], share, activation)
        corrected = rate * sqrt(1 - 0.999**step) / (1 - 0.9**step)
        for k, layer in enumerate(slopes):
            for i, line in enumerate(layer):
                for j, slope in enumerate(line):
                    mean, square = moments.get((k, i, j), (0.0, 0.0))
                    mean, square = 0.9 * mean + 0.1 * slope, 0.999 * square + 0.001 * slope**2
                    moments[k, i, j] = mean, square
                    layers[k][i][j] -= corrected * mean / (sqrt(square) + 1e-8)
