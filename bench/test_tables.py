import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from etalonic import analysis
from etalonic.io import read_table

READERS = {"etalonic": lambda path: read_table(path).to_frame(), "pandas": pd.read_csv}
REGRESSIONS = {
    "etalonic": analysis.regress,
    "NumPy lstsq": lambda X, y: np.linalg.lstsq(np.c_[np.ones(len(y)), X], y),
    "scikit-learn": lambda X, y: LinearRegression().fit(X, y),
}


@pytest.fixture(scope="module")
def million_rows(tmp_path_factory):
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 10, (10_000, 10)).round(3))
    header, rows = frame.add_prefix("x").to_csv(index=False).split("\n", 1)
    path = tmp_path_factory.mktemp("tables") / "large.csv"
    path.write_text(header + "\n" + rows * 100)
    return path


@pytest.mark.parametrize("contender", READERS)
def test_reading(measure, million_rows, contender):
    frame = measure("Read a CSV, 1,000,000×10", contender, lambda: READERS[contender](million_rows))
    assert frame.shape == (1_000_000, 10)


@pytest.mark.parametrize("contender", REGRESSIONS)
def test_regression(measure, contender):
    random = np.random.default_rng(0)
    X = random.normal(size=(200_000, 30))
    y = X[:, 0] + random.normal(size=len(X))
    measure("Linear regression, 200,000×30", contender, lambda: REGRESSIONS[contender](X, y))
