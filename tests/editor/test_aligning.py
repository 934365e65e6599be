"""Merging, splitting, leaving out and reordering, against the server's own rules."""

import random

from editor.driver import ARABIC, EMOJI, LINES, Editor
from playwright.sync_api import expect

TITLE, HEADING, FIRST, SECOND = LINES[:4]


def test_a_split_starts_at_the_second_sentence_and_a_merge_takes_it_back(editor: Editor) -> None:
    ranges = editor.saved()[FIRST]["ranges"]
    editor.go_to(FIRST)
    editor.press("/ Enter")
    expect(editor.row("Tickets are sold aboard.")).to_be_focused()
    expect(editor.message).to_have_text("Split in two. The edges of 1 block were repaired.")
    editor.press("m")
    assert editor.saved()[FIRST]["ranges"] == ranges


def test_python_slices_a_split_after_emoji_and_rare_characters_to_the_same_text(editor: Editor) -> None:
    editor.go_to(EMOJI)
    editor.press("/ Home ArrowRight ArrowRight ArrowRight Enter")
    editor.press("/ Shift+ArrowRight Enter")
    editor.press("/ Shift+ArrowRight Enter")
    halves = ["Sun 😀", "family 👩‍👩‍👧", "rare 𠮷", "end"]
    expect(editor.page.locator(".row .text").filter(has_text="😀")).to_have_text(halves[0])
    assert [text for text in editor.saved() if text in EMOJI] == halves


def test_mixed_arabic_and_latin_keeps_its_order(editor: Editor) -> None:
    editor.press("f")
    editor.page.keyboard.insert_text("متحف louvre")
    editor.press("Escape")
    expect(editor.current.locator(".text")).to_have_css("direction", "rtl")
    editor.press("/ Shift+ArrowLeft")
    expect(editor.page.locator("#split-text")).to_have_css("direction", "rtl")
    expect(editor.page.locator("#split-text")).to_have_text(ARABIC)
    editor.press("Enter")
    assert [text for text in editor.saved() if text in ARABIC] == ["افتتح متحف", "Louvre Abu Dhabi عام 2017"]


def test_a_split_point_can_be_clicked(editor: Editor) -> None:
    editor.go_to(FIRST)
    editor.page.get_by_role("button", name="Split block", exact=True).click()
    editor.page.locator("#split-head").click(position={"x": 1, "y": 8})
    editor.page.get_by_role("button", name="Split here").click()
    assert "B" in editor.saved()


def test_left_out_blocks_collapse_and_come_back_from_the_page(editor: Editor) -> None:
    editor.press("ArrowDown x")
    expect(editor.row(HEADING)).to_have_count(0)
    editor.page.get_by_role("group", name="1 block left out").click()
    expect(editor.row(HEADING)).to_be_visible()
    editor.page.mouse.click(*editor.on_page("Contact"))
    editor.page.get_by_role("button", name="Restore").click()
    blocks = editor.saved()
    assert blocks[HEADING]["left_out"]
    assert blocks[TITLE]["sibling"] == blocks["Contact"]["id"]


def test_a_block_that_is_not_on_the_page_says_so(open_editor) -> None:
    editor = open_editor(change=lambda blocks: blocks[3].update(ranges=[], content={"text": "Gone"}))
    expect(editor.row("Gone")).to_contain_text("not on the page")
    editor.go_to(FIRST)
    editor.press("m")
    assert f"Gone {FIRST}" in editor.saved()


def test_any_keys_leave_a_draft_that_the_server_accepts_and_the_snapshot_as_it_was(editor: Editor) -> None:
    editor.on_page(TITLE)
    snapshot = editor.page.frame_locator("#snapshot").locator("html")
    before, html = editor.saved(), snapshot.inner_html()
    moves = ["ArrowDown", "ArrowDown", "ArrowUp", "Shift+ArrowDown", "l", "Space", "Enter", "2", "w"]
    edits = ["ArrowRight", "ArrowLeft", "Alt+ArrowUp", "Alt+ArrowDown", "m", "x", "/ Enter", "p s", "s a"]
    editor.press(" ".join(random.Random(1).choices(moves + edits, k=60)))
    assert editor.saved() != before
    assert snapshot.inner_html() == html
    while editor.page.get_by_role("button", name="Undo").is_enabled():
        editor.press("Control+z " * 10)
    assert editor.saved() == before


def test_showing_the_left_out_blocks_keeps_the_current_row_in_view(open_editor) -> None:
    def keep_only_the_last(blocks):
        blocks[:] = [{"id": b["id"], "ranges": b["ranges"], "left_out": b is not blocks[-1]} for b in blocks]

    editor = open_editor(60, change=keep_only_the_last, assisted=False)
    editor.press("l")
    expect(editor.row(LINES[58])).to_be_in_viewport()
    expect(editor.current).to_be_in_viewport()
