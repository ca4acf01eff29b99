"""Finding the rows of a table that are not samples: totals, statistics and closing remarks."""

import re
from collections.abc import Sequence

import pandas as pd

from etalonic.io.cells import is_date, is_value, text_of

_CLOSING_ROWS = 10
_SUBTOTAL = re.compile(r"(subtotal|итого|всего|разом|всього)\b.*", re.I)
_TOTAL = re.compile(rf"{_SUBTOTAL.pattern}|((grand )?totals?|sum|mean|сумма|сума):?", re.I)
_STATISTIC = re.compile(  # which may as well be a sample's name or grade
    rf"({_TOTAL.pattern}|average|avg|median|min(imum)?|max(imum)?|std|std?\.? ?dev\w*|sd|count"
    r"|среднее|середнє|мед[иі]ана|м[иі]н([иі]мум)?|макс(имум)?|ск[ов])[.:,]?( \D.*)?",
    re.I,
)


def find_totals(frame: pd.DataFrame) -> list[int]:
    """The numbers of such rows, in a frame that is indexed by them."""
    return sorted({*_labelled(frame), *_closing(frame)})


def _labelled(frame: pd.DataFrame) -> list[int]:
    """Anywhere in the table, by a word in the first column that cannot be a sample's own."""
    first = next(column for _, column in frame.items() if column.notna().any()).dropna()
    if first.dtype.kind != "O":
        return []
    words = {cell for cell in first.tolist() if isinstance(cell, str) and cell[:1].isalpha()}
    if not (found := {word for word in words if _STATISTIC.fullmatch(word.strip())}):
        return []
    labelled = first.isin(found)
    others = list(map(text_of, first[~labelled].iloc[:100]))
    among_dates = 2 * sum(map(is_date, others)) > len(others)
    once_each = labelled.sum() == len(found) > 1 and len(others) >= _CLOSING_ROWS
    if not (among_dates or once_each):
        sure = _TOTAL if 2 * sum(map(is_value, others)) > len(others) else _SUBTOTAL
        labelled = first.isin([word for word in found if sure.fullmatch(word.strip())])
    return first.index[labelled].tolist() if others else []


def _closing(frame: pd.DataFrame) -> list[int]:
    tail = frame.iloc[-_CLOSING_ROWS - 1 :, :200]
    numbers = tail.index.tolist()
    rows = [list(map(text_of, row)) for row in tail.to_numpy(object, na_value="")]
    for k in range(1, len(rows)):
        apart = numbers[k] > numbers[k - 1] + 1
        if _closes(rows[k], rows[k - 1], apart) and all(
            _closes(row, rows[k - 1], apart=True) for row in rows[k + 1 :]
        ):
            return list(numbers[k:])
    return []


def _closes(row: Sequence[str], above: Sequence[str], apart: bool) -> bool:
    """Whether a row is a total or a remark, given the last row of data."""
    filled = [column for column, cell in enumerate(row) if cell]
    if not filled or len(row) == 1 or is_value(first := row[filled[0]]):
        return False
    if _TOTAL.fullmatch(first):
        return first != above[filled[0]]
    if first == "```":  # left by copying from a web page
        return True
    only_words = any(map(is_value, above)) and not any(map(is_value, row))
    if only_words and apart:
        return True
    apart = apart or is_value(above[filled[0]])
    return apart and (filled == [0] or bool(_STATISTIC.fullmatch(first)))
