"""Reading snapshots in tests."""

from annotator.discourse.blocks import Block, content_of
from annotator.parsing.cut.pieces import pieces


def contents(snapshot):
    return [content_of(Block(1, (piece,)), snapshot.layout) for piece in pieces(snapshot.layout)]


def lines(snapshot):
    return ["[picture]" if content.picture else content.text for content in contents(snapshot)]


def svg(colour):
    size = 'width="200" height="100"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><rect {size} fill="{colour}"/></svg>'
