"""JSON Lines: a document a line, with its ranges, left-out blocks, origins and extras.

Every field is always there and never null, so that readers which infer types find the same ones.
"""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, astuple, replace

from annotator.discourse.blocks import BY_HAND, Block, Content, Origin, Origins, content_of
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Range
from annotator.formats.documents import About, Document

_NO_END = -1
"""The parent and sibling of a block that is left out or undecided."""
_NOWHERE = ((0, 0),)
"""The ranges of a block that has none. An empty list would tell a reader nothing of its type."""
_RANGES = "ranges"
"""The extra in which a block that came without its page keeps its ranges."""
_EXTRAS = {
    "identity": "Node_Identity",
    "modal": "Node_modal",
    "fine_relation": "Father_Relation_Fine",
    "tag": "htmltag",
}


class _Origins(Struct, frozen=True):
    cut: Origin
    parent: Origin
    parent_relation: Origin
    sibling: Origin
    sibling_relation: Origin


class _Extras(Struct, frozen=True):
    identity: str = ""
    modal: str = ""
    fine_relation: str = ""
    tag: str = ""


class _Block(Struct):
    id: Annotated[int, Meta(gt=0, lt=2**31)]
    text: str
    parent: int
    parent_relation: str
    sibling: int
    sibling_relation: str
    picture: bool = False
    xpath: str = ""
    left_out: bool = False
    ranges: tuple[Range, ...] = ()
    origins: _Origins = _Origins(*astuple(BY_HAND))
    extras: _Extras = _Extras()


class Line(About, frozen=True, kw_only=True):
    blocks: list[_Block]


def serialise(document: Document) -> bytes:
    line = msgspec.json.encode(Line(**asdict(document.about), blocks=list(map(_written, document.blocks))))
    # Some readers end a line at these too.
    for character in "\x85\u2028\u2029":
        line = line.replace(character.encode(), b"\\u%04x" % ord(character))
    return line + b"\n"


def parse(line: bytes) -> Document:
    try:
        found = msgspec.json.decode(line, type=Line, strict=False)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError("this is not a document ({detail})", detail=error) from error
    return Document(About(*astuple(found)[:-1]), list(map(_read, found.blocks)))


def without_page(blocks: list[Block]) -> list[Block]:
    """Ranges mean nothing without their page, so they are put by until the block goes out again."""
    return [
        replace(
            block, ranges=(), extras={**block.extras, _RANGES: msgspec.json.encode(block.ranges).decode()}
        )
        if block.ranges
        else block
        for block in blocks
    ]


def _written(block: Block) -> _Block:
    content, put_by = content_of(block, None), block.extras.get(_RANGES)
    return _Block(
        block.id,
        content.text,
        _NO_END if block.parent is None else block.parent,
        block.parent_relation or "",
        _NO_END if block.sibling is None else block.sibling,
        block.sibling_relation or "",
        content.picture,
        content.xpath,
        block.left_out,
        block.ranges or (msgspec.json.decode(put_by, type=tuple[Range, ...]) if put_by else _NOWHERE),
        _Origins(*astuple(block.origins)),
        _Extras(*[block.extras.get(column, "") for column in _EXTRAS.values()]),
    )


def _read(block: _Block) -> Block:
    return Block(
        block.id,
        () if block.ranges == _NOWHERE else block.ranges,
        Content(block.text, block.xpath, block.picture),
        block.left_out,
        None if block.parent == _NO_END else block.parent,
        block.parent_relation or None,
        None if block.sibling == _NO_END else block.sibling,
        block.sibling_relation or None,
        Origins(*astuple(block.origins)),
        extras={_EXTRAS[name]: value for name, value in asdict(block.extras).items() if value},
    )
