"""Prints the tables of docs/classifiers.md: python bench/classifier_accuracy.py [DATA_FOLDER]

The folder's tables/ holds the public sets that scikit-learn does not ship. It takes a few minutes.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from etalonic import iei
from perceptron_accuracy import read


def contenders(seed, weight):
    return {
        "Containers": make_pipeline(SimpleImputer(), iei.ContainerClassifier()),
        "Nearest centroid": make_pipeline(SimpleImputer(), StandardScaler(), NearestCentroid()),
        "Tree": iei.ContainerTreeClassifier(class_weight=weight),
        "Tree, 5 checks": iei.ContainerTreeClassifier(max_checks=5, class_weight=weight),
        "CART": DecisionTreeClassifier(random_state=seed, class_weight=weight),
        "CART, leaves of 10": DecisionTreeClassifier(
            min_samples_leaf=10, random_state=seed, class_weight=weight
        ),
        "Forest": iei.ContainerForestClassifier(random_state=seed, class_weight=weight),
        "RandomForest": RandomForestClassifier(random_state=seed, class_weight=weight),
        "ExtraTrees": ExtraTreesClassifier(random_state=seed, class_weight=weight),
    }


def folds(X, y):
    """Five folds, shuffled three times over on small sets."""
    for seed in range(3 if len(y) < 600 else 1):
        for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
            yield X[train], y[train], X[test], y[test]


def last_rows(count, X, y):
    return [(X[:-count], y[:-count], X[-count:], y[-count:])]


def labelled(rows):
    return rows[:, :-1].astype(float), rows[:, -1]


def public_sets(tables):
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield (
            name.replace("_", " ").capitalize(),
            folds(*getattr(datasets, f"load_{name}")(return_X_y=True)),
        )
    if not tables:
        return
    for name in ("wheat-seeds", "glass", "sonar"):
        yield (
            name.replace("-", " ").capitalize(),
            folds(*labelled(read(tables / f"{name}.csv", ","))),
        )
    steel = read(tables / "Faults.NNA").astype(float)
    yield "Steel faults", folds(steel[:, :27], steel[:, 27:].argmax(1))
    yield "Flours", folds(*labelled(read(tables / "flours.csv", ",", 1)))
    yield "Red wine grades", folds(*labelled(np.unique(read(tables / "red_wine.txt"), axis=0)))
    runs = np.array(
        [
            read(tables / f"tennessee_eastman/{name}.dat")[:480]
            for name in ("d00_te", "d01", "d04", "d11")
        ],
        float,
    )
    early, late = np.vstack(runs[:, :320]), np.vstack(runs[:, 320:])
    yield "Tennessee Eastman", [(early, np.repeat(range(4), 320), late, np.repeat(range(4), 160))]


def hard_sets():
    rng = np.random.default_rng(1)
    X, y = datasets.load_breast_cancer(return_X_y=True)
    flipped = [(a, b ^ (rng.random(len(b)) < 0.2), c, d) for a, b, c, d in folds(X, y)]
    yield "Breast cancer, 20% wrong labels", flipped[:5]
    X, y = datasets.load_wine(return_X_y=True)
    yield "Wine, 200 useless columns", folds(np.c_[X, rng.normal(size=(len(y), 200))], y)
    X, y = datasets.load_digits(return_X_y=True)
    yield "Digits, 30% missing", folds(np.where(rng.random(X.shape) < 0.3, np.nan, X), y)
    X = rng.uniform(-1, 1, (1000, 6))
    yield "Exclusive or, 1,000 rows", folds(X, X[:, 0] * X[:, 1] > 0)
    X = rng.normal(size=(2000, 10))
    yield "Ten hard tolerances, 2,000 rows", folds(X, (abs(X) > 2).any(1))

    def simulated(rows, **options):
        return datasets.make_classification(rows, 20, n_informative=10, random_state=1, **options)

    yield "Clusters, 1,000 rows", folds(*simulated(1000, n_classes=3))
    yield "Clusters, 100,000 rows", last_rows(10_000, *simulated(110_000, n_classes=3))
    yield (
        "Clusters, 50 classes",
        last_rows(5000, *simulated(10_000, n_classes=50, n_clusters_per_class=1, class_sep=2)),
    )
    yield (
        "Clusters, 1% rare, balanced",
        last_rows(20_000, *simulated(30_000, weights=[0.99], flip_y=0)),
    )


def print_table(sets):
    names = list(contenders(0, None))
    print("| Data |", " | ".join(names), "|\n|---|" + "--:|" * len(names))
    means, sizes = [], []
    for title, splits in sets:
        weight = "balanced" if "balanced" in title else None
        scores, counts = [], []
        for seed, (X, y, test_X, test_y) in enumerate(splits):
            fitted = {name: each.fit(X, y) for name, each in contenders(seed, weight).items()}
            answers = [each.predict(test_X) for each in fitted.values()]
            scores.append(
                [
                    balanced_accuracy_score(test_y, a) if weight else np.mean(a == test_y)
                    for a in answers
                ]
            )
            lists, splits_made = (
                fitted["Tree"].checklists().containers,
                fitted["CART"].get_n_leaves() - 1,
            )
            counts.append(
                [len(lists) / splits_made, sum(len(each.checks) for each in lists) / splits_made]
            )
        means.append(100 * np.mean(scores, 0))
        sizes.append(np.mean(counts, 0))
        print(f"| {title} |", " | ".join(f"{score:.1f}" for score in means[-1]), "|", flush=True)
    print("| **Mean** |", " | ".join(f"**{score:.1f}**" for score in np.mean(means, 0)), "|")
    print(
        "\nFor each split of CART, the tree has {:.2f} containers and {:.1f} checks.\n".format(
            *np.mean(sizes, 0)
        )
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    print_table(public_sets(Path(sys.argv[1], "tables") if sys.argv[1:] else None))
    print_table(hard_sets())
