"""Training, weight files, and what the parser makes of pages and corrections."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from msgspec.structs import replace

from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content, Origins, unlabelled
from annotator.discourse.errors import InputError
from annotator.discourse.layout import Element, Layout, Run, Style
from annotator.discourse.rules import check_draft
from annotator.discourse.schema import WEBDP
from annotator.parsing.tree import Example, Parser, train
from annotator.parsing.tree.gold import Gold
from annotator.parsing.tree.moves import Features
from annotator.parsing.tree.text import fold, numbering

PROSE = (
    "The ferry leaves the north quay every hour from seven, and the crossing takes forty minutes.",
    "Tickets are sold on board and at the harbour office, where timetables for the season are kept too.",
    "In winter the service depends on the weather, and a notice is on the gate when boats cannot sail.",
)
PLACES = ("Harbour", "Lighthouse", "Old town", "Salt marsh", "North beach", "Market hall")


def guide(sections: int = 4, title: str = "A guide to the island") -> list[Block]:
    """A title, then sections of a heading and three paragraphs, with relations of the project's own."""
    blocks = [Block(1, content=Content(title, "/html[1]/body[1]/h1[1]"), parent=NOBODY, sibling=NOBODY)]

    def add(text: str, tag: str, parent: int, relation: str) -> int:
        number = len(blocks) + 1
        sibling = next((block.id for block in reversed(blocks) if block.parent == parent), NOBODY)
        content = Content(text, f"/html[1]/body[1]/{tag}[{number}]")
        blocks.append(
            Block(number, (), content, False, parent, relation, sibling, "Next" if sibling else None)
        )
        return number

    for section in range(sections):
        heading = add(PLACES[section % len(PLACES)], "h2", 1, "Section")
        for text in PROSE:
            add(text, "p", heading, "Body")
    return blocks


def edges(blocks: list[Block]) -> list[tuple[object, ...]]:
    return [(b.parent, b.parent_relation, b.sibling, b.sibling_relation) for b in blocks]


def parents(blocks: list[Block]) -> list[int | None]:
    return [block.parent for block in blocks]


def parse(blocks: list[Block]) -> list[Block]:
    done = Parser.bundled().complete(blocks, None)
    check_draft(done, WEBDP)
    return done


def test_headings_take_their_paragraphs() -> None:
    assert parents(parse(unlabelled(guide()))) == parents(guide())


def test_a_heading_is_known_by_its_look_where_it_has_no_tag() -> None:
    gold = guide()
    body = Style("block", "static", "serif", 16, 400, False, False, "black", "", "start", False, False)
    styles = [body, replace(body, size=22, weight=700, align="center"), replace(body, size=30, weight=700)]
    stream, runs, blocks, elements = "", [], [], [Element("body", -1, 1, "", 0, (0, 0, 800, 900), "")]
    for at, block in enumerate(gold):
        assert block.content
        span, box = (len(stream) + 1, len(stream) + 1 + len(block.content.text)), (0, 50 * at, 800, 30)
        style = {None: 2, "Section": 1, "Body": 0}[block.parent_relation]
        stream += "\n" + block.content.text
        elements.append(Element("p", 0, at + 1, "", style, box, ""))
        runs.append(Run(*span, at, at + 1, box, 1))
        blocks.append(Block(block.id, (span,)))
    layout = Layout(stream, runs, elements, styles, 800, 900, "")
    not_found = Content(PROSE[1], "/body[1]/p[8]")
    blocks[7] = Block(gold[7].id, content=not_found)
    assert parents(Parser.bundled().complete(blocks, layout)) == parents(gold)


def test_a_corrected_relation_spreads_to_its_siblings() -> None:
    draft = parse(unlabelled(guide()))
    assert draft[3].parent_relation != "Attribute"
    draft[2] = replace(draft[2], parent_relation="Attribute", origins=Origins(parent_relation="hand"))
    assert [block.parent_relation for block in parse(draft)[2:5]] == ["Attribute"] * 3


def test_corrected_headings_move_their_look_alikes() -> None:
    draft = unlabelled(guide(6))
    for at in (1, 5, 9):
        draft[at] = replace(draft[at], parent=NOBODY, origins=Origins(parent="hand"))
    assert parents(parse(draft))[13::4] == [NOBODY] * 3


def test_a_later_decision_keeps_its_parent_open() -> None:
    draft = unlabelled(guide())
    draft[8] = replace(draft[8], parent=2, origins=Origins(parent="hand"))
    assert all(parent and parent >= 2 for parent in parents(parse(draft))[2:9])


def test_a_reviewed_block_is_certain() -> None:
    done = parse([replace(block, origins=BY_HAND) for block in parse(unlabelled(guide()))])
    assert {block.confidence for block in done} == {1}


def test_alternatives_lead_with_the_suggestions() -> None:
    draft = unlabelled(guide())
    alternatives = Parser.bundled().alternatives(draft, None)
    for block in parse(draft)[1:]:
        found = alternatives[block.id]
        assert (found.parents[0][0], found.parent_relations[0][0]) == (block.parent, block.parent_relation)
        assert 0.5 < sum(chance for _, chance in found.parents) < 1.001


@pytest.mark.parametrize("size", [0, 1, 5000])
def test_pages_of_any_length(size: int) -> None:
    contents = [block.content for block in guide()]
    draft = [Block(at + 1, content=contents[at % len(contents)]) for at in range(size)]
    assert None not in parents(parse(draft))


def test_threads_agree() -> None:
    draft = unlabelled(guide(9, "Parsed by four threads at once"))
    with ThreadPoolExecutor(4) as pool:
        assert all(edges(done) == edges(parse(draft)) for done in pool.map(parse, [draft] * 8))


@pytest.mark.parametrize("count", [1, 3])
def test_a_few_pages_teach_new_relations(count: int) -> None:
    examples = [Example(f"page {at}", guide(3 + at, f"A guide, part {at}"), None) for at in range(count)]
    parser = Parser.from_bytes(train(examples).to_bytes())
    assert parser.pages == [example.name for example in examples]
    assert edges(parser.complete(unlabelled(guide(5)), None)) == edges(guide(5))


@pytest.mark.parametrize(
    ("blocks", "cause"),
    [([], "no labelled pages"), (guide(0), "at least one"), (unlabelled(guide()), "page: .* undecided")],
)
def test_pages_that_teach_nothing_are_refused(blocks: list[Block], cause: str) -> None:
    with pytest.raises(InputError, match=cause):
        train([Example("page", blocks, None)])


def test_another_seed_gives_another_parser() -> None:
    examples = [Example("page", guide(2), None)]
    assert train(examples, 0).to_bytes() != train(examples, 1).to_bytes()


def test_a_parse_reads_the_features_that_training_did() -> None:
    gold = Gold(guide(6), None)
    features = Features(gold.page)
    block_by_block = np.concatenate([features.of(np.array(moves)) for moves in gold.choices])
    assert np.array_equal(block_by_block, features.of(np.array(gold.offered)), equal_nan=True)


def test_the_least_that_can_be_trained_on() -> None:
    parser = train([Example("title", guide(0), None), Example("short", guide(1)[:4], None)])
    assert None not in parents(parser.complete(unlabelled(guide()), None))


def test_importing_leaves_the_heavy_libraries_alone() -> None:
    check = "import sys, annotator.parsing.tree; assert not {'lightgbm', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(3) Stir", ("(1)", 3)),
        ("2.4 Limits", ("1.1", 4)),
        ("十二、附录", ("一、", 12)),
        ("② 搅拌", ("<1>", 2)),
        ("IV. Results", ("i.", 4)),
        ("1931 was dry", ("", 0)),
    ],
)
def test_numbering(text: str, expected: tuple[str, int]) -> None:
    assert numbering(fold(text)) == expected
