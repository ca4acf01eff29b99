"""Correct digits of `analysis.regress` on NIST's problems: certified_regression.py DATA."""

import re
import sys
from pathlib import Path

import numpy as np

from etalonic import analysis

DEGREES = {"Longley": 1, "Pontius": 2, "Filip": 10}


def correct_digits(data, name):
    """In the worst coefficient, and in the worst standard error."""
    text = (data / "nist" / f"{name}.dat").read_text()
    certified = np.array(re.findall(r"^ +B\d+ +(\S+) +(\S+)", text, re.MULTILINE), float)
    rows = np.loadtxt(text.rsplit("Data:", 1)[1].splitlines()[1:])
    fit = analysis.regress(rows[:, 1:] ** np.arange(1, DEGREES[name] + 1), rows[:, 0])
    found = [[fit.intercept, *fit.coefficients], [fit.intercept_error, *fit.standard_errors]]
    return -np.log10(np.abs(found / certified.T - 1).max(axis=1))


if __name__ == "__main__":
    for name in DEGREES:
        print(name, correct_digits(Path(sys.argv[1]), name).round(1))
