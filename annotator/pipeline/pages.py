"""From a source to its snapshot, its blocks and their suggested tree."""

from typing import NamedTuple

from annotator.capture import limits
from annotator.capture.browser import Browser
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Source
from annotator.discourse.blocks import Block, kept
from annotator.discourse.errors import InputError, naming
from annotator.parsing.cut import cut
from annotator.parsing.tree import Parser


class ParsedPage(NamedTuple):
    source: Source
    snapshot: Snapshot
    blocks: list[Block]


def parse_page(browser: Browser, source: Source, parser: Parser) -> ParsedPage:
    """Raises InputError, naming the source, unless it is a page with something to annotate."""
    with naming(source.label):
        snapshot = browser.capture(source)
        blocks = cut(snapshot.layout)
        if not kept(blocks):
            raise InputError("the page is empty: it shows no text and no picture")
        if len(blocks) > limits.BLOCKS:
            raise InputError(f"the page has {len(blocks):,} blocks, over the limit of {limits.BLOCKS:,}")
    return ParsedPage(source, snapshot, parser.complete(blocks, snapshot.layout))
