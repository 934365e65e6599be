"""One document of a WebDocs dataset: a tab-separated file with a row for each block."""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from annotator.discourse import xpaths
from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content, Origins, content_of
from annotator.discourse.errors import InputError, naming
from annotator.discourse.relabelling import renames
from annotator.discourse.schema import WEBDP, Schema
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
_UNEDITED_KEYS = tuple(map(key, _UNEDITED_COLUMNS))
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
    rows = list(tables.rows(raw, "Node_ID"))
    for column in ("Content", *(_EDGE_COLUMNS if labels else ())) if rows else ():
        if key(column) not in rows[0][1]:
            raise InputError("the header has no {column} column", column=column)
    ids: dict[int, int] = {}
    parts: list[list[Content]] = []
    firsts: list[tuple[int, Row, dict[str, str]]] = []
    try:
        for line, row in rows:
            if (number := _number(row["nodeid"], "Node_ID")) in ids:
                raise InputError("Node_ID {number} is used twice", number=number)
            content = _content(row)
            if key(row.get("previousrelation", "")) == "combine":
                ids[number] = _end(row.get("previous", ""), "Previous", ids)
                if ids[number] == NOBODY:
                    raise InputError("a Combine row needs a Previous row to continue")
                parts[ids[number] - 1].append(content)
            else:
                parts.append([content])
                ids[number] = len(parts)
                firsts.append((line, row, _extras(content, row)))
        blocks, spellings = list[Block](), _spellings(schema)
        for (line, row, extras), content in zip(firsts, map(_combined, parts), strict=True):  # noqa: B007
            if labels:
                blocks.append(
                    Block(len(blocks) + 1, (), content, False, *_edges(row, ids, *spellings), extras=extras)
                )
            else:
                blocks.append(Block(len(blocks) + 1, content=content, extras=extras))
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
        literal = _literal(content.xpath)
        cells = {
            **_defaults(content.picture, _tag(content.xpath)),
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


@lru_cache(maxsize=4096)
def _literal(xpath: str) -> str:
    return repr(xpaths.split(xpath))


def _defaults(is_picture: bool, tag: str) -> dict[str, str]:
    modal = "Figure" if is_picture else "Text"
    return {"Node_Identity": "Content", "Node_modal": modal, "Father_Relation_Fine": "NA", "htmltag": tag}


def _tag(xpath: str) -> str:
    return _tag_of_step(xpath[xpath.rfind("/") :])


@lru_cache(maxsize=1024)
def _tag_of_step(step: str) -> str:
    return next((tag for tag, _ in xpaths.split(step)), "NA")


def _spelt(relation: str | None) -> str:
    return _FILE_SPELLINGS.get(relation, relation) if relation else "NA"


def _extras(content: Content, row: Row) -> dict[str, str]:
    """Those of a row's unedited cells that say something other than would be written anyway."""
    return dict(_unusual(content.picture, _tag(content.xpath), tuple(map(row.get, _UNEDITED_KEYS))))


@lru_cache(maxsize=1024)
def _unusual(is_picture: bool, tag: str, cells: tuple[str | None, ...]) -> dict[str, str]:
    defaults = _defaults(is_picture, tag)
    values = ("NA" if cell and cell.lower() in _NOTHING else cell for cell in cells)
    given = zip(_UNEDITED_COLUMNS, values, strict=True)
    return {column: cell for column, cell in given if cell and cell.lower() != defaults[column].lower()}


def _content(row: Row) -> Content:
    text = row["content"]
    picture = text == _NO_URL or key(row.get("nodemodal", "")).startswith("figure")
    if not text and not picture:
        raise InputError("Content is empty")
    xpath = _xpath(row.get("xpathorigin", ""), row.get("xpathstring", ""))
    return Content("" if text == _NO_URL else text, xpath, picture)


@lru_cache(maxsize=4096)
def _xpath(literal: str, xpath: str) -> str:
    """The literal decides, where the two differ."""
    if literal == "[('" + xpath[1:-1].replace("[", "', ").replace("]/", "), ('") + ")]":
        return xpath
    path = [(tag, int(place)) for tag, place in _LITERAL_STEP.findall(literal)]
    is_equivalent = xpath.startswith("/") and (not path or path == xpaths.split(xpath))
    return xpath if is_equivalent else xpaths.join(path)


def _combined(parts: list[Content]) -> Content:
    words = len(parts) > 1 and " ".join(part.text for part in parts if not part.picture)
    return Content(words, parts[0].xpath) if words else parts[0]


def _edges(
    row: Row, ids: dict[int, int], upward: dict[str, str], sideways: dict[str, str]
) -> tuple[int, str | None, int, str | None, Origins]:
    return (
        _end(row["father"], "Father", ids),
        _relation(row["fatherrelation"], "Father_Relation", upward),
        _end(row["previous"], "Previous", ids),
        _relation(row["previousrelation"], "Previous_Relation", sideways),
        BY_HAND,
    )


@lru_cache(maxsize=4096)
def _number(cell: str, column: str) -> int:
    if not (number := _WHOLE_NUMBER.fullmatch(cell)):
        raise InputError("{column} is “{cell}”, which is not a whole number", column=column, cell=cell[:40])
    return int(number[1])


def _end(cell: str, column: str, ids: dict[int, int]) -> int:
    if cell.lower() in _NOTHING:
        return NOBODY
    if (number := _number(cell, column)) not in ids:
        raise InputError("{column} is {number}, but no row has that Node_ID", column=column, number=number)
    return ids[number]


@lru_cache(maxsize=8)
def _spellings(schema: Schema) -> list[dict[str, str]]:
    """For parent relations, and for sibling relations. A label's former names stand for it too."""
    sides = [[each.name for each in side] for side in (schema.parent_relations, schema.sibling_relations)]
    named = [*renames(schema).items(), *((name, name) for side in sides for name in side)]
    return [
        {key(spelling): new for old, new in named if new in side for spelling in (old, _spelt(old))}
        for side in sides
    ]


def _relation(cell: str, column: str, spellings: dict[str, str]) -> str | None:
    if cell.lower() in _NOTHING:
        return None
    if relation := spellings.get(key(cell)):
        return relation
    names = ", ".join(dict.fromkeys(spellings.values()))
    raise InputError(
        "{column} is “{cell}”, which is not one of {names}", column=column, cell=cell[:40], names=names
    )
