"""Many random trees of containers that vote."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

from etalonic import _core
from etalonic.iei.tree_base import TreesClassifier
from etalonic.model.estimator import seed_of


@dataclass(eq=False, repr=False)
class ContainerForestClassifier(TreesClassifier):
    """Unpruned container trees with random base classes, columns and limits.

    Parameters
    ----------
    n_estimators
        The number of trees.
    max_features
        How many columns each container draws. By default, 3 times the square root of their number.
    max_checks
        The most checks in one container, up to 255.
    max_depth
        The most containers on a row's way to its leaf.
    min_leaf_weight
        The fewest training rows in a leaf, counted by weight. On large, noisy tables 5 or so
        gives a much smaller forest.
    class_weight
        "balanced", or a weight for each class label.
    random_state
        A seed or a generator.
    n_jobs
        Threads: one by default, and -1 for every core. The forest does not depend on it.

    Attributes
    ----------
    classes_, n_containers_, feature_importances_, model_
    """

    n_estimators: int = 100
    _: KW_ONLY
    max_features: int | None = None
    max_checks: int = _core.trees.default_max_checks
    max_depth: int | None = None
    min_leaf_weight: float = 0.0
    class_weight: Any = None
    random_state: Any = None
    n_jobs: int | None = None

    def _options(self, limits: _core.trees.SizeLimits) -> _core.trees.ForestOptions:
        features = None if self.max_features is None else self._count("max_features")
        trees = self._count("n_estimators")
        return _core.trees.ForestOptions(limits, trees, features, seed_of(self.random_state))
