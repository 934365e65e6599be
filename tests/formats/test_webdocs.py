import ast
import csv
import io

import pytest
from msgspec.structs import replace
from support.trees import tree

from annotator.discourse.blocks import Content
from annotator.discourse.errors import InputError
from annotator.formats import webdocs
from annotator.resources import SAMPLE_PAGES

BLOCKS = tree(
    ('"Café" 新闻',),
    ('She said "no", twice; then left.', 0, "Topic&Tag"),
    ("NA", 0, "Topic&Tag", 1, "Topic_Correlation"),
)
CLEAN = webdocs.serialise(BLOCKS).decode()
ROWS = [line.split("\t") for line in CLEAN.splitlines()]


def resaved(**dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(ROWS)
    return out.getvalue()


def with_cell(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row + 1][webdocs.COLUMNS.index(column)] = value
    return "\n".join(map("\t".join, rows)).encode()


@pytest.mark.parametrize("path", sorted(SAMPLE_PAGES.glob("*/*.tsv")), ids=lambda path: path.stem)
def test_a_document_is_written_as_it_was_read(path):
    assert webdocs.serialise(webdocs.read(path)) == path.read_bytes()


def test_it_is_written_in_the_spellings_that_the_papers_loader_reads():
    row = dict(zip(ROWS[0], ROWS[3], strict=True))
    assert (row["Father"], row["Father_Relation"], row["Previous_Relation"]) == (
        "0",
        "Topic&Key",
        "Topic_Transition",
    )
    assert ast.literal_eval(row["xpath_origin"]) == [("html", 1), ("body", 1), ("p", 3)]


def test_tabs_and_line_breaks_become_spaces_and_a_picture_with_no_url_is_marked():
    blocks = [
        replace(BLOCKS[0], content=Content("a\tb\nc\u2028d")),
        replace(BLOCKS[1], content=Content("", picture=True)),
    ]
    rows = [line.split("\t") for line in webdocs.serialise(blocks).decode().splitlines()]
    assert [row[1:4] for row in rows[1:]] == [
        ["a b c d", "Content", "Text"],
        ["[image]", "Content", "Figure"],
    ]


@pytest.mark.parametrize(
    "raw",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\n\t\t\n\n").encode(),
        CLEAN.replace("\n", "\t\t\n").encode(),
        f"My dataset\n\n{CLEAN}".encode(),
        CLEAN.replace("\t0\t", "\t0.0\t").replace("\tNA\tNA\tNA\tNA\tNA\t", "\t-1\t\t\t#N/A\tna\t").encode(),
        CLEAN.replace("Topic&Key", "topic&tag").replace("Topic_Transition", "TOPIC_CORRELATION").encode(),
        CLEAN.replace("Node_ID", "node_id ").encode(),
        resaved(delimiter="\t").encode(),
        resaved(delimiter="\t", quoting=csv.QUOTE_ALL).encode(),
        resaved(delimiter=",").encode(),
        resaved(delimiter=";").encode(),
    ],
    ids=lambda _: "",
)
def test_a_file_as_people_save_it_reads_the_same(raw):
    assert webdocs.parse(raw) == BLOCKS


def test_quotation_marks_that_are_text_stay():
    blocks = tree(('"Quoted from end to end"',))
    assert webdocs.parse(webdocs.serialise(blocks)) == blocks


def test_values_that_are_not_edited_come_back():
    for column, value in (
        ("Node_Identity", "Meta"),
        ("Node_modal", "Title"),
        ("Father_Relation_Fine", "Tag"),
    ):
        assert webdocs.serialise(webdocs.parse(with_cell(1, column, value))).strip() == with_cell(
            1, column, value
        )


def test_a_combine_row_joins_its_previous_row():
    blocks = webdocs.parse(with_cell(2, "Previous_Relation", "Combine"))
    assert [block.content.text for block in blocks] == ['"Café" 新闻', 'She said "no", twice; then left. NA']


def test_an_xpath_literal_is_never_evaluated():
    assert webdocs.parse(with_cell(0, "xpath_origin", "[1 / 0]")) == BLOCKS


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"", "the file is empty"),
        (b"hello", "no header line names the column Node_ID"),
        (CLEAN.replace("\tFather\t", "\tDad\t").encode(), "no Father column"),
        (with_cell(1, "Father", "7"), "line 3: Father is 7, but no row has"),
        (with_cell(1, "Father", "1.5"), "line 3: Father is “1.5”"),
        (with_cell(2, "Node_ID", "1"), "line 4: Node_ID 1 is used twice"),
        (with_cell(1, "Father_Relation", "Cause"), "line 3: Father_Relation is “Cause”"),
        (with_cell(1, "Content", "a\tb"), "line 3: it has 15 cells"),
        (with_cell(1, "Content", "a\nb"), "line 3: it has 2 cells"),
        (with_cell(1, "Content", ""), "line 3: Content is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_refused_with_its_line_and_cause(raw, message):
    with pytest.raises(InputError, match=message):
        webdocs.parse(raw)
