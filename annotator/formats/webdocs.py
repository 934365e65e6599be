"""One document of a WebDocs dataset: a tab-separated file with a row for each block."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from annotator.discourse import xpaths
from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content, content_of
from annotator.discourse.errors import InputError, naming
from annotator.discourse.schema import WEBDP, Relation, Schema
from annotator.formats import tables
from annotator.formats.tables import Row, key

COLUMNS = (
    "Node_ID",
    "Content",
    "Node_Identity",
    "Node_modal",
    "Father",
    "Father_Relation",
    "Father_Relation_Fine",
    "Previous",
    "Previous_Relation",
    "htmltag",
    "xpath_global",
    "xpath_origin",
    "xpath_string",
    "logical_level",
)
LOADER_LIMIT = 200
"""The paper's loader reads only this many blocks of a document."""

_EDGE_COLUMNS = ("Father", "Father_Relation", "Previous", "Previous_Relation")
_UNEDITED_COLUMNS = ("Node_Identity", "Node_modal", "Father_Relation_Fine", "htmltag")
# The paper's own spellings of these two crash its loader.
_FILE_SPELLINGS = {"Topic&Tag": "Topic&Key", "Topic_Correlation": "Topic_Transition"}
_NO_URL = "[image]"
_NOTHING = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-1", "-1.0"}
_WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:[.,]0+)?")
_LITERAL_STEP = re.compile(r"""\(\s*['"]([^'"]+)['"]\s*,\s*(\d{1,9})\s*\)""")
_BREAKS = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def is_document(path: Path) -> bool:
    with path.open("rb") as file:
        return b"node_id" in file.read(4096).replace(b"\0", b"").lower()


def read(path: Path, schema: Schema = WEBDP, *, labels: bool = True) -> list[Block]:
    with naming(path):
        return parse(path.read_bytes(), schema, labels=labels)


def parse(raw: bytes, schema: Schema = WEBDP, *, labels: bool = True) -> list[Block]:
    """A document's blocks, each with its own content. The schema's rules are not checked here."""
    blocks: list[Block] = []
    ids: dict[int, int] = {}
    labelled: list[tuple[int, Row]] = []
    for line, row in tables.rows(raw, "Node_ID"):
        for column in ("Content", *(_EDGE_COLUMNS if labels else ())):
            if key(column) not in row:
                raise InputError(f"the header has no {column} column")
        with naming(f"line {line}"):
            number = _number(row, "Node_ID")
            if number in ids:
                raise InputError(f"Node_ID {number} is used twice")
            if key(row.get("previousrelation", "")) == "combine":
                ids[number] = _combine(blocks, _end(row, "Previous", ids), _content(row))
            else:
                ids[number] = len(blocks) + 1
                blocks.append(_block(ids[number], row))
                labelled.append((line, row))
    if labels:
        for index, (line, row) in enumerate(labelled):
            with naming(f"line {line}"):
                blocks[index] = _with_edges(blocks[index], row, ids, schema)
    return blocks


def serialise(tree: Sequence[Block]) -> bytes:
    """The file for a complete standalone tree."""
    numbers: dict[int | None, str] = {block.id: str(number) for number, block in enumerate(tree)}
    depths: dict[int | None, int] = {}
    lines = ["\t".join(COLUMNS)]
    for block in tree:
        content = content_of(block, None)
        depths[block.id] = depths.get(block.parent, -1) + 1
        literal = repr(xpaths.split(content.xpath))
        cells = {
            **_defaults(content),
            **block.extras,
            "Node_ID": numbers[block.id],
            "Content": content.text or _NO_URL,
            "Father": numbers.get(block.parent, "NA"),
            "Father_Relation": _spelt(block.parent_relation),
            "Previous": numbers.get(block.sibling, "NA"),
            "Previous_Relation": _spelt(block.sibling_relation),
            "xpath_global": literal,
            "xpath_origin": literal,
            "xpath_string": content.xpath or "NA",
            "logical_level": str(depths[block.id]),
        }
        lines.append("\t".join(_BREAKS.sub(" ", cells[column]) for column in COLUMNS))
    return "".join(f"{line}\n" for line in lines).encode()


def _defaults(content: Content) -> dict[str, str]:
    steps = xpaths.split(content.xpath)
    return {
        "Node_Identity": "Content",
        "Node_modal": "Figure" if content.picture else "Text",
        "Father_Relation_Fine": "NA",
        "htmltag": steps[-1][0] if steps else "NA",
    }


def _spelt(relation: str | None) -> str:
    return _FILE_SPELLINGS.get(relation, relation) if relation else "NA"


def _block(block_id: int, row: Row) -> Block:
    content = _content(row)
    defaults = _defaults(content)
    given = {column: row.get(key(column), "") for column in _UNEDITED_COLUMNS}
    given = {column: "NA" if cell.lower() in _NOTHING else cell for column, cell in given.items() if cell}
    extras = {column: cell for column, cell in given.items() if cell.lower() != defaults[column].lower()}
    return Block(block_id, content=content, extras=extras)


def _content(row: Row) -> Content:
    text, modal = row["content"], key(row.get("nodemodal", ""))
    picture = text == _NO_URL or modal.startswith("figure")
    if not text and not picture:
        raise InputError("Content is empty")
    steps = [(tag, int(place)) for tag, place in _LITERAL_STEP.findall(row.get("xpathorigin", ""))]
    xpath = row.get("xpathstring", "")
    if not xpath.startswith("/") or (steps and steps != xpaths.split(xpath)):
        xpath = xpaths.join(steps)
    return Content("" if text == _NO_URL else text, xpath, picture)


def _combine(blocks: list[Block], block_id: int, more: Content) -> int:
    if block_id == NOBODY:
        raise InputError("a Combine row needs a Previous row to continue")
    start = content_of(blocks[block_id - 1], None)
    if words := " ".join(part.text for part in (start, more) if not part.picture):
        blocks[block_id - 1] = replace(blocks[block_id - 1], content=Content(words, start.xpath))
    return block_id


def _with_edges(block: Block, row: Row, ids: dict[int, int], schema: Schema) -> Block:
    return replace(
        block,
        parent=_end(row, "Father", ids),
        parent_relation=_relation(row, "Father_Relation", schema.parent_relations),
        sibling=_end(row, "Previous", ids),
        sibling_relation=_relation(row, "Previous_Relation", schema.sibling_relations),
        origins=BY_HAND,
    )


def _number(row: Row, column: str) -> int:
    cell = row[key(column)]
    if not (number := _WHOLE_NUMBER.fullmatch(cell)):
        raise InputError(f"{column} is “{cell[:40]}”, which is not a whole number")
    return int(number[1])


def _end(row: Row, column: str, ids: dict[int, int]) -> int:
    if row.get(key(column), "").lower() in _NOTHING:
        return NOBODY
    number = _number(row, column)
    if number not in ids:
        raise InputError(f"{column} is {number}, but no row has that Node_ID")
    return ids[number]


def _relation(row: Row, column: str, relations: Sequence[Relation]) -> str | None:
    cell = row[key(column)]
    if cell.lower() in _NOTHING:
        return None
    wanted = key(cell)
    for relation in relations:
        if wanted in (key(relation.name), key(_spelt(relation.name))):
            return relation.name
    names = ", ".join(relation.name for relation in relations)
    raise InputError(f"{column} is “{cell[:40]}”, which is not one of {names}")
