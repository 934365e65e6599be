"""The smallest parts of a page that can be blocks: its lines, pictures, code listings and table rows."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from annotator.discourse.layout import Layout, Range, Run

# A picture no taller than this, beside text, is an emoji or an icon and belongs to the line.
TALLEST_ICON = 40
# A row with more in one cell than this lays out a page, and holds no data.
_MOST_LINES_IN_CELL = 4
_MOST_CHARACTERS_IN_CELL = 600
_TALLEST_IN_CELL = 100
_NOT_IN_DATA = frozenset(("table", "h1", "h2"))
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")


def pieces(layout: Layout) -> list[Range]:
    """Ranges in reading order that together hold every visible character once."""
    wholes = _wholes(layout)
    found: list[Range] = []
    for line in _lines(layout, wholes):
        has_text = not all(map(layout.is_picture, line))
        is_whole = wholes[line[0].element] >= 0
        if has_text and is_whole:
            found += _trimmed(layout, line, _TRIMMED)
            continue
        for is_figure, group in groupby(line, lambda run: _is_figure(layout, run, has_text)):  # noqa: B023
            runs = list(group)
            if is_figure:
                found += [(run.start, run.end) for run in runs]
            else:
                style = layout.styles[layout.elements[layout.line_holder(runs[0])].style]
                found += _trimmed(layout, runs, _TRIMMED_LINE if style.preformatted else _TRIMMED)
    return found


def _trimmed(layout: Layout, runs: list[Run], pattern: re.Pattern[str]) -> list[Range]:
    return [match.span() for match in pattern.finditer(layout.stream, runs[0].start, runs[-1].end)]


def _lines(layout: Layout, wholes: list[int]) -> Iterator[list[Run]]:
    line: list[Run] = []
    for run in layout.runs:
        if run.breaks and line and not 0 <= wholes[run.element] == wholes[line[-1].element]:
            yield line
            line = []
        line.append(run)
    if line:
        yield line


def _wholes(layout: Layout) -> list[int]:
    """For each element, the code listing or data row that it is in, or -1."""
    rows = _data_rows(layout)
    wholes: list[int] = []
    for index, element in enumerate(layout.elements):
        outer = wholes[element.parent] if element.parent >= 0 else -1
        wholes.append(index if outer < 0 and (element.tag == "pre" or index in rows) else outer)
    return wholes


def _data_rows(layout: Layout) -> set[int]:
    """The table rows that have several cells, each of them small."""
    cell_of: list[int] = []
    crowded: set[int] = set()
    cells: defaultdict[int, list[int]] = defaultdict(list)
    for index, element in enumerate(layout.elements):
        cell = cell_of[element.parent] if element.parent >= 0 else -1
        if element.tag in _NOT_IN_DATA:
            crowded.add(cell)
        if element.tag in ("td", "th"):
            cells[element.parent].append(cell := index)
        cell_of.append(cell)
    lines: Counter[int] = Counter()
    characters: Counter[int] = Counter()
    for run in layout.runs:
        if (cell := cell_of[run.element]) >= 0:
            lines[cell] += run.breaks > 0
            characters[cell] += len(layout.stream[run.start : run.end].strip())
            is_figure = layout.is_picture(run) and run.box[3] > _TALLEST_IN_CELL
            if is_figure or lines[cell] > _MOST_LINES_IN_CELL or characters[cell] > _MOST_CHARACTERS_IN_CELL:
                crowded.add(cell)
    return {row for row, own in cells.items() if len(own) > 1 and crowded.isdisjoint(own)}


def _is_figure(layout: Layout, run: Run, beside_text: bool) -> bool:
    return layout.is_picture(run) and not (beside_text and run.box[3] <= TALLEST_ICON)
