"""Writes the simulated flours.csv and today.csv beside this file."""

from pathlib import Path

import numpy as np
import pandas as pd

# The mean, the change for one deviation of each hidden cause, the noise, and the decimals.
INDICATORS = {  #             strength  bran  sprouting
    "protein":           (12.0,  0.9,   0.1,   0,    0.25, 1),
    "wet gluten":        (29.0,  3.0,   0,     0,    0.6,  1),
    "gluten deformation": (68,  -7,     0,     4,    4,    0),
    "ash":               (0.58,  0,     0.05,  0,    0.015, 2),
    "whiteness":         (54,    0,    -4,     0,    1.5,  0),
    "falling number":    (310,   0,     0,   -45,   15,    0),
    "gas production":    (1450,  0,     0,    90,   60,    0),
    "damaged starch":    (7.0,   0.3,   0,     0,    0.7,  1),
    "moisture":          (14.0,  0,     0,     0,    0.45, 1),
    "acidity":           (2.8,   0,     0.25,  0.1,  0.2,  1),
    "water absorption":  (59,    1.8,   0.5,   0,    0.9,  1),
    "development time":  (3.5,   0.7,   0,     0,    0.4,  1),
    "stability":         (8.5,   2.0,   0,    -0.6,  0.7,  1),
    "softening":         (75,  -14,     0,    10,    7,    0),
    "baking strength":   (250,  45,     0,    -8,   12,    0),
    "tenacity ratio":    (1.0,   0.1,   0,     0,    0.2,  2),
    "extensibility":     (95,    6,     0,     0,    9,    0),
    "loaf volume":       (520,  42,    -8,   -10,   12,    0),
    "shape ratio":       (0.42,  0.035, 0,    -0.02, 0.015, 2),
    "bread yield":       (136,   2.0,   0,     0,    1.5,  1),
    "porosity":          (74,    2.4,  -0.8,   0,    1.0,  1),
    "crumb elasticity":  (72,    4,     0,    -4,    2.5,  0),
    "crumb moisture":    (43.5,  0.3,   0,     0.4,  0.5,  1),
    "crumb acidity":     (2.6,   0,     0.2,   0,    0.2,  1),
    "crust colour":      (3.8,   0.15,  0,     0.15, 0.25, 1),
    "taste":             (4.0,   0.15, -0.1,  -0.1,  0.2,  1),
    "aroma":             (4.0,   0.1,  -0.1,   0,    0.2,  1),
}  # fmt: skip
ROWS, NEW_ROWS = 240, 6

random = np.random.default_rng(27)
count = ROWS + NEW_ROWS
causes = random.normal(size=(count, 3))
table = pd.DataFrame({"sample": [f"F-{n + 1:03}" for n in range(count)]})
for name, (mean, *effects, noise, decimals) in INDICATORS.items():
    readings = (mean + causes @ effects + random.normal(0, noise, count)).round(decimals)
    table[name] = readings if decimals else readings.astype(int)
strength, bran, sprouting = causes.T
score = 76 + 14 * np.tanh(0.8 * strength) - 1.5 * bran - 2.5 * np.maximum(sprouting, 0) ** 2
table["score"] = (score + random.normal(0, 1.5, count)).round(1)
table["grade"] = pd.cut(
    table.score, [0, 70, 80, 200], right=False, labels=["second", "first", "premium"]
)

folder = Path(__file__).parent
table[:ROWS].to_csv(folder / "flours.csv", index=False)
table[ROWS:].drop(columns=["score", "grade"]).to_csv(folder / "today.csv", index=False)
