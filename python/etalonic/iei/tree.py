"""One pruned tree of containers, which reads as checklists."""

from dataclasses import dataclass
from typing import Any

from sklearn.utils.validation import check_is_fitted

from etalonic import _core
from etalonic.iei.checklist import checklists, explain_row
from etalonic.iei.checklist_parts import Checklists, RowExplanation
from etalonic.iei.tree_base import TreesClassifier


@dataclass(eq=False, repr=False, kw_only=True)
class ContainerTreeClassifier(TreesClassifier):
    """A tree whose nodes are containers: "at most d of these k checks may fail".

    Parameters
    ----------
    max_checks
        The most checks in one container, up to 255. Short lists are easier to read, and 1 gives
        an ordinary decision tree.
    pruning
        Scales the information that a container must gain to be kept. 0 keeps every one.
    max_depth
        The most containers on a row's way to its leaf.
    min_leaf_weight
        The fewest training rows in a leaf, counted by weight.
    class_weight
        "balanced", or a weight for each class label.
    n_jobs
        Threads: one by default, and -1 for every core. The tree does not depend on it.

    Attributes
    ----------
    classes_, n_containers_, feature_importances_, model_
    """

    max_checks: int = _core.trees.default_max_checks
    pruning: float = 1.0
    max_depth: int | None = None
    min_leaf_weight: float = 0.0
    class_weight: Any = None
    n_jobs: int | None = None

    def checklists(self) -> Checklists:
        """The tree in the training columns' names and units. Print it to read it."""
        check_is_fitted(self)
        return checklists(self.model_)

    def explain(self, row: Any) -> RowExplanation:
        """The way of one `row` to its class, with the readings that were out of tolerance."""
        check_is_fitted(self)
        return explain_row(self.model_, row)

    def _options(self, limits: _core.trees.SizeLimits) -> _core.trees.TreeOptions:
        return _core.trees.TreeOptions(limits, self._amount("pruning"))
