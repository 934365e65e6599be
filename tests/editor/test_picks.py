"""Picking sides in the browser, from the start that the server makes, on random annotations."""

import random
import subprocess
from collections import Counter
from itertools import pairwise
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import astuple

from annotator.discourse.blocks import BY_HAND, Block, Content, kept
from annotator.discourse.layout import Layout
from annotator.discourse.merging import merge
from annotator.discourse.rules import check_complete, check_draft
from annotator.discourse.schema import WEBDP
from annotator.discourse.stretches import Text

WORDS = [f"w{number:02}" for number in range(14)]
STREAM = " ".join(WORDS)


class Result(msgspec.Struct):
    case: int
    side: int | None
    blocks: list[Block]


def random_tree(seed, side, has_page):
    """Trees of one seed are mostly alike. They differ in cuts, order, what is kept, edges and relations."""
    shared, own = random.Random(seed), random.Random(f"{seed} {side}")

    def draw():
        usual = shared.random()
        return own.random() if own.random() < 0.15 else usual

    draws = [[draw() for _ in range(7)] for _ in WORDS]
    bounds = [at for at in range(len(WORDS)) if not at or draws[at][0] < 0.8]
    spans = [span for span in pairwise([*bounds, len(WORDS)]) if not span[0] or draws[span[0]][1] < 0.85]
    if own.random() < 0.3:
        spans.insert(own.randrange(len(spans)), spans.pop())
    blocks, links = [], Counter()
    for id, (first, end) in enumerate(spans, 1):
        *_, depth, far, up, along = draws[first]
        parent = [0, *(block.id for block in blocks)][-4:][int(depth * min(4, id))]
        free = [block.id for block in blocks if block.parent == parent and links[block.id] < 2]
        sibling = (free[0] if far < 0.3 else free[-1]) if free else 0
        links.update((id, sibling) if sibling else ())
        up, along = WEBDP.parent_relations[int(up * 2)].name, WEBDP.sibling_relations[int(along * 2)].name
        text = (
            (((4 * first, min(4 * end, len(STREAM))),), None)
            if has_page
            else ((), Content(" ".join(WORDS[first:end])))
        )
        edges = parent, up if parent else None, sibling, along if sibling else None
        blocks.append(Block(id, *text, False, *edges, BY_HAND))
    return blocks


def outline(blocks, text):
    words = {0: "", **{block.id: text.words(block) for block in blocks}}
    return [
        (
            words[block.id],
            words[block.parent],
            block.parent_relation,
            words[block.sibling],
            block.sibling_relation,
        )
        for block in kept(blocks)
    ]


def check_picks(pages):
    """Each page is its trees, its stream and the blocks that its annotators started from."""
    cases = []
    for trees, stream, rest in pages:
        merged = merge(trees, stream, rest)
        cases.append({"merged": merged, "start": merged.start(0), "stream": stream})
    script = Path(__file__).parents[1] / "js" / "print-picks.js"
    printed = subprocess.check_output(["node", script], input=msgspec.json.encode(cases))
    results = msgspec.json.Decoder(Result).decode_lines(printed)
    for case, side, blocks in map(astuple, results):
        trees, stream, _ = pages[case]
        text = Text(stream)
        check_draft(blocks, WEBDP, Layout(stream, [], [], [], 0, 0, ""))
        if side is not None:
            check_complete(blocks)
            assert outline(blocks, text) == outline(trees[side], text), case
    return results


@pytest.mark.parametrize("has_page", [True, False])
def test_any_picks_leave_a_valid_draft_and_one_side_everywhere_gives_its_tree(has_page):
    stream, rest = (STREAM, [Block(1, ((0, len(STREAM)),))]) if has_page else ("", [])
    pages = [
        ([random_tree(seed, side, has_page) for side in range(2 + seed % 3)], stream, rest)
        for seed in range(150)
    ]
    results = check_picks(pages)
    assert len(results) > 2000
    text = Text(stream)
    for result in results:
        words = Counter("".join(map(text.words, kept(result.blocks))).split("w")[1:])
        assert max(words.values(), default=1) == 1, "no text is kept twice"
        assert not has_page or len(text.places(result.blocks)) == 3 * len(WORDS), "all text can be restored"


def test_what_all_agree_on_is_decided_and_the_rest_is_not():
    first = random_tree(1, 0, has_page=False)
    at = next(at for at, block in enumerate(first) if block.parent)
    second = [*first[:at], msgspec.structs.replace(first[at], parent_relation="Caption"), *first[at + 1 :]]
    start = merge([first, first, second], "").start(0)
    unreviewed = [
        (number, field)
        for number, block in enumerate(start)
        for field, origin in msgspec.structs.asdict(block.origins).items()
        if origin == "unreviewed"
    ]
    assert unreviewed == [(at, "parent_relation")]
