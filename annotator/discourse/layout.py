"""What a frozen page looks like: its visible text as one stream, and where each piece of it is drawn."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from msgspec import Struct

from annotator.discourse import xpaths

PICTURE = "\ufffc"
"""Stands in the stream for each picture."""

OVERLAY = "webdp-overlay"
"""First among the names of an element that floated over the live page, as a cookie banner does."""

Range = tuple[int, int]
"""Start and exclusive end in the stream, in code points."""

Box = tuple[int, int, int, int]
"""Left, top, width and height, in CSS pixels from the page's corner."""


class Style(Struct, frozen=True, array_like=True):
    """The part of an element's computed style that tells a reader what its text is for."""

    display: str
    position: str
    font: str
    size: float
    weight: int
    italic: bool
    underlined: bool
    colour: str
    background: str
    """Empty where the element paints none of its own."""
    align: str
    bordered: bool
    preformatted: bool


class Element(Struct, frozen=True, array_like=True):
    """An element with visible content. It comes after its parent in `Layout.elements`."""

    tag: str
    parent: int
    """Index in `Layout.elements`, or -1 for the root."""
    ordinal: int
    """Its XPath position: 1 for the parent's first child with this tag."""
    names: str
    """Its id, classes and role."""
    style: int
    """Index in `Layout.styles`."""
    box: Box
    url: str
    """A picture's source or a link's target, else empty."""


class Run(Struct, frozen=True, array_like=True):
    """One text node or picture, and its place in the stream."""

    start: int
    end: int
    node: int
    """Its place among the elements and text nodes inside <body>, in document order, from 0."""
    element: int
    """Index in `Layout.elements` of the text's parent, or of the picture itself."""
    box: Box
    breaks: int
    """0 if it continues a line, 1 after a <br> or a box's edge, and one more for each further <br>."""


class Layout(Struct, frozen=True):
    """The stream holds each run's text as its node has it.

    Between runs it has a line feed where there are `breaks`, and a space where the page shows a gap.
    """

    stream: str
    runs: list[Run]
    elements: list[Element]
    styles: list[Style]
    width: int
    height: int
    title: str

    def runs_in(self, ranges: Iterable[Range]) -> Iterator[Run]:
        """The runs that put something visible into the ranges."""
        for start, end in ranges:
            index = bisect_right(self.runs, start, key=lambda run: run.end)
            while index < len(self.runs) and (run := self.runs[index]).start < end:
                if self.stream[max(start, run.start) : min(end, run.end)].strip():
                    yield run
                index += 1

    def lineage(self, element: int) -> Iterator[Element]:
        """An element and its ancestors, innermost first."""
        while element >= 0:
            yield self.elements[element]
            element = self.elements[element].parent

    def xpath(self, element: int) -> str:
        return xpaths.join(reversed([(step.tag, step.ordinal) for step in self.lineage(element)]))

    def is_picture(self, run: Run) -> bool:
        return self.stream[run.start] == PICTURE

    def line_holder(self, run: Run) -> int:
        """The element around a run's line: its table row or nearest box, or a picture itself."""
        index = run.element
        if self.is_picture(run):
            return index
        while (element := self.elements[index]).parent >= 0:
            if not self.styles[element.style].display.startswith(
                ("inline", "contents", "ruby", "table-cell")
            ):
                break
            index = element.parent
        return index
