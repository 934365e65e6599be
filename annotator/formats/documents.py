"""A document as every export format receives it."""

from msgspec import Struct

from annotator.discourse.blocks import Block


class About(Struct, frozen=True):
    """What a dataset says of a document, besides its blocks."""

    name: str
    split: str = ""
    title: str = ""
    url: str = ""
    source: str = ""
    assisted: bool = False
    """Whether suggestions were shown to anyone whose work it rests on."""
    draft: bool = False


class Document(Struct, frozen=True):
    about: About
    blocks: list[Block]
    """Each with its content. Only JSON Lines is given those that were left out."""
