from annotator.discourse.blocks import Block, content_of, kept
from annotator.learning.weights import pack, unpack
from annotator.parsing.cut.examples import from_blocks, from_main_text
from annotator.parsing.cut.model import KIND, VERSION, Cutter
from annotator.parsing.cut.page import Page
from annotator.parsing.cut.pieces import pieces
from annotator.parsing.cut.training import train


def test_main_text_tells_a_heading_from_its_copy_in_a_menu(capture_html):
    html = "<p>Fares and times<p>Sign in<p>We sail all year.<p>Fares and times<p>Adults pay ten crowns."
    text = "We sail all year.\n\nFares and times\n\nAdults pay ten crowns."
    assert from_main_text("site", capture_html(html).layout, text).keep.tolist() == [0, 0, 1, 1, 1]


def test_blocks_give_what_is_kept_and_what_merges(capture_html):
    layout = capture_html("<p>Menu<p>01<p>Fares<p>Adults pay.").layout
    menu, number, heading, text = pieces(layout)
    blocks = [Block(1, (menu,), left_out=True), Block(2, (number, heading)), Block(3, (text,))]
    example = from_blocks("site", layout, blocks)
    assert example.keep.tolist() == [0, 1, 1, 1]
    assert example.merge.tolist() == [0, 1, 0]
    assert example.merge_weights.tolist() == [0, 1, 1]


def test_a_trained_cutter_follows_its_labels_and_holds_no_text(capture_html):
    layout = capture_html("<p><a href=/x>Timetable</a><p>Sign in or register, please." * 30).layout
    blocks = [Block(n, (span,), left_out=n % 2 == 0) for n, span in enumerate(pieces(layout), 1)]
    training = train([from_blocks(site, layout, blocks) for site in "abcd"])
    cutter = unpack(pack(training.cutter, KIND, VERSION), Cutter, KIND, VERSION)
    for found in (cutter.cut(Page(layout)), *training.held_out):
        assert [content_of(block, layout).text for block in kept(found)] == ["Timetable"] * 30
    assert "timetable" not in repr(cutter).lower()
