import pytest
from msgspec.structs import replace
from support.trees import story, tree

from annotator.discourse.blocks import Block, Origins, unlabelled
from annotator.discourse.rules import RuleError, check_complete, check_draft
from annotator.discourse.schema import WEBDP

A, B = ("a",), ("b", 0, "Elaboration")


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        (tree(("a", 1, "Caption"), ("b",)), "Block 0: a parent must be an earlier block"),
        (tree(A, ("b", 1, "Caption")), "Block 1: a parent must be an earlier block"),
        (
            tree(A, B, ("c", 0, "Caption", 0, "List")),
            "Block 2: a sibling must be an earlier block with the same",
        ),
        (tree(A, ("b",)), "Block 1: a block with an earlier sibling must be linked"),
        (
            tree(A, *[(text, None, None, 0, "List") for text in "bcd"]),
            "Block 3: its sibling already has two sibling links",
        ),
        (tree(A, ("b", 0, "List")), "Block 1: “List” is not a parent relation"),
        (tree(("a", None, "Caption")), "Block 0: a parent relation needs a parent"),
        (tree((" ",)), "Block 0: a block cannot be empty"),
        ([Block(1, ((0, 5),))], "Block 0: its ranges must lie within"),
        ([replace(story()[0], left_out=True)], "A left-out block: a left-out block has no parent"),
    ],
)
def test_a_refusal_names_the_block_and_the_rule(blocks, message):
    with pytest.raises(RuleError, match=message):
        check_draft(blocks, WEBDP)


def test_edges_may_cross_and_a_sibling_need_not_be_the_nearest():
    blocks = tree(A, ("b", None, None, 0, "List"), ("c", 0, "Caption"), ("d", None, None, 0, "Break"))
    check_draft(blocks, WEBDP)
    with pytest.raises(RuleError, match="Block 3"):
        check_draft([*blocks[:3], replace(blocks[3], sibling=3)], WEBDP)


def test_a_draft_may_be_undecided_or_unreviewed_but_a_submission_may_not():
    unreviewed = [*story()[:2], replace(story()[2], origins=Origins("hand", "hand", "hand", "hand"))]
    for draft, message in (
        (unlabelled(story()), "Block 0: its parent is undecided"),
        (unreviewed, "Block 2: it has not"),
    ):
        check_draft(draft, WEBDP)
        with pytest.raises(RuleError, match=message):
            check_complete(draft)
