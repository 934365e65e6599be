"""Rows of a delimited text file, as it was written or as a spreadsheet saved it again."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from annotator.discourse.errors import InputError
from annotator.discourse.wording import counted

Row = dict[str, str]
"""Cells by column key."""

_WELL_QUOTED = re.compile(r'"(?:[^"]|"")*"')
csv.field_size_limit(2**31 - 1)


def decode(raw: bytes) -> str:
    if b"\0" not in raw:
        with suppress(UnicodeDecodeError):
            return raw.decode("utf-8-sig")
    # These take longer to import than a thousand files take to decode.
    from bs4 import UnicodeDammit

    from annotator.capture.encodings import utf8_counts

    valid, stray = utf8_counts(raw)
    # UTF-8 with a stray byte would be taken for another encoding altogether.
    if valid >= 2 * stray > 0 and not raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        line = next(
            n for n, text in enumerate(raw.decode(errors="replace").split("\n"), 1) if "\ufffd" in text
        )
        raise InputError(f"line {line}: it has a byte that is not UTF-8, as the rest of the file is")
    return UnicodeDammit(raw, user_encodings=["utf-8"]).unicode_markup or ""


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """A column's or a value's name, as it is compared: letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", name).lower()


def rows(raw: bytes, first_column: str) -> Iterator[tuple[int, Row]]:
    """Each row that is not blank, with its line number. The header is the line that names `first_column`."""
    lines = io.StringIO(decode(raw), newline=None).readlines()
    start, delimiter = _header(lines, first_column)
    quoted = delimiter != "\t" or _has_quoting(lines[start:])
    found = _quoted_cells(lines[start:], delimiter) if quoted else _plain_cells(lines[start:])
    header = [name.strip() for name in next(found)[1]]
    columns = [key(name) for name in header]
    if twice := next((name for name, times in Counter(columns).items() if name and times > 1), None):
        raise InputError(f"line {start + 1}: the column “{twice}” is there twice")
    while not columns[-1]:
        columns.pop()
    width = len(columns)
    for number, given in found:
        line, cells = start + number, list(map(str.strip, given))
        if not any(cells) or cells == header:
            continue
        if len(cells) != width and (len(cells) < width or any(cells[width:])):
            raise InputError(f"line {line}: it has {counted(len(cells), 'cell')}, but the header has {width}")
        yield line, dict(zip(columns, cells, strict=False))


def _quoted_cells(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=delimiter)
    return ((reader.line_num, cells) for cells in reader)


def _plain_cells(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    return enumerate([line.split("\t") for line in lines], 1)


def _header(lines: list[str], first_column: str) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for delimiter in "\t,;|":
            if delimiter in line and key(first_column) in map(key, line.split(delimiter)):
                return number, delimiter
    raise InputError(f"no header line names the column {first_column}" if lines else "the file is empty")


def _has_quoting(lines: list[str]) -> bool:
    """Whether quotation marks in a tab-separated file are a spreadsheet's, and not part of the text."""
    cells = [cell for line in lines if '"' in line for cell in line.rstrip("\n").split("\t") if '"' in cell]
    if '"' in lines[0] or any(cell.startswith("\"[('html'") for cell in cells):
        return True
    return all(map(_WELL_QUOTED.fullmatch, cells)) and any('""' in cell[1:-1] for cell in cells)
