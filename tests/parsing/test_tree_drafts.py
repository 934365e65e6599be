"""Completing any valid draft keeps its decisions and gives a valid tree."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from annotator.discourse.blocks import BY_HAND, NOBODY, Block, Content, Origins, kept
from annotator.discourse.rules import MAX_SIBLING_LINKS, check_complete, check_draft
from annotator.discourse.schema import WEBDP
from annotator.parsing.tree import Parser

FIELDS = ("parent", "parent_relation", "sibling", "sibling_relation")

contents = st.builds(
    Content,
    text=st.sampled_from(["1. Tides", "You need:", "一、潮汐", "It rose."]) | st.text().filter(str.strip),
    xpath=st.sampled_from(["", "/html[1]/body[1]/h2[1]", "/html[1]/body[1]/ul[1]/li[2]", "p[", "//"]),
    picture=st.booleans(),
)
origins = st.sampled_from(["unreviewed", "hand"])


@st.composite
def trees(draw: st.DrawFn, most: int) -> list[Block]:
    """Any complete tree, with crossing edges, distant siblings, left-out blocks and any fields reviewed."""
    blocks: list[Block] = []
    links: Counter[int] = Counter()
    for number in draw(st.lists(st.integers(1, 99), unique=True, max_size=most)):
        if draw(st.integers(0, 9)) == 9:
            blocks.append(Block(number, content=draw(contents), left_out=True))
            continue
        parent = draw(st.sampled_from([NOBODY, *(block.id for block in kept(blocks))]))
        free = [b.id for b in kept(blocks) if b.parent == parent and links[b.id] < MAX_SIBLING_LINKS]
        sibling = draw(st.sampled_from(free)) if free else NOBODY
        links.update((number, sibling) if sibling else ())
        blocks.append(
            Block(
                number,
                content=draw(contents),
                parent=parent,
                parent_relation=draw(st.sampled_from(WEBDP.parent_relations)).name if parent else None,
                sibling=sibling,
                sibling_relation=draw(st.sampled_from(WEBDP.sibling_relations)).name if sibling else None,
                origins=Origins(**{field: draw(origins) for field in FIELDS}),
            )
        )
    return blocks


@st.composite
def partial_drafts(draw: st.DrawFn, most: int) -> list[Block]:
    """A tree with some of its unreviewed edges undecided."""
    blocks = draw(trees(most))
    for at in reversed(range(len(blocks))):
        block = blocks[at]
        if block.origins.sibling == block.origins.sibling_relation == "unreviewed" and draw(st.booleans()):
            block = replace(block, sibling=None, sibling_relation=None)
            linked = any(other.sibling == block.id for other in blocks)
            if block.origins.parent == block.origins.parent_relation == "unreviewed" and not linked:
                block = replace(block, parent=None, parent_relation=None)
        blocks[at] = block
    return blocks


def assert_finished(done: list[Block]) -> None:
    check_draft(done, WEBDP)
    check_complete([replace(block, origins=BY_HAND) for block in kept(done)])
    assert all(block.confidence is not None and 0 <= block.confidence <= 1 for block in kept(done))


@settings(deadline=None, max_examples=150)
@given(trees(most=30) | partial_drafts(most=8))
def test_decisions_stay_and_the_tree_is_valid(draft: list[Block]) -> None:
    check_draft(draft, WEBDP)
    done = Parser.bundled().complete(draft, None)
    assert_finished(done)
    for before, after in zip(draft, done, strict=True):
        assert (after.id, after.content) == (before.id, before.content)
        assert after == before or not before.left_out
        for field in FIELDS:
            if getattr(before.origins, field) == "hand" and getattr(before, field) is not None:
                assert getattr(after, field) == getattr(before, field)
                assert getattr(after.origins, field) == "hand"


def test_a_decision_that_no_tree_can_have_becomes_a_suggestion() -> None:
    first = Block(1, content=Content("Undecided, yet it can only be the root's first child"))
    second = Block(2, content=Content("Fixed as that"), parent=NOBODY, sibling=NOBODY, origins=BY_HAND)
    check_draft([first, second], WEBDP)
    done = Parser.bundled().complete([first, second], None)
    assert_finished(done)
    assert done[1].origins.sibling == "unreviewed"
