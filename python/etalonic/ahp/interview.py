"""Which question to put to an expert next."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from etalonic._typing import Floats
from etalonic.ahp.assessment import assess
from etalonic.ahp.scale import as_text, nearest_step
from etalonic.ahp.study import Expert, Study, has_answers
from etalonic.errors import InputError


@dataclass(frozen=True)
class Question:
    """How many times one item of a matrix is better than another."""

    matrix: str
    first: str
    second: str
    better: str
    """The word for it: criteria are "more important"."""
    reason: str
    """Why the pair comes up again."""


def interview(study: Study, expert: Expert, ask: Callable[[Question], float]) -> Iterator[Expert]:
    """Yield the expert after each answer. `ask` returns NaN to leave a pair as it is."""
    for name, items in study.matrices.items():
        if name in study.measured:
            continue
        cells = study.judgments(expert, name)
        better = "more important" if study.compares_criteria(name) else "better"
        for row, column, reason in _pairs(study, items, cells):
            answer = ask(Question(name, items[row], items[column], better, reason))
            if not np.isnan(answer):
                cells[row, column], cells[column, row] = answer, 1 / answer
                expert = replace(expert, judgments={**expert.judgments, name: cells.copy()})
                yield expert


def _pairs(study: Study, items: tuple[str, ...], cells: Floats) -> Iterator[tuple[int, int, str]]:
    """The pairs to ask about. The caller writes each answer into `cells` before taking the next."""
    # Neighbours first: those answers alone connect all items.
    for gap in range(1, len(items)):
        yield from (
            (i, i + gap, "") for i in range(len(items) - gap) if np.isnan(cells[i, i + gap])
        )
    upheld: set[tuple[int, int]] = set()
    while has_answers(cells):
        try:
            found = assess(cells, random_index=study.random_index, repairs=3 + len(upheld))
        except InputError as error:
            if error.row is None or error.column is None:
                raise
            yield error.row, error.column, "Nothing links these two yet, so this answer is needed."
            continue
        doubts = [repair for repair in found.repairs if (repair.row, repair.column) not in upheld]
        if found.consistent or not doubts:
            return
        pair, judgment = (doubts[0].row, doubts[0].column), doubts[0].judgment
        yield (
            *pair,
            f"The consistency ratio is {found.consistency_ratio:.2f}, above 0.10. "
            f"This pair fits worst: you said {as_text(judgment)}, and your other answers "
            f"suggest {as_text(nearest_step(doubts[0].suggestion))}. Press Enter to keep it.",
        )
        if np.isclose(cells[pair], judgment):
            upheld.add(pair)
