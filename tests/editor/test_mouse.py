"""Dragging rows, and selecting text on the page."""

from editor.driver import LINES, Editor
from playwright.sync_api import expect

TITLE, HEADING, FIRST, SECOND = LINES[:4]


def in_row(editor: Editor, text: str, share: float = 0.5, right: int = 0) -> tuple[float, float]:
    box = editor.row(text).bounding_box()
    assert box
    return box["x"] + 250 + right, box["y"] + box["height"] * share


def test_a_row_is_dragged_onto_a_parent_between_rows_or_sideways(editor: Editor) -> None:
    editor.drag(in_row(editor, SECOND), in_row(editor, HEADING))
    blocks = editor.saved()
    assert blocks[SECOND]["parent"] == blocks[HEADING]["id"]
    assert list(blocks)[2:6] == LINES[:4]
    editor.press("Control+z")
    editor.drag(in_row(editor, SECOND), in_row(editor, HEADING, 0.1, right=-100))
    editor.drag(in_row(editor, FIRST), in_row(editor, FIRST, right=20))
    blocks = editor.saved()
    assert list(blocks)[2:6] == [TITLE, SECOND, HEADING, FIRST]
    assert [blocks[text]["parent"] for text in (SECOND, FIRST)] == [
        blocks[TITLE]["id"],
        blocks[HEADING]["id"],
    ]


def test_a_later_row_is_not_offered_as_a_parent_and_escape_calls_a_drag_off(editor: Editor) -> None:
    editor.drag(in_row(editor, HEADING), in_row(editor, SECOND), drop=False)
    expect(editor.page.locator("#drop")).to_have_class("between")
    editor.press("Escape")
    editor.page.mouse.up()
    expect(editor.page.locator("#drop")).to_be_hidden()
    expect(editor.page.get_by_role("button", name="Undo")).to_be_disabled()


def test_text_selected_on_the_page_is_split_off_or_made_a_block(editor: Editor) -> None:
    x, y = editor.on_page(FIRST)
    editor.drag((x + 45, y), (x + 400, y))
    editor.page.get_by_role("button", name="Split at its start").click()
    expect(editor.row("leave hourly. Tickets are sold aboard.")).to_be_focused()
    editor.drag(editor.on_page("Contact"), editor.on_page(TITLE))
    editor.press("Enter")
    kept = [text for text, block in editor.saved().items() if "left_out" not in block]
    assert kept[:4] == ["Contact Harbour", "news", HEADING, "Boats"]
