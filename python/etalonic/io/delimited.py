"""Text files of separated cells."""

import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import Any

import chardet

from etalonic.errors import InputError
from etalonic.io.cells import is_date, parse_number
from etalonic.io.reading import Reading

SPACES = " "
"""As a separator, any run of spaces and tabs."""

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1251")
_SEPARATORS = ("\t", ";", "|", SPACES, ",")  # on a tie, the one least likely to lie inside a cell
_SEPARATOR_NAMES = {"tab": "\t", r"\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_SPACED_CELL = re.compile(r'"([^"]*)"|(\S+)', re.ASCII)
_SAMPLE_ROWS = 60
MAX_COLUMNS = 100_000


@dataclass(frozen=True)
class Delimited:
    """A text file in UTF-8, whatever it was saved in, with its separator."""

    data: bytes
    separator: str
    encoding: str

    def rows(self) -> Iterator[list[str]]:
        lines = TextIOWrapper(BytesIO(self.data), "utf-8")
        if self.separator == SPACES:
            for line in lines:
                yield [quoted or bare for quoted, bare in _SPACED_CELL.findall(line.lstrip("#"))]
            return
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        try:
            yield from reader
        except csv.Error as error:
            raise InputError(f"row {reader.line_num}: {error}; is a quote left open?") from None


def open_delimited(data: bytes, reading: Reading) -> Delimited:
    encoding = reading.encoding or ("ascii" if data.isascii() else _detect(data))
    try:
        if reading.encoding or encoding != "ascii":
            data = data.decode(encoding).encode().removeprefix(BOM_UTF8)
    except LookupError:
        raise InputError(f"there is no encoding {encoding!r}") from None
    except UnicodeError:
        raise InputError(f"this is not {encoding} text; give --encoding") from None
    separator = _SEPARATOR_NAMES.get(reading.separator or "", reading.separator)
    if hint := re.match(rb'"?sep=([ -~\t])"?(?=[\r\n])', data):  # as Excel reads it
        data, separator = data[hint.end() :], separator or hint[1].decode()
    if separator and (len(separator.encode()) != 1 or separator in '"\r\n'):
        raise InputError(f"the separator is one character, 'tab' or 'space', not {separator!r}")
    if re.search(rb"\r[^\n]", data[: 1 << 20]):  # old Macs; pandas takes other line ends itself
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    data = _unwrapped(data.replace(b"\0", b""))
    for line in islice(BytesIO(data), _SAMPLE_ROWS):
        if (
            max(line.count(mark.encode()) for mark in (",", ";", "|", "\t")) >= MAX_COLUMNS
            or len(line) > 32 * MAX_COLUMNS
        ):
            raise InputError(f"a row is too long: the limit is {MAX_COLUMNS:,} columns")
    return Delimited(data, separator or _guess_separator(data), encoding)


def _detect(data: bytes) -> str:
    options: Any = {"include_encodings": _ENCODINGS, "no_match_encoding": "utf-8"}
    found = chardet.detect(data, max_bytes=len(data) + 1, **options)["encoding"]
    if found is None:
        raise InputError("this is neither text nor a workbook")
    return found


def _unwrapped(data: bytes) -> bytes:
    """A spreadsheet that took each line for one cell saves the lines in quotes."""
    lines = [line for line in islice(BytesIO(data), _SAMPLE_ROWS) if line.strip()]
    inner = [re.fullmatch(rb'"((?:[^"]|"")*)"\s*', line) for line in lines]
    if all(match and re.search(rb"[\t;,]", match[1]) for match in inner):
        return re.sub(rb'(?m)^"(.*)"[ \t\r]*$', rb"\1", data).replace(b'""', b'"')
    return data


def _guess_separator(data: bytes) -> str:
    filled = filter(bytes.strip, BytesIO(data))
    head = b"".join(islice(filled, _SAMPLE_ROWS))
    lines = head.decode().splitlines()
    agreeing = {separator: _agreeing_rows(head, separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=agreeing.__getitem__)
    one_column = all(
        parse_number(line) is not None or is_date(line) or not re.search(r"[\t;|,]|\d\s+\S", line)
        for line in lines[1:]
    )
    return "\t" if one_column and agreeing[best] < len(lines) else best


def _agreeing_rows(head: bytes, separator: str) -> int:
    """How many rows split into the same number of cells, two or more."""
    try:
        rows = [row for row in Delimited(head, separator, "utf-8").rows() if len(row) > 1]
    except InputError:
        return 0
    if separator == SPACES:
        rows = [row for row in rows if not any(map(_holds_separator, row))]
    return max(Counter(map(len, rows)).values(), default=0)


def _holds_separator(cell: str) -> bool:
    return bool(re.search("[;|,]", cell)) and parse_number(cell) is None
