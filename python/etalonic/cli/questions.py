"""Putting pairwise questions in the terminal. They go to standard error, beside any JSON."""

import sys

from etalonic.ahp.interview import Question
from etalonic.ahp.scale import LEGEND, in_words, parse_judgment, unrounded
from etalonic.ahp.study import ALTERNATIVES, CRITERIA
from etalonic.errors import InputError


class Questioner:
    """Reads an answer to each question, and raises EOFError when the expert stops."""

    def __init__(self) -> None:
        self._matrix: str | None = None

    def __call__(self, question: Question) -> float:
        if self._matrix is None:
            _say(*LEGEND, "Each answer is saved at once; q stops.")
        if self._matrix != question.matrix:
            self._matrix = question.matrix
            top = question.matrix in (CRITERIA, ALTERNATIVES)
            _say("", f"The {question.matrix}" if top else f"With regard to {question.matrix}")
        if question.reason:
            _say(question.reason)
        first, second, better = question.first, question.second, question.better
        while True:
            sys.stderr.write(f"How many times is {first} {better} than {second}? ")
            sys.stderr.flush()
            text = input()
            if text.strip().casefold() in ("q", "quit"):
                raise EOFError
            try:
                answer = unrounded(parse_judgment(text))
            except InputError as error:
                _say(f"  {error}")
                continue
            if answer > 100 or answer < 0.01:
                _say("  give a judgment between 1/100 and 100; the usual scale ends at 9")
                continue
            if answer > 0:
                _say(f"  {in_words(first, second, answer, better)}")
            return answer


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)
