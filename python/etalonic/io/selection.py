"""Choosing columns by name, number or range."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from etalonic.errors import InputError
from etalonic.io.cells import name_key
from etalonic.wording import listed


def select_columns(names: Sequence[str], choices: str | Iterable[str]) -> list[str]:
    """The names that the choices pick, in the order given and once each.

    A choice is a name, a number from 1, `last`, a range of those (`2-5`, `ash..age`), or several
    of them joined by commas. A name wins over any other reading.
    """
    positions = {"last": len(names) - 1} | {str(n + 1): n for n in range(len(names))}
    positions |= {name_key(name): n for n, name in enumerate(names)}
    exact = {name: n for n, name in enumerate(names)}

    def find(word: str) -> int | None:
        return exact.get(word.strip(), positions.get(name_key(word)))

    def span(word: str) -> range | None:
        if (only := find(word)) is not None:
            return range(only, only + 1)
        for mark in re.finditer(r"\.\.|[-:–]", word):
            first, last = find(word[: mark.start()]), find(word[mark.end() :])
            if first is not None and last is not None:
                return range(min(first, last), max(first, last) + 1)
        return None

    chosen: list[int] = []
    commas = 2 * max(name.count(",") for name in names)  # as in "moisture, %"
    for choice in [choices] if isinstance(choices, str) else choices:
        parts = choice.split(",")
        while parts:
            for count in range(min(len(parts), commas + 1), 0, -1):
                if found := span(",".join(parts[:count])):
                    break
            else:
                raise InputError(no_such_column(parts[0].strip(), names))
            chosen += found
            del parts[:count]
    return [names[position] for position in dict.fromkeys(chosen)]


def no_such_column(wanted: str, names: Sequence[str]) -> str:
    close = get_close_matches(wanted, names, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"the columns are {listed(names, 12)}"
    return f"there is no column {wanted!r}; {hint}"
