"""One document of a WebDocs dataset: a tab-separated file with a row for each block."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from annotator.discourse import xpaths
from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content, content_of
from annotator.discourse.errors import InputError, naming
from annotator.discourse.schema import WEBDP, Relation, Schema
from annotator.formats import tables
from annotator.formats.labels import near as labels_near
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


def read(path: Path, schema: Schema | None = None, *, labels: bool = True) -> list[Block]:
    """With no schema given, it is that of the export which the file is in, else the paper's."""
    schema = schema or labels_near(path) or WEBDP
    with naming(path):
        return parse(path.read_bytes(), schema, labels=labels)


def parse(raw: bytes, schema: Schema = WEBDP, *, labels: bool = True) -> list[Block]:
    """A document's blocks, each with its own content. The schema's rules are not checked here."""
    blocks: list[Block] = []
    ids: dict[int, int] = {}
    labelled: list[tuple[int, Row]] = []
    rows = list(tables.rows(raw, "Node_ID"))
    for column in ("Content", *(_EDGE_COLUMNS if labels else ())) if rows else ():
        if key(column) not in rows[0][1]:
            raise InputError(f"the header has no {column} column")
    upward, sideways = _spellings(schema.parent_relations), _spellings(schema.sibling_relations)
    try:
        for line, row in rows:
            number = _number(row, "Node_ID")
            if number in ids:
                raise InputError(f"Node_ID {number} is used twice")
            if key(row.get("previousrelation", "")) == "combine":
                ids[number] = _combine(blocks, _end(row, "Previous", ids), _content(row))
            else:
                ids[number] = len(blocks) + 1
                blocks.append(_block(ids[number], row))
                labelled.append((line, row))
        for index, (line, row) in enumerate(labelled if labels else ()):  # noqa: B007
            blocks[index] = replace(
                blocks[index],
                parent=_end(row, "Father", ids),
                parent_relation=_relation(row, "Father_Relation", upward),
                sibling=_end(row, "Previous", ids),
                sibling_relation=_relation(row, "Previous_Relation", sideways),
                origins=BY_HAND,
            )
    except InputError as error:
        raise InputError(f"line {line}: {error}") from error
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
            **_defaults(content.picture, _tag(content)),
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
        values = [cells[column] for column in COLUMNS]
        if _BREAKS.search("".join(values)):
            values = [_BREAKS.sub(" ", value) for value in values]
        lines.append("\t".join(values))
    return "".join(f"{line}\n" for line in lines).encode()


def _defaults(is_picture: bool, tag: str) -> dict[str, str]:
    modal = "Figure" if is_picture else "Text"
    return {"Node_Identity": "Content", "Node_modal": modal, "Father_Relation_Fine": "NA", "htmltag": tag}


def _tag(content: Content) -> str:
    last = xpaths.split(content.xpath[content.xpath.rfind("/") :])
    return last[0][0] if last else "NA"


def _spelt(relation: str | None) -> str:
    return _FILE_SPELLINGS.get(relation, relation) if relation else "NA"


def _block(block_id: int, row: Row) -> Block:
    content = _content(row)
    cells = tuple([row.get(key(column), "") for column in _UNEDITED_COLUMNS])
    return Block(block_id, content=content, extras=dict(_extras(content.picture, _tag(content), cells)))


@lru_cache(maxsize=1024)
def _extras(is_picture: bool, tag: str, cells: tuple[str, ...]) -> dict[str, str]:
    """Those of a row's unedited cells that say something other than would be written anyway."""
    defaults = _defaults(is_picture, tag)
    values = ("NA" if cell and cell.lower() in _NOTHING else cell for cell in cells)
    given = zip(_UNEDITED_COLUMNS, values, strict=True)
    return {column: cell for column, cell in given if cell and cell.lower() != defaults[column].lower()}


def _content(row: Row) -> Content:
    text, modal = row["content"], key(row.get("nodemodal", ""))
    picture = text == _NO_URL or modal.startswith("figure")
    if not text and not picture:
        raise InputError("Content is empty")
    steps, xpath = _LITERAL_STEP.findall(row.get("xpathorigin", "")), row.get("xpathstring", "")
    if xpath != "".join([f"/{tag}[{place}]" for tag, place in steps]):
        path = [(tag, int(place)) for tag, place in steps]
        is_equivalent = xpath.startswith("/") and (not path or path == xpaths.split(xpath))
        xpath = xpath if is_equivalent else xpaths.join(path)
    return Content("" if text == _NO_URL else text, xpath, picture)


def _combine(blocks: list[Block], block_id: int, more: Content) -> int:
    if block_id == NOBODY:
        raise InputError("a Combine row needs a Previous row to continue")
    start = content_of(blocks[block_id - 1], None)
    if words := " ".join(part.text for part in (start, more) if not part.picture):
        blocks[block_id - 1] = replace(blocks[block_id - 1], content=Content(words, start.xpath))
    return block_id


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


def _spellings(relations: Sequence[Relation]) -> dict[str, str]:
    return {
        key(name): relation.name for relation in relations for name in (relation.name, _spelt(relation.name))
    }


def _relation(row: Row, column: str, spellings: dict[str, str]) -> str | None:
    cell = row[key(column)]
    if cell.lower() in _NOTHING:
        return None
    if relation := spellings.get(key(cell)):
        return relation
    names = ", ".join(dict.fromkeys(spellings.values()))
    raise InputError(f"{column} is “{cell[:40]}”, which is not one of {names}")
