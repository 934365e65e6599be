"""Blocks and their edges. An annotation is a list of blocks in reading order."""

import unicodedata
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from annotator.discourse.layout import PICTURE, Layout, Range

NOBODY = 0
"""As a parent, the dummy root; as a sibling, none. It differs from None, which is "undecided"."""

Origin = Literal["unreviewed", "accepted", "bulk", "hand"]


class Origins(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """How each decision about a block came about. Whatever is unreviewed is a suggestion."""

    cut: Origin = "unreviewed"
    parent: Origin = "unreviewed"
    parent_relation: Origin = "unreviewed"
    sibling: Origin = "unreviewed"
    sibling_relation: Origin = "unreviewed"


BY_HAND = Origins("hand", "hand", "hand", "hand", "hand")


class Content(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a block says and where it is."""

    text: str
    """For a picture, its URL or nothing."""
    xpath: str = ""
    picture: bool = False


class Block(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: Annotated[int, Meta(gt=NOBODY, lt=2**31)]
    ranges: tuple[Range, ...] = ()
    content: Content | None = None
    """Set on an imported block until it is cut again. Otherwise it derives from the ranges."""
    left_out: bool = False
    parent: int | None = None
    parent_relation: str | None = None
    sibling: int | None = None
    sibling_relation: str | None = None
    origins: Origins = Origins()
    confidence: float | None = None
    """The parser's estimate that all its suggestions for this block are right."""
    note: str = ""
    """From the annotator to the lead, as is `unsure`. Neither is exported."""
    unsure: bool = False
    extras: dict[str, str] = {}
    """Imported values that are not edited here and go out again as they came."""


def kept(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not block.left_out]


def unlabelled(blocks: Iterable[Block]) -> list[Block]:
    """The same cut, with every edge undecided."""
    return [Block(block.id, block.ranges, block.content, block.left_out) for block in blocks]


def content_of(block: Block, layout: Layout | None) -> Content:
    if block.content is not None:
        return block.content
    assert layout is not None, "a block with no page has its own content"
    runs = list(layout.runs_in(block.ranges))
    words = [run for run in runs if not layout.is_picture(run)]
    if not words:
        return Content(layout.elements[runs[0].element].url, layout.xpath(runs[0].element), picture=True)
    text = " ".join(layout.stream[start:end] for start, end in block.ranges).replace(PICTURE, "")
    return Content(" ".join(text.split()), layout.xpath(layout.line_holder(words[0])))


def standalone(blocks: Iterable[Block], layout: Layout | None) -> list[Block]:
    """The kept blocks, each with its content filled in: a tree that reads without its page."""
    return [replace(block, content=content_of(block, layout)) for block in kept(blocks)]


def texts_of(blocks: Iterable[Block], layout: Layout | None = None) -> list[str]:
    """What each block says, pictures aside."""
    return [content.text for block in blocks if not (content := content_of(block, layout)).picture]


def bare(text: str) -> str:
    """Text as it is compared: composed, and with no white space."""
    return unicodedata.normalize("NFC", "".join(text.split()))
