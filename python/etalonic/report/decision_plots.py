"""Charts of a decision."""

import numpy as np
from matplotlib.figure import Figure

from etalonic._typing import Indices
from etalonic.ahp.decision import Decision
from etalonic.ahp.hierarchy import leaves
from etalonic.report.style import COLOURS, label_cells, styled

_MOST = 20


@styled
def plot_weights(decision: Decision) -> Figure:
    """The twenty greatest weights, with their 95% intervals."""
    shown = _ranked(decision)
    figure = Figure(figsize=(8, 1 + 0.35 * len(shown)))
    axes, rows = figure.subplots(), range(len(shown))
    colours = [COLOURS[0] if decision.items[i] in decision.best else COLOURS[5] for i in shown]
    axes.barh(rows, decision.weights[shown], 0.6, color=colours)
    axes.hlines(rows, decision.lower[shown], decision.upper[shown], "black")
    axes.set_yticks(rows, [_short(decision.items[i]) for i in shown])
    axes.set_xlabel("weight")
    axes.invert_yaxis()
    return figure


@styled
def plot_profile(decision: Decision) -> Figure:
    """The leading alternatives' weights under each of the weightiest lowest criteria."""
    shown = _ranked(decision)
    criteria = sorted(leaves(decision.study), key=lambda name: -decision.criteria[name])[:_MOST]
    weights = np.array([decision.comparisons[name].weights[shown] for name in criteria]).T
    figure = Figure(figsize=(8, 1.8 + 0.35 * len(shown)))
    axes = figure.subplots()
    axes.imshow(weights, cmap="Blues", vmin=0, vmax=1.8 * weights.max(), aspect="auto")
    labels = [f"{_short(name)} ({decision.criteria[name]:.2f})" for name in criteria]
    items = [_short(decision.items[i]) for i in shown]
    label_cells(axes, items, labels, np.char.mod("%.2f", weights))
    axes.spines[:].set_visible(False)
    return figure


@styled
def plot_sensitivity(decision: Decision) -> Figure:
    """The moves of criteria's weights that would change the winner, the shortest first."""
    moves = [(entry, entry.threshold) for entry in decision.sensitivity if entry.threshold]
    moves = sorted(moves, key=lambda move: abs(move[1] - move[0].weight))[:_MOST]
    figure = Figure(figsize=(8, 1 + 0.45 * len(moves)))
    axes = figure.subplots()
    for row, (entry, threshold) in enumerate(moves):
        rising = threshold > entry.weight
        axes.plot([entry.weight, threshold], [row, row], color=COLOURS[7], linewidth=1)
        axes.plot(entry.weight, row, "o", color=COLOURS[0])
        axes.plot(threshold, row, ">" if rising else "<", color=COLOURS[1])
        winner = _short(entry.winner or "")
        axes.text(threshold, row - 0.2, winner, ha="center", fontsize="small", color=COLOURS[1])
    axes.set_yticks(range(len(moves)), [_short(entry.criterion) for entry, _ in moves])
    axes.set(
        xlim=(0, 1), ylim=(len(moves), -1), xlabel="weight now (dot) and at the change (arrow)"
    )
    return figure


def _ranked(decision: Decision) -> Indices:
    return np.argsort(-decision.weights, kind="stable")[:_MOST]


def _short(name: str) -> str:
    return name if len(name) <= 30 else f"{name[:29]}…"
