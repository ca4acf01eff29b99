"""Reference situations chosen from a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from etalonic._typing import Flags
from etalonic.analysis.objective import Boundaries, Goal, Objective, Shape, choose_reference
from etalonic.errors import InputError
from etalonic.io.table import Table

MAX_GROUPS = 1000


@dataclass(frozen=True)
class Search:
    """What to optimise. `exclude` holds the file's row numbers, or ranges of them."""

    goal: Goal
    objective: str
    against: str
    by: str | None = None
    exclude: Sequence[str] = ()
    curve: Shape = "quadratic"
    boundaries: Boundaries = "exact"


@dataclass(frozen=True)
class Curves:
    """Situations are labelled by the file's row numbers. Ungrouped, the one group is named "".

    Attributes
    ----------
    situations
        The whole row of each group's reference.
    incomplete
        Rows left out for an empty cell.
    """

    objective: str
    against: str
    by: str | None
    groups: dict[str, Objective]
    situations: dict[str, dict[str, object]]
    excluded: list[int]
    incomplete: list[int]


def fit_curves(table: Table, search: Search) -> Curves:
    objective, against = table.select_one(search.objective), table.select_one(search.against)
    if objective == against:
        raise InputError(f"{objective!r} cannot be fitted against itself")
    by = table.select_one(search.by) if search.by else None
    points = pd.DataFrame({"x": table.numbers(against), "y": table.numbers(objective)}, table.rows)
    points["group"] = table.labels(by) if by else ""
    if points.group.nunique() > MAX_GROUPS:
        raise InputError(f"{table.source}: {by!r} makes more than {MAX_GROUPS} groups")
    excluded = _excluded(table, search.exclude)
    incomplete = points.isna().any(axis=1).to_numpy() & ~excluded
    groups = {
        str(name): choose_reference(
            part.x, part.y, search.goal, curve=search.curve, boundaries=search.boundaries
        )
        for name, part in points[~excluded & ~incomplete].groupby("group", sort=False)
    }
    if not groups:
        raise InputError(f"{table.source}: no row is left with both {against!r} and {objective!r}")
    cells = table.as_values()
    situations = {
        name: cells.loc[fit.reference].to_dict() for name, fit in groups.items() if not fit.refusal
    }
    rows = (table.rows[left_out].tolist() for left_out in (excluded, incomplete))
    return Curves(objective, against, by, groups, situations, *rows)


def _excluded(table: Table, choices: Sequence[str]) -> Flags:
    excluded = np.zeros(len(table), bool)
    for choice in (part.strip() for text in choices for part in text.split(",")):
        if not (found := re.fullmatch(r"(\d{1,12})(?:-(\d{1,12}))?", choice)):
            raise InputError(f"--exclude takes row numbers, such as 7,12-15, not {choice!r}")
        chosen = (int(found[1]) <= table.rows) & (table.rows <= int(found[2] or found[1]))
        if not chosen.any():
            raise InputError(
                f"{table.source} has no data in row {choice}; "
                f"its rows run from {table.rows[0]} to {table.rows[-1]}"
            )
        excluded |= chosen
    return excluded
