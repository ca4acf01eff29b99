"""Held-out accuracy of grading and of diagnosis: process_accuracy.py DATA [flours | plant]."""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from etalonic import analysis, iei, nn
from etalonic.analysis.terms import TERMS
from etalonic.io import read_table
from etalonic.workflows.dataset import prepare
from etalonic.workflows.fitting import fit_model
from etalonic.workflows.grading_network import GradingNetwork
from etalonic.workflows.validation import validate

SHUFFLES = 10
RUNS = {"D0": "d00_te", "fault 1": "d01", "fault 4": "d04", "fault 11": "d11"}
FAULT_STARTS = 160  # in d01_te


def flours(data):
    """Five-fold cross-validation on kneading curves, as `etalonic grade` does it."""
    table = prepare(read_table(data / "tables" / "flours.csv"), ["last"])
    fits = {
        "network": GradingNetwork({}).fit,
        "screened network": GradingNetwork({}, table.targets.iloc[:, 0]).fit,
        "forest": partial(fit_model, iei.ContainerForestClassifier(random_state=0)),
    }
    scores = pd.concat(
        validate(name, lambda part, fit=fit: fit(part)[0], table, seed=seed).to_frame()
        for name, fit in fits.items()
        for seed in range(SHUFFLES)
    )
    print(scores.groupby("model", sort=False).accuracy.agg(["mean", "min", "max"]).round(3))
    print(analysis.screen(table.inputs, table.answers).to_frame().groupby("class").head(1))


def plant(data):
    """Learn from the first half of each run. Test on the second, and on another run of fault 1."""

    def read(name):
        rows = np.loadtxt(data / "tables" / "tennessee_eastman" / f"{name}.dat")
        return pd.DataFrame(rows).add_prefix("channel ")

    runs = {defect: read(name) for defect, name in RUNS.items()}
    early = {defect: run[: len(run) // 2] for defect, run in runs.items()}
    tests = {defect: (run[len(run) // 2 :], defect) for defect, run in runs.items()}
    tests["new run, normal"] = read("d01_te")[:FAULT_STARTS], "D0"
    tests["new run, fault 1"] = read("d01_te")[FAULT_STARTS:], "fault 1"

    terms = {name: analysis.Terms.from_data(c, normal=True) for name, c in early["D0"].items()}
    table = defect_table(early, terms)
    print(table.to_frame().to_string())
    X = pd.concat(early.values())
    y = np.repeat(list(early), [len(run) for run in early.values()])
    models = {
        "defect table": analysis.learn_diagnosis(table, terms).model,
        "linear": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)).fit(X, y),
        "network": nn.MLPClassifier(random_state=0).fit(X, y),
        "forest": iei.ContainerForestClassifier(random_state=0).fit(X, y),
    }
    right = {
        name: {test: model.predict(rows) == truth for test, (rows, truth) in tests.items()}
        for name, model in models.items()
    }
    scores = {
        name: {test: hits.mean() for test, hits in own.items()}
        | {"all rows": np.concatenate(list(own.values())).mean()}
        for name, own in right.items()
    }
    print(pd.DataFrame(scores).round(3))


def defect_table(runs, terms, factors_per_fault=3):
    """In an engineer's place: each fault's most disturbed channels, and the terms they span."""
    factors = {}
    for defect, run in runs.items():
        disturbed = pd.Series({n: (terms[n].words(run[n]) != "optimal").mean() for n in run})
        if defect != "D0":
            factors |= dict.fromkeys(disturbed[disturbed > 0.5].nlargest(factors_per_fault).index)

    def usual_terms(run, factor):
        shares = pd.Series(terms[factor].words(run[factor])).value_counts(normalize=True)
        usual = [TERMS.index(term) for term in shares.index[shares >= 0.1]]
        return "/".join(TERMS[min(usual) : max(usual) + 1])

    return analysis.DefectTable.from_words(
        {defect: {name: usual_terms(run, name) for name in factors} for defect, run in runs.items()}
    )


if __name__ == "__main__":
    for study in (flours, plant):
        if sys.argv[2:] in ([], [study.__name__]):
            study(Path(sys.argv[1]))
