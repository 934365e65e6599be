"""The smallest parts of a page that can be blocks: its lines and its pictures."""

import re
from collections.abc import Iterator
from itertools import groupby

from annotator.discourse.layout import Layout, Range, Run

# A picture no taller than this, beside text, is an emoji or an icon and belongs to the line.
_TALLEST_ICON = 40
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")


def pieces(layout: Layout) -> list[Range]:
    """Ranges in reading order that together hold every visible character once."""
    found: list[Range] = []
    for line in _lines(layout):
        has_text = not all(map(layout.is_picture, line))
        for is_figure, group in groupby(line, lambda run: _is_figure(layout, run, has_text)):  # noqa: B023
            runs = list(group)
            if is_figure:
                found += [(run.start, run.end) for run in runs]
            else:
                pattern = _TRIMMED_LINE if _breaks_at_line_feeds(layout, runs[0]) else _TRIMMED
                found += [
                    match.span() for match in pattern.finditer(layout.stream, runs[0].start, runs[-1].end)
                ]
    return found


def _lines(layout: Layout) -> Iterator[list[Run]]:
    line: list[Run] = []
    for run in layout.runs:
        if run.breaks and line:
            listing = _listing(layout, run)
            if listing is None or listing is not _listing(layout, line[-1]):
                yield line
                line = []
        line.append(run)
    if line:
        yield line


def _listing(layout: Layout, run: Run) -> object:
    return next((element for element in layout.lineage(run.element) if element.tag == "pre"), None)


def _is_figure(layout: Layout, run: Run, beside_text: bool) -> bool:
    return layout.is_picture(run) and not (beside_text and run.box[3] <= _TALLEST_ICON)


def _breaks_at_line_feeds(layout: Layout, run: Run) -> bool:
    holder = layout.elements[layout.line_holder(run)]
    return layout.styles[holder.style].preformatted and _listing(layout, run) is None
