"""Reading the limits from which factors get their terms."""

import re

import numpy as np

from etalonic._typing import FilePath
from etalonic.analysis.terms import TERMS, Terms, term_of
from etalonic.errors import InputError, naming
from etalonic.io.cells import name_key
from etalonic.io.reader import read_table

_ENDS = {
    **dict.fromkeys(("min", "minimum", "мин", "минимум", "мін", "мінімум"), 0),
    **dict.fromkeys(("max", "maximum", "макс", "максимум"), len(TERMS) - 1),
}
_UNIT = re.compile(r"units?\b|ед\b|единиц|од\b|одиниц", re.IGNORECASE)


def read_limits(path: FilePath) -> dict[str, Terms]:
    """Read each factor's terms.

    Parameters
    ----------
    path
        A table with a row for each factor: its name, and columns `low` and `high` (or `min` and
        `max`). `optimal`, `reduced` and `raised` lie halfway unless they are given too.
    """
    table = read_table(path)
    terms = {name: _ENDS.get(name_key(name).rstrip("."), term_of(name)) for name in table.names}
    columns = {TERMS[term]: name for name, term in terms.items() if term is not None}
    others = [name for name in table.names if name not in columns.values()]
    texts = [name for name in others if table.kind(name) == "text"]
    titles = [name for name in texts if not _UNIT.match(name)]
    if not titles or not {"low", "high"} <= columns.keys():
        raise InputError(f"{path}: limits need a column of factors, and columns low and high")
    for name in others[others.index(titles[0]) :]:
        if table.kind(name) == "number":
            raise InputError(f"{path}: the column {name!r} is not one of {', '.join(TERMS)}")
    values = table.matrix(list(columns.values())).tolist()
    limits: dict[str, Terms] = {}
    seen = set()
    for row, factor, numbers in zip(
        table.rows, table.labels(titles[0], exact=True), values, strict=True
    ):
        given = {term: n for term, n in zip(columns, numbers, strict=True) if not np.isnan(n)}
        with naming(f"{path}, row {row}"):
            if not factor or not {"low", "high"} <= given.keys():
                raise InputError("a factor needs a name, a low and a high")
            if name_key(factor) in seen:
                raise InputError(f"{factor!r} is given twice")
            even = Terms.from_limits(given["low"], given["high"], given.get("optimal"))
            limits[factor] = Terms(**vars(even) | given)
        seen.add(name_key(factor))
    return limits
