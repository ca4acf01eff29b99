"""Tile features and frame sharpness in plain Python. Images are lists of rows."""

from math import comb, hypot, sqrt


def mean(values):
    values = list(values)
    return sum(values) / len(values) if values else 0


def ratio(part, whole):
    return part / whole if whole else 0


def stencil(plane, *offsets):
    """The values at these (down, right) offsets, from every place where they all fit."""
    down, right = (max(side) for side in zip(*offsets, strict=True))
    return [
        [plane[y + dy][x + dx] for dy, dx in offsets]
        for y in range(len(plane) - down)
        for x in range(len(plane[0]) - right)
    ]


def moments(*groups):
    """The means of |d|, d * d and d * |d|, averaged over groups of differences."""
    terms = (abs, lambda d: d * d, lambda d: d * abs(d))
    return [mean(mean(map(term, group)) for group in groups) for term in terms]


def centred(plane):
    values = [value for row in plane for value in row]
    centre = mean(values)
    return centre, [value - centre for value in values]


def without_outliers(plane):
    centre, deviations = centred(plane)
    reach = 5 * mean(map(abs, deviations))
    return [[min(max(value, centre - reach), centre + reach) for value in row] for row in plane]


def slopes(plane, s):
    pairs = ((0, 0), (0, s)), ((0, 0), (s, 0)), ((0, 0), (s, s)), ((0, s), (s, 0))
    return [[b - a for a, b in stencil(plane, *pair)] for pair in pairs]


def tile_features(tile):
    """Features by name. Each pixel of the tile is a list of channels."""
    plane = without_outliers([[mean(pixel) for pixel in row] for row in tile])
    brightness, deviations = centred(plane)
    contrast, variance, lean = moments(deviations)
    features = {
        "brightness": brightness,
        "contrast": contrast,
        "evenness": ratio(contrast, sqrt(variance)),
        "skew": ratio(lean, variance),
        "bright_share": mean(d > 0 for d in deviations),
    }
    for s in 4, 2, 1:
        coarser = features.get(f"slope_{2 * s}", contrast)
        features |= {f"{name}_{s}": value for name, value in texture(plane, s, coarser).items()}
    for k in range(len(tile[0][0])) if len(tile[0][0]) > 1 else ():
        plane = without_outliers([[pixel[k] - mean(pixel) for pixel in row] for row in tile])
        tint, deviations = centred(plane)
        features |= {
            f"tint_{k + 1}": tint,
            f"tint_share_{k + 1}": ratio(tint, abs(brightness) + abs(tint)),
            f"tint_contrast_{k + 1}": mean(map(abs, deviations)),
            f"tint_slope_{k + 1}": moments(*slopes(plane, 2)[:2])[0],
        }
    return features


def texture(plane, s, coarser):
    directions = slopes(plane, s)
    across, down, falling, rising = (mean(map(abs, group)) for group in directions)
    upright, leaning = (
        ratio(across - down, across + down),
        ratio(falling - rising, falling + rising),
    )
    slope, slope_square, _ = moments(*directions)
    lines = ((0, 0), (0, s), (0, 2 * s)), ((0, 0), (s, 0), (2 * s, 0))
    bend, bend_square, bend_lean = moments(
        *([2 * b - a - c for a, b, c in stencil(plane, *line)] for line in lines)
    )
    cross = stencil(plane, (s, s), (0, s), (s, 0), (s, 2 * s), (2 * s, s))
    brighter = [sum(other > centre for other in others) for centre, *others in cross]
    shapes = "peaks", "ridges", "sides", "valleys", "pits"
    return {
        "slope": slope,
        "slope_evenness": ratio(slope, sqrt(slope_square)),
        "fineness": ratio(slope, coarser),
        "bend": bend,
        "bend_evenness": ratio(bend, sqrt(bend_square)),
        "bend_skew": ratio(bend_lean, bend_square),
        "jaggedness": ratio(bend, slope),
        **{name: ratio(brighter.count(k), len(brighter)) for k, name in enumerate(shapes)},
        "grain": hypot(upright, leaning),
        "upright": upright,
        "leaning": leaning,
    }


def filtered(plane, height, width, combine):
    values = list(
        map(combine, stencil(plane, *[(y, x) for y in range(height) for x in range(width)]))
    )
    columns = len(plane[0]) - width + 1
    return [values[first : first + columns] for first in range(0, len(values), columns)]


def gradient_energy(frame):
    def binomial(values):
        return sum(comb(4, i) * value for i, value in enumerate(values)) / 16

    medians = filtered(frame, 3, 3, lambda values: sorted(values)[4])
    smooth = filtered(filtered(medians, 1, 5, binomial), 5, 1, binomial)
    sides = stencil(smooth, (1, 0), (1, 2), (0, 1), (2, 1))
    return mean(((right - left) ** 2 + (down - up) ** 2) / 4 for left, right, up, down in sides)
