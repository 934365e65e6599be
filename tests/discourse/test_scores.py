from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from support.trees import story, tree

from annotator.discourse.blocks import Content
from annotator.discourse.scores import Tally, tally
from annotator.report.figures import Attachment, figures, shown


def test_identical_work_scores_100():
    assert figures([tally(story(), story())], 1).overall == Attachment(100, 100)


def test_a_case_worked_by_hand():
    gold = tree(("t",), ("h", 0, "Topic&Tag"), ("x", 1, "Elaboration"), ("y", 1, "Elaboration", 2, "List"))
    other = tree(("t",), ("h", 0, "Elaboration"), ("x", 1, "Elaboration"), ("y", 0, "Elaboration", 1, "List"))
    scores = figures([tally(gold, other)], 1)
    assert (scores.subordinating, scores.coordinating) == (Attachment(75, 50), Attachment(75, 75))
    assert scores.overall == Attachment(75, 62.5)


def test_an_edge_counts_only_where_both_its_ends_match():
    whole = tree(("t",), ("a b", 0, "Caption"), ("c", 1, "Caption"))
    split = tree((" t",), ("a", 0, "Caption"), ("b", 1, "Caption"), ("c", 2, "Caption"))
    assert tally(whole, split) == Tally(
        7, matched=2, parents=1, parent_relations=1, siblings=2, sibling_relations=2
    )


def test_any_two_pictures_match():
    one, other = (
        [replace(story()[0], content=Content(url, picture=True))] for url in ("", "https://example.org/a")
    )
    assert tally(one, other).matched == 1


def test_scores_pool_over_blocks_and_not_over_pages():
    pooled = figures([tally(story(), story("List")), tally(tree(("a",)), tree(("a",)))], 2)
    assert pooled.coordinating.las == 75


def test_nothing_to_compare_is_not_a_score_and_only_full_agreement_reads_100():
    assert shown(figures([tally([], [])], 1).overall.uas) == "not available"
    assert (shown(99.97), shown(100)) == ("99.9", "100.0")


chains = st.lists(st.sampled_from("abc"), max_size=8).map(
    lambda texts: tree(*[(text, n - 1, "Caption") if n else (text,) for n, text in enumerate(texts)])
)


@given(chains, chains)
def test_it_does_not_matter_which_tree_is_named_first(one, other):
    assert tally(one, other) == tally(other, one)


def test_composed_and_decomposed_text_match():
    assert tally(tree(("caf\u00e9",)), tree(("cafe\u0301",))).matched == 1
