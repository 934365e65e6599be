"""From a source to its snapshot, its blocks and their suggested tree."""

from typing import TYPE_CHECKING, NamedTuple

from annotator.capture import limits
from annotator.capture.browser import Browser
from annotator.capture.notices import notice_in
from annotator.capture.snapshot import Snapshot
from annotator.capture.sources import Source
from annotator.discourse.blocks import Block, kept, texts_of
from annotator.discourse.errors import InputError
from annotator.discourse.layout import PICTURE

if TYPE_CHECKING:
    from annotator.parsing.tree import Parser

# A saved page that shows less text than this may have been wiped by scripts that miss their server.
_SUSPICIOUSLY_SHORT = 500


class ParsedPage(NamedTuple):
    source: Source
    snapshot: Snapshot
    blocks: list[Block]


def capture(browser: Browser, source: Source) -> Snapshot:
    snapshot = browser.capture(source)
    if source.is_live or not snapshot.had_scripts or len(snapshot.layout.stream) >= _SUSPICIOUSLY_SHORT:
        return snapshot
    still = browser.capture(source, scripts=False)
    return still if len(still.layout.stream) > 2 * len(snapshot.layout.stream) else snapshot


def parse_snapshot(
    source: Source, snapshot: Snapshot, parser: "Parser", *, keep_notices: bool = False
) -> ParsedPage:
    """Raises InputError unless the page has something to annotate."""
    from annotator.parsing.cut import cut

    layout = snapshot.layout
    if (lines := sum(run.breaks > 0 for run in layout.runs)) > limits.LINES:
        raise InputError(f"the page has {lines:,} lines, over the limit of {limits.LINES:,}")
    blocks = cut(layout)
    if not kept(blocks) or (
        not layout.stream.replace(PICTURE, "").strip() and snapshot.missing_pictures >= len(layout.runs)
    ):
        raise InputError("the page is empty: it shows no text, and no picture that loads")
    if len(blocks) > limits.BLOCKS:
        raise InputError(f"the page has {len(blocks):,} blocks, over the limit of {limits.BLOCKS:,}")
    main, everything = texts_of(kept(blocks), layout), texts_of(blocks, layout)
    if not keep_notices and (notice := notice_in(layout.title, main, everything)):
        raise InputError(notice)
    return ParsedPage(source, snapshot, parser.complete(blocks, layout))
