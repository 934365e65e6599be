"""From a layout to blocks: which pieces of a page are main content, and which are one block."""

from functools import cache
from pathlib import Path

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Layout
from annotator.learning.weights import unpack
from annotator.parsing.cut.model import KIND, VERSION, Cutter
from annotator.parsing.cut.page import Page

BUNDLED = Path(__file__).with_name("bundled.model")


def cut(layout: Layout) -> list[Block]:
    """All that is visible on a page, as blocks in reading order with undecided edges. Thread-safe.

    Furniture and ornaments are left out, but never everything.
    """
    return _bundled().cut(Page(layout)) if layout.stream.strip() else []


@cache
def _bundled() -> Cutter:
    return unpack(BUNDLED.read_bytes(), Cutter, KIND, VERSION)
