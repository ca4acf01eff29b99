"""From a defect table to a training set and a diagnosing network."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from etalonic import nn
from etalonic._typing import Floats
from etalonic.analysis.defects import DefectTable, nearest_rows
from etalonic.analysis.terms import OPTIMAL, TERMS, Terms
from etalonic.errors import InputError
from etalonic.model import Model, Steps
from etalonic.model.schema import make_output

TARGET = "defect"

_SCATTER = 0.25  # in terms: 95% of typical readings stay in their own
_TOP = len(TERMS) - 1
_LEAST_SITUATIONS, _MOST_SITUATIONS, _CHECKS_PER_ROW = 4000, 50_000, 200


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """A diagnosing network, and what it learned from.

    Attributes
    ----------
    recognised
        For each defect, the share of fresh, typical simulated cases that it names.
    model
        Takes the factors in their own units. It has an output for each defect, and answers None
        (unknown) when none reaches 0.5.
    situations
        The simulated training set.
    defects
        The defect in each situation; None where the table has no such pattern.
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
    table: DefectTable, terms: Mapping[str, Terms], *, random_state: int = 0
) -> Diagnosis:
    """Simulate situations around each row of a defect table, and train a network to name them.

    Parameters
    ----------
    table
        The defects in words.
    terms
        What those words mean for each of its factors.
    random_state
        Fixes the situations and the network.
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
    nearest = np.concatenate([nearest_rows(table, part) for part in np.array_split(positions, 16)])
    defects = np.array([*table.names, None], object)[nearest]
    flags = (defects[:, None] == np.array(table.defects, object)).astype(np.int8)

    memberships = np.hstack([terms[name].memberships(situations[name]) for name in situations])
    fitted = nn.MLPClassifier(
        (max(64, 2 * len(table.defects)),),
        "relu",
        batch_size=128,
        max_iter=40,
        n_networks=1,
        random_state=random_state,
    ).fit(memberships, flags)
    network = _taking_readings(fitted.networks_[0], [terms[name].peaks for name in table.factors])
    # Independent outputs can all be low, as a softmax cannot; the answer is still one defect.
    output = make_output("memberships", table.defects, TARGET, unknown_below=0.5)
    inputs = Steps.learn(situations, impute=False)
    model = Model(network.model.core.with_output(output)).with_steps(inputs)

    truth = pd.Series(np.repeat(table.names, _CHECKS_PER_ROW))
    answers = model.predict(_in_units(table, terms, _typical(table, _CHECKS_PER_ROW, random)))
    recognised = (truth == answers).groupby(truth, sort=False).mean().to_dict()
    return Diagnosis(table, recognised, model, situations, pd.Series(defects, name=TARGET))


def _taking_readings(network: nn.Network, peaks: ArrayLike) -> nn.Network:
    """Two fixed layers in front compute the memberships, which are straight between the peaks."""
    peaks = np.asarray(peaks)
    each = np.eye(len(peaks))
    by_term = network.coefs[0].reshape(len(peaks), len(TERMS), -1)
    slopes = np.diff(by_term, axis=1) / np.diff(peaks)[..., None]
    bends = np.diff(slopes, axis=1, prepend=0).reshape(len(peaks) * _TOP, -1)
    layers = [
        (-each, peaks[:, -1]),  # how far each reading is under high
        (-each.repeat(_TOP, axis=1), (peaks[:, -1:] - peaks[:, :-1]).ravel()),  # and over each peak
        (bends, network.intercepts[0] + sum(by_term[:, 0])),
        *zip(network.coefs[1:], network.intercepts[1:], strict=True),
    ]
    coefs, intercepts = zip(*layers, strict=True)
    return replace(network, coefs=coefs, intercepts=intercepts)


def _typical(table: DefectTable, per_row: int, random: np.random.Generator) -> Floats:
    allowed = np.repeat(table.allowed, per_row, axis=0)
    chosen = (allowed * random.random(allowed.shape, np.float32)).argmax(axis=2)
    return np.asarray(random.normal(chosen, _SCATTER))


def _varied(typical: Floats, random: np.random.Generator) -> Floats:
    """Adds what borders are learned from: mild cases, scattered ones, and stray factors."""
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
    return positions


def _in_units(table: DefectTable, terms: Mapping[str, Terms], positions: Floats) -> pd.DataFrame:
    columns = {}
    for factor, position in zip(table.factors, positions.T, strict=True):
        peaks = terms[factor].peaks
        step = np.clip(position.astype(np.intp), 0, _TOP - 1)
        columns[factor] = peaks[step] + (position - step) * np.diff(peaks)[step]
    return pd.DataFrame(columns)
