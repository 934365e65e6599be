"""From a layout to blocks."""

from annotator.discourse.blocks import Block
from annotator.discourse.layout import Layout
from annotator.parsing.cut.pieces import pieces


def cut(layout: Layout) -> list[Block]:
    """All that is visible on a page, as blocks in reading order with undecided edges."""
    return [Block(number, (piece,)) for number, piece in enumerate(pieces(layout), 1)]
