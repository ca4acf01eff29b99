"""From a defect table to a training set and a diagnosing network."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from etalonic import nn
from etalonic._typing import Floats
from etalonic.analysis.defects import DefectTable, nearest_rows
from etalonic.analysis.terms import OPTIMAL, TERMS, Terms
from etalonic.errors import InputError
from etalonic.model import Model
from etalonic.model.schema import make_output

TARGET = "defect"

_UNITS_PER_FACTOR = 6
_SCATTER = 0.25  # in terms: 95% of typical readings stay in their own
_TOP = len(TERMS) - 1
_LEAST_SITUATIONS, _MOST_SITUATIONS, _CHECKS_PER_ROW = 4000, 50_000, 200


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A diagnosing network, and what it learned from.

    Attributes:
        recognised: For each defect, the share of fresh, typical simulated cases that it names.
        model: Takes the factors in their own units. It has an output for each defect, and
            answers None (unknown) when none reaches 0.5.
        situations: The simulated training set.
        defects: The defect in each situation; None where the table has no such pattern.
    """

    table: DefectTable
    recognised: dict[str, float]
    model: Model = field(repr=False)
    situations: pd.DataFrame = field(repr=False)
    defects: pd.Series = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        """The training set: the factors, and then the defect."""
        return pd.concat([self.situations, self.defects], axis=1)


def learn_diagnosis(
    table: DefectTable,
    terms: Mapping[str, Terms],
    *,
    random_state: int = 0,
    n_jobs: int | None = None,
) -> Diagnosis:
    """Simulate situations around each row of a defect table, and train a network to name them.

    Args:
        table: The defects in words.
        terms: What those words mean for each of its factors.
        random_state: Fixes the situations and the network.
        n_jobs: Threads; -1 is every core.
    """
    if lacking := [factor for factor in table.factors if factor not in terms]:
        raise InputError(f"the factor {lacking[0]!r} has no terms")
    random = np.random.default_rng(random_state)
    rows, factors = len(table.names), len(table.factors)
    count = int(np.clip(400 * (rows + factors), _LEAST_SITUATIONS, _MOST_SITUATIONS))
    # "Defect-free" must give way when any one factor strays, so it needs the most examples.
    sound = random.normal(OPTIMAL, _SCATTER, (200 * factors, factors))
    typical = np.concatenate([sound, _typical(table, count // rows, random)])
    positions = random.permutation(_varied(typical, random))
    situations = _in_units(table, terms, positions)
    defects = np.array([*table.names, None], object)[nearest_rows(table, positions)]

    # Each unit of the first layer sees one factor, and so learns a border between its terms.
    network = nn.MLPClassifier(
        (_UNITS_PER_FACTOR * factors, max(32, 2 * len(table.defects))),
        "relu",
        connections=np.repeat(np.eye(factors), _UNITS_PER_FACTOR, axis=1),
        batch_size=128,
        max_iter=40,
        n_networks=2,
        random_state=random_state,
        n_jobs=n_jobs,
    ).fit(situations, (defects[:, None] == np.array(table.defects, object)).astype(np.int8))
    # Independent outputs can all be low, as a softmax cannot; the answer is still one defect.
    output = make_output("memberships", table.defects, TARGET, unknown_below=0.5)
    model = Model(network.model_.core.with_output(output))

    truth = pd.Series(np.repeat(table.names, _CHECKS_PER_ROW))
    answers = model.predict(_in_units(table, terms, _typical(table, _CHECKS_PER_ROW, random)))
    recognised = (truth == answers).groupby(truth, sort=False).mean().to_dict()
    return Diagnosis(table, recognised, model, situations, pd.Series(defects, name=TARGET))


def _typical(table: DefectTable, per_row: int, random: np.random.Generator) -> Floats:
    allowed = np.repeat(table.allowed, per_row, axis=0)
    chosen = (allowed * random.random(allowed.shape, np.float32)).argmax(axis=2)
    return np.asarray(random.normal(chosen, _SCATTER))


def _varied(typical: Floats, random: np.random.Generator) -> Floats:
    """Adds what borders are learned from: mild cases, extreme ones, and stray factors."""
    count, factors = typical.shape
    kind = random.choice(
        ["typical", "mild", "scattered", "stray"], (count, 1), p=(0.2, 0.1, 0.2, 0.5)
    )
    mild = OPTIMAL + (typical - OPTIMAL) * random.random((count, 1))
    positions = np.where(kind == "mild", mild, typical)
    positions += (kind == "scattered") * random.normal(0, 2 * _SCATTER, typical.shape)
    for share in (1, 0.3, 0.1):
        strays = np.flatnonzero((kind[:, 0] == "stray") & (random.random(count) < share))
        anywhere = random.uniform(-0.5, _TOP + 0.5, len(strays))
        positions[strays, random.integers(factors, size=len(strays))] = anywhere
    chaotic = np.flatnonzero(random.random(count) < 0.03)
    positions[chaotic] = random.uniform(0, _TOP, (len(chaotic), factors))
    beyond = positions - np.clip(positions, 0, _TOP)
    return np.asarray(positions + beyond * random.exponential(2, typical.shape))


def _in_units(table: DefectTable, terms: Mapping[str, Terms], positions: Floats) -> pd.DataFrame:
    columns = {}
    for factor, position in zip(table.factors, positions.T, strict=True):
        peaks = terms[factor].peaks
        step = np.clip(position.astype(np.intp), 0, _TOP - 1)
        columns[factor] = peaks[step] + (position - step) * np.diff(peaks)[step]
    return pd.DataFrame(columns)
