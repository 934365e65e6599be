"""Finding imported blocks on their page. An XPath counts only where the text there matches."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from annotator.discourse import xpaths
from annotator.discourse.blocks import Block, Content, Origins, content_of
from annotator.discourse.layout import PICTURE, Layout, Range

_COMPARED = re.compile(rf"[^\s{PICTURE}\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u2060\ufeff]")
# How many text nodes a merged block may skip between two of its parts.
_LONGEST_SKIP = 60


def anchor(blocks: Sequence[Block], layout: Layout) -> list[Block]:
    """The blocks with their ranges, among left-out blocks for the rest of the page.

    A block that is not on the page is kept, with no ranges.
    """
    from annotator.parsing.cut.pieces import pieces

    page = _Page(layout)
    contents = [content_of(block, None) for block in blocks]
    found: list[tuple[Range, ...]] = [()] * len(blocks)
    # The surer ways go first, so that a short text cannot take the place of the block that holds it.
    for find in (page.at_xpath, page.among_neighbours, page.anywhere):
        ends = _limits(found, len(layout.stream))
        start = 0
        for index, content in enumerate(contents):
            found[index] = found[index] or page.claim(find(content, (start, ends[index])))
            start = found[index][-1][1] if found[index] else start
    placed = [replace(block, ranges=ranges) for block, ranges in zip(blocks, found, strict=True)]
    return _among(placed, page.unclaimed(pieces(layout)))


class _Page:
    """A page's text without white space or case, and which characters of its stream are spoken for."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.offsets = [match.start() for match in _COMPARED.finditer(layout.stream)]
        self.text = _folded(layout.stream)
        self.run_starts = sorted({self._place(run.start) for run in layout.runs})
        self.pictures = [run for run in layout.runs if layout.is_picture(run)]
        self.claimed = bytearray(len(layout.stream))
        self.children = {(e.parent, e.tag, e.ordinal): index for index, e in enumerate(layout.elements)}
        self.extents: dict[int, Range] = {}
        for run in layout.runs:
            index = run.element
            while index >= 0:
                self.extents[index] = self.extents.get(index, (run.start,))[0], run.end
                index = layout.elements[index].parent

    def claim(self, ranges: tuple[Range, ...]) -> tuple[Range, ...]:
        for start, end in ranges:
            self.claimed[start:end] = b"\x01" * (end - start)
        return ranges

    def at_xpath(self, content: Content, between: Range) -> tuple[Range, ...]:
        index = -1
        for step in xpaths.split(content.xpath):
            index = self.children.get((index, *step), -2)
        if index < 0:
            return ()
        start, end = self.extents[index]
        # Several blocks share an element when <br> divides it, and they come in order.
        return self._within(content, max(start, between[0]), end) or self._within(content, start, end)

    def among_neighbours(self, content: Content, between: Range) -> tuple[Range, ...]:
        return self._within(content, *between)

    def anywhere(self, content: Content, _: Range) -> tuple[Range, ...]:
        if content.picture and not content.text:
            return ()
        return self._within(content, 0, len(self.layout.stream), same_url=True)

    def unclaimed(self, ranges: Iterable[Range]) -> Iterator[Range]:
        stream = self.layout.stream
        for start, end in ranges:
            for free in re.compile(b"\x00+").finditer(self.claimed, start, end):
                text = stream[free.start() : free.end()]
                if text.strip():
                    yield free.end() - len(text.lstrip()), free.start() + len(text.rstrip())

    def _within(self, content: Content, start: int, end: int, same_url: bool = False) -> tuple[Range, ...]:
        """The free place that starts in a stretch of the stream and best holds the content."""
        if content.picture:
            first, last = (bisect_left(self.pictures, at, key=lambda run: run.start) for at in (start, end))
            free = [run for run in self.pictures[first:last] if not self.claimed[run.start]]
            named = [run for run in free if self.layout.elements[run.element].url == content.text]
            best = named if same_url else named or free
            return ((best[0].start, best[0].end),) if best else ()
        text, first, last = _folded(content.text), self._place(start), self._place(end)
        return (self._whole(text, first, last) or self._in_parts(text, first, last)) if text else ()

    def _whole(self, text: str, first: int, last: int) -> tuple[Range, ...]:
        inside_a_line: tuple[Range, ...] = ()
        while (at := self.text.find(text, first, last + len(text) - 1)) >= 0:
            if span := self._free(at, at + len(text)):
                if self._is_edge(at) and self._is_edge(at + len(text)):
                    return (span,)
                inside_a_line = inside_a_line or (span,)
            first = at + 1
        return inside_a_line

    def _in_parts(self, text: str, first: int, last: int) -> tuple[Range, ...]:
        """A block that was merged across something left out: whole text nodes, with gaps between them."""
        starts = self.run_starts
        for opening in range(bisect_left(starts, first), bisect_left(starts, last)):
            parts: list[Range] = []
            done = skipped = 0
            for index in range(opening, len(starts)):
                start = starts[index]
                end = min(
                    starts[index + 1] if index + 1 < len(starts) else len(self.text), start + len(text) - done
                )
                if (
                    start < end
                    and text.startswith(self.text[start:end], done)
                    and (span := self._free(start, end))
                ):
                    joins = parts and not skipped and 1 not in self.claimed[parts[-1][1] : span[0]]
                    parts.append((parts.pop()[0], span[1]) if joins else span)
                    done, skipped = done + end - start, 0
                    if done == len(text):
                        return tuple(parts)
                elif not parts or (skipped := skipped + 1) > _LONGEST_SKIP:
                    break
        return ()

    def _free(self, first: int, last: int) -> Range | None:
        start, end = self.offsets[first], self.offsets[last - 1] + 1
        return None if 1 in self.claimed[start:end] else (start, end)

    def _is_edge(self, place: int) -> bool:
        if place in (0, len(self.text)):
            return True
        return "\n" in self.layout.stream[self.offsets[place - 1] : self.offsets[place]]

    def _place(self, offset: int) -> int:
        return bisect_left(self.offsets, offset)


def _folded(text: str) -> str:
    """One character for each that is compared. Other tools record text in the case that CSS shows it in."""
    compared = "".join(_COMPARED.findall(text))
    return compared.replace("İ", "i").lower().replace("ς", "σ")


def _limits(found: Sequence[tuple[Range, ...]], length: int) -> list[int]:
    """For each block, where the next block that has been found starts."""
    limits = []
    for ranges in reversed(found):
        limits.append(length)
        length = ranges[0][0] if ranges else length
    return limits[::-1]


def _among(placed: Sequence[Block], rest: Iterable[Range]) -> list[Block]:
    ids = count(max((block.id for block in placed), default=0) + 1)
    left_out = [Block(next(ids), (span,), left_out=True, origins=Origins(cut="hand")) for span in rest][::-1]
    blocks: list[Block] = []
    for block in placed:
        while block.ranges and left_out and left_out[-1].ranges[0] < block.ranges[0]:
            blocks.append(left_out.pop())
        blocks.append(block)
    return blocks + left_out[::-1]
